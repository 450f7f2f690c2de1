// JSON as Python's json.dumps(sort_keys=True, separators=(",", ":"), ensure_ascii=False) writes it.
#pragma once

#include <string>
#include <string_view>

namespace wardcheck {

// From valid JSON text, so that 1 and 1.0 stay distinct and no digit of a long integer is lost.
// Leaves out the top-level key `without`, if there is one.
std::string canonical_json(std::string_view text, std::string_view without = {});

}  // namespace wardcheck
