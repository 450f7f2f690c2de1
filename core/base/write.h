// Writes the core's structs as JSON, without the cost of compiling the JSON library into every folder.
#pragma once

#include <variant>

#include "base/json_fwd.h"
#include "base/names.h"
#include "base/types.h"

namespace wardcheck {

// A place in a JSON document. It starts out null.
class JsonSlot {
 public:
  explicit JsonSlot(Json& json) : json_(&json) {}

  void set_text(std::string_view text) const;
  void set_number(double number) const;
  void set_count(uint64_t count) const;
  void set_switch(bool on) const;
  void set_json(std::string_view text) const;
  // An object keeps the members that it has, so that several structs can be written into one.
  void make_object() const;
  void make_list() const;
  [[nodiscard]] JsonSlot member(std::string_view key) const;
  [[nodiscard]] JsonSlot next_item() const;

 private:
  Json* json_;
};

template <typename T, template <typename...> typename Template>
constexpr bool kIsA = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool kIsA<Template<Arguments...>, Template> = true;

// A field that puts members of its own into the object that holds it, in place of one member under its name.
template <typename T>
concept Spreads = requires(const T& value, JsonSlot object) { value.spread_into(object); };

template <typename T>
void write(JsonSlot slot, const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    slot.set_switch(value);
  } else if constexpr (std::is_integral_v<T>) {
    slot.set_count(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    slot.set_number(value);
  } else if constexpr (NamedEnum<T>) {
    slot.set_text(name_of(value));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    slot.set_text(value);
  } else if constexpr (std::is_base_of_v<Document, T>) {
    if (!value.json.empty()) slot.set_json(value.json);
  } else if constexpr (kIsA<T, std::optional> || kIsA<T, Omittable>) {
    if (value) write(slot, *value);
  } else if constexpr (kIsA<T, std::variant>) {
    std::visit([&](const auto& held) { write(slot, held); }, value);
  } else if constexpr (kIsA<T, Named>) {
    slot.make_object();
    for (const auto& [name, item] : value) write(slot.member(name), item);
  } else if constexpr (kIsA<T, std::vector>) {
    slot.make_list();
    for (const auto& item : value) write(slot.next_item(), item);
  } else if constexpr (!std::is_same_v<T, std::monostate>) {
    slot.make_object();
    for_each_field(value, [&]<typename Field>(std::string_view name, const Field& field) {
      if constexpr (Spreads<Field>) {
        field.spread_into(slot);
      } else if constexpr (kIsA<Field, Omittable>) {
        if (field) write(slot.member(name), *field);
      } else {
        write(slot.member(name), field);
      }
    });
  }
}

}  // namespace wardcheck
