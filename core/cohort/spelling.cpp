#include "cohort/spelling.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"

namespace wardcheck {

std::string loosely(std::string_view id) {
  if (id.ends_with(".0")) id.remove_suffix(2);
  while (id.size() > 1 && id.front() == '0') id.remove_prefix(1);
  return fold(id);
}

std::optional<Respelling> find_respelling(std::span<const std::string_view> a, std::span<const std::string_view> b,
                                          std::string (*sense)(std::string_view)) {
  const auto is_plain = [&](std::string_view text) { return sense(text) == text; };
  if (std::ranges::all_of(a, is_plain) && std::ranges::all_of(b, is_plain)) return std::nullopt;
  std::unordered_set<std::string_view> only_in_b(b.begin(), b.end());
  std::unordered_map<std::string, std::string_view> only_in_a;
  for (const auto text : a) {
    if (!only_in_b.contains(text)) only_in_a.emplace(sense(text), text);
  }
  for (const auto text : a) only_in_b.erase(text);
  for (const auto text : b) {
    const auto found = only_in_b.contains(text) ? only_in_a.find(sense(text)) : only_in_a.end();
    if (found != only_in_a.end()) return Respelling{found->second, text};
  }
  return std::nullopt;
}

}  // namespace wardcheck
