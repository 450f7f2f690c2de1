#include "base/schema.h"

namespace wardcheck {

std::string Schema::declare(const Declaration& of_enum) {
  if (enums.find(of_enum.name) == nullptr) enums.add(of_enum.name, split(of_enum.members, ','));
  return std::string(of_enum.name);
}

void Schema::widen(std::string_view union_name, const Declaration& of_enum) {
  if (of_enum.name.empty()) return;
  const Strings values = enums.at(declare(of_enum));
  append(enums.get_or_add(union_name), values);
}

}  // namespace wardcheck
