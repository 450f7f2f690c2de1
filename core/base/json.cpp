#include "base/json.h"

#include <cmath>
#include <set>

#include "base/limits.h"

namespace wardcheck {

Json parse_json(std::string_view text, std::string_view what) {
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth > limits::kDocumentDepth) {
      refuse({Cause::past_limit, "", what}, what, " is nested more than ", limits::kDocumentDepth,
             " levels deep, which is the limit.");
    }
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key && !open_objects.back().insert(parsed.get<std::string>()).second) {
      refuse({Cause::unreadable_file, "", what}, what, " has the key ", in_quotes(parsed.get<std::string>()),
             " twice. Keep one.");
    }
    return true;
  };
  try {
    return Json::parse(text, watch);
  } catch (const Json::parse_error& error) {
    const auto line = std::ranges::count(text.substr(0, error.byte), '\n') + 1;
    refuse({Cause::unreadable_file, "", what}, what, " is not valid JSON at line ", line,
           ". It may be cut off, or be another kind of file.");
  } catch (const Json::out_of_range&) {
    refuse({Cause::unreadable_file, "", what}, what, " holds a number too large to read.");
  }
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& at_path(const Json& json, std::string_view path) {
  static const Json kNull;
  const Json* here = &json;
  for (const auto& key : split(path, '.')) {
    const auto found = here->find(key);
    if (found == here->end()) return kNull;
    here = &*found;
  }
  return *here;
}

std::string text_at(const Json& json, std::string_view path) {
  const Json& value = at_path(json, path);
  return value.is_string() ? value.get<std::string>() : "";
}

double number_at(const Json& json, std::string_view path) {
  const Json& value = at_path(json, path);
  return value.is_number() ? value.get<double>() : kMissing;
}

Strings texts_at(const Json& json, std::string_view path) {
  return scalar_texts(at_path(json, path)).value_or(Strings{});
}

std::optional<std::string> scalar_text(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_float()) return number_text(json.get<double>());
  if (json.is_number() || json.is_boolean()) return json.dump();
  return std::nullopt;
}

std::optional<Strings> scalar_texts(const Json& json) {
  if (!json.is_array()) return std::nullopt;
  Strings texts;
  for (const auto& item : json) {
    auto text = scalar_text(item);
    if (!text) return std::nullopt;
    texts.push_back(std::move(*text));
  }
  return texts;
}

}  // namespace wardcheck
