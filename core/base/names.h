// Enums and structs that know their own names. JSON and TypeScript's types are both made from these declarations, so
// the two cannot disagree.
#pragma once

#include <cstdint>
#include <optional>

#include "base/text.h"

namespace wardcheck {

struct Declaration {
  std::string_view name;
  std::string_view members;  // separated by commas
};

// Declares an enum whose values are written as they are spelt here.
#define WARDCHECK_ENUM(Name, ...)            \
  enum class Name : uint8_t { __VA_ARGS__ }; \
  constexpr Declaration declaration_of(Name) { return {#Name, #__VA_ARGS__}; }

template <typename Enum>
concept NamedEnum = requires(Enum value) { declaration_of(value); };

template <NamedEnum Enum>
const Strings& names_of() {
  static const Strings kNames = split(declaration_of(Enum{}).members, ',');
  return kNames;
}

template <NamedEnum Enum>
const std::string& name_of(Enum value) {
  return names_of<Enum>()[static_cast<size_t>(value)];
}

template <NamedEnum Enum>
std::optional<Enum> value_named(std::string_view name) {
  for (size_t i = 0; i < names_of<Enum>().size(); ++i) {
    if (names_of<Enum>()[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

// Goes inside a struct, and lists the members that are written out, each under its own name. The others stay private.
#define WARDCHECK_FIELDS(Name, ...)                               \
  static constexpr Declaration kDeclaration{#Name, #__VA_ARGS__}; \
  template <typename Visit>                                       \
  void with_fields(const Visit& visit) const {                    \
    visit(__VA_ARGS__);                                           \
  }                                                               \
  template <typename Visit>                                       \
  void with_fields(const Visit& visit) {                          \
    visit(__VA_ARGS__);                                           \
  }

template <typename Struct>
concept HasFields = !Struct::kDeclaration.members.empty();

// Calls `visit(name, member)` for each listed member.
template <typename Struct, typename Visit>
void for_each_field(Struct& value, const Visit& visit) {
  static const Strings kNames = split(Struct::kDeclaration.members, ',');
  auto name = kNames.begin();
  value.with_fields([&](auto&... members) { (visit(*name++, members), ...); });
}

// A field whose key is left out when it has no value. An empty std::optional is written as null instead.
template <typename T>
struct Omittable : std::optional<T> {
  using std::optional<T>::optional;
  Omittable(std::optional<T> value) : std::optional<T>(std::move(value)) {}
};

// A field that is JSON already, kept as its text.
struct Document {
  static constexpr Declaration kDeclaration{"unknown"};
  std::string json;
};

}  // namespace wardcheck
