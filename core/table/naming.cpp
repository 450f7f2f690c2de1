#include "table/naming.h"

#include <algorithm>

namespace wardcheck {

std::string words_of(std::string_view name) {
  std::string words = " ";
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && name[i - 1] >= 'a' && name[i] >= 'A' && name[i] <= 'Z') words += ' ';
    words += is_letter(name[i]) ? fold(name.substr(i, 1)) : " ";
  }
  return words + " ";
}

bool mentions(std::string_view name, std::initializer_list<std::string_view> parts) {
  const std::string words = words_of(name);
  return std::ranges::any_of(parts, [&](auto part) { return words.contains(part); });
}

}  // namespace wardcheck
