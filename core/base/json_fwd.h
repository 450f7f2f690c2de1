#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace wardcheck {

using Json = nlohmann::ordered_json;

// Reads a user's JSON. Refuses bad syntax, a repeated key and deep nesting, naming the document as `what`.
Json parse_json(std::string_view text, std::string_view what);

// Never throws: bytes that are not UTF-8 become U+FFFD. An `indent` below 0 gives one line.
std::string json_text(const Json& json, int indent = -1);

}  // namespace wardcheck
