// nlohmann/json with the core's own containers. Slow to compile: include it only at the edges.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "base/json_fwd.h"
#include "base/notice.h"
#include "base/refusal.h"
#include "base/write.h"

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(wardcheck::Json& json, const std::optional<T>& value) {
    json = value ? wardcheck::Json(*value) : wardcheck::Json(nullptr);
  }
};

template <typename T>
struct nlohmann::adl_serializer<wardcheck::Named<T>> {
  static void to_json(wardcheck::Json& json, const wardcheck::Named<T>& named) {
    json = wardcheck::Json::object();
    for (const auto& [name, value] : named) json[name] = value;
  }
};

namespace wardcheck {

template <HasFields Struct>
void to_json(Json& json, const Struct& value) {
  write(JsonSlot(json), value);
}

// The value at a dotted path, or null if any part of the path is absent.
const Json& at_path(const Json& json, std::string_view path);

// The text or number at a dotted path; "" or kMissing if there is none.
std::string text_at(const Json& json, std::string_view path);
double number_at(const Json& json, std::string_view path);

// The same for a list of scalars; empty if there is none.
Strings texts_at(const Json& json, std::string_view path);

// A scalar as a user would have typed it: YAML makes numbers and booleans of labels such as 1 and true.
std::optional<std::string> scalar_text(const Json& json);

// The same for a list of scalars.
std::optional<Strings> scalar_texts(const Json& json);

}  // namespace wardcheck
