// IDs and labels are matched as text. This finds those that two tables seem to have spelt differently.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace wardcheck {

// An ID as it would be after a spreadsheet had read it as a number, or someone had retyped it.
std::string loosely(std::string_view id);

using Respelling = std::pair<std::string_view, std::string_view>;

// A text that only `a` has and one that only `b` has, with the same `sense`.
std::optional<Respelling> find_respelling(std::span<const std::string_view> a, std::span<const std::string_view> b,
                                          std::string (*sense)(std::string_view));

}  // namespace wardcheck
