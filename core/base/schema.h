// The TypeScript types of what write.h writes, worked out from the same declarations.
#pragma once

#include "base/write.h"

namespace wardcheck {

struct StructType {
  Strings bases;
  Named<std::string> fields;  // the name of one that may be left out ends in "?"
  WARDCHECK_FIELDS(StructType, bases, fields)
};

class Schema {
 public:
  // Gives the type as TypeScript spells it, and declares each struct and enum in it. A double may be null if it is
  // missing in `example`, so a member's default says whether it always exists.
  template <typename T>
  std::string type_of(const T& example = {}) {
    if constexpr (std::is_same_v<T, bool>) {
      return "boolean";
    } else if constexpr (std::is_arithmetic_v<T>) {
      return std::isnan(example) ? "Value" : "number";
    } else if constexpr (NamedEnum<T>) {
      return declare(declaration_of(example));
    } else if constexpr (HasFields<T>) {
      if (structs.find(T::kDeclaration.name) == nullptr) declare_fields(example);
      return std::string(T::kDeclaration.name);
    } else if constexpr (requires { T::kDeclaration; }) {
      return std::string(T::kDeclaration.name);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      return "string";
    } else if constexpr (std::is_same_v<T, Omittable<double>>) {
      return "Value";
    } else if constexpr (kIsA<T, Omittable>) {
      return type_of<typename T::value_type>();
    } else if constexpr (kIsA<T, std::optional>) {
      return concat("(", type_of<typename T::value_type>(), " | null)");
    } else if constexpr (kIsA<T, Named>) {
      return concat("ByName<", type_of<typename T::value_type::second_type>(), ">");
    } else if constexpr (kIsA<T, std::vector>) {
      return type_of<typename T::value_type>() + "[]";
    } else if constexpr (std::is_same_v<T, std::monostate>) {
      return "null";
    } else {
      return any_of(example);
    }
  }

  // Declares an enum, and gives its name.
  std::string declare(const Declaration& of_enum);
  // Adds an enum's values to a union of several, unless there is no enum.
  void widen(std::string_view union_name, const Declaration& of_enum);

  Named<StructType> structs;
  Named<Strings> enums;
  WARDCHECK_FIELDS(Schema, structs, enums)

 private:
  template <typename... Alternatives>
  std::string any_of(const std::variant<Alternatives...>& /*example*/) {
    return concat("(", join(Strings{type_of<Alternatives>()...}, " | "), ")");
  }

  template <typename Struct>
  void declare_fields(Struct example) {
    StructType type;
    for_each_field(example, [&]<typename Field>(const std::string& name, Field& field) {
      // Only a constant of the struct is const here, and its value is its type.
      if constexpr (std::is_same_v<Field, const std::string_view>) {
        type.fields.add(name, in_quotes(field));
      } else if constexpr (!Spreads<Field>) {
        type.fields.add(kIsA<Field, Omittable> ? name + "?" : name, type_of(field));
      }
    });
    structs.add(Struct::kDeclaration.name, std::move(type));
  }
};

}  // namespace wardcheck
