#include "study/study_format.h"

#include "base/json.h"
#include "base/limits.h"
#include "models/options.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr std::string_view kStudySchema = "wardcheck-study/v1";

// What a message needs to know of a setting.
struct Field {
  std::string path;
  const Setting* setting;

  template <typename... Parts>
  [[noreturn]] void must(const Parts&... parts) const {
    const auto flag = setting->flags.substr(0, setting->flags.find(' '));
    refuse({Cause::invalid_setting, path}, "The setting ", in_quotes(setting->label), " (key ", path,
           flag.empty() ? "" : ", ", flag, ") must be ", parts..., ".");
  }
};

void read_value(const Json& json, const Field& field, std::string& value) {
  const auto text = scalar_text(json);
  if (!text) field.must("one word or text");
  value = field.setting->choices().empty() ? *text : fold(*text);
  if (!field.setting->choices().empty() && std::ranges::count(field.setting->choices(), value) == 0) {
    field.must("one of ", join(field.setting->choices(), ", "), ", not ", in_quotes(*text));
  }
}

void read_value(const Json& json, const Field& field, double& value) {
  const std::string text = scalar_text(json).value_or(json_text(json));
  const Strings fraction = split(text, '/');
  value = fraction.size() == 2 ? ratio(plain_number(fraction[0]), plain_number(fraction[1])) : plain_number(trim(text));
  if (!std::isfinite(value))
    field.must("a number with a decimal point, not ", in_quotes(text), text.ends_with('%') ? ". Write 20% as 0.2" : "");
  const double min = field.setting->allowed.min;
  const double max = field.setting->allowed.max;
  if (field.setting->member.whole && value != std::trunc(value)) field.must("a whole number, not ", value);
  if (value < min) field.must(min > 0 && min < 1e-6 ? "above 0" : concat("at least ", min), ", not ", value);
  if (value > max) field.must("at most ", max, ", which is the limit, not ", value);
}

void read_value(const Json& json, const Field& field, bool& value) {
  if (!json.is_boolean()) field.must("true or false");
  value = json.get<bool>();
}

void read_value(const Json& json, const Field& field, Strings& value) {
  auto texts = scalar_texts(json.is_array() ? json : Json::array({json}));
  if (!texts) field.must("a name or a list of names");
  value = std::move(*texts);
}

void read_value(const Json& json, const Field& /*field*/, Document& value) { value.json = json_text(json); }

template <typename T>
void read_value(const Json& json, const Field& field, Named<T>& value) {
  if (!json.is_object()) field.must("a mapping of names to values");
  for (const auto& [name, item] : json.items()) read_value(item, field, value.add(name));
}

Json written(const std::string& value) { return value.empty() ? Json() : Json(value); }
Json written(bool value) { return value; }
Json written(const Strings& value) { return value.empty() ? Json() : Json(value); }
Json written(const Document& value) { return value.json.empty() ? Json() : Json::parse(value.json); }
Json written(double value) {
  if (std::isnan(value)) return {};
  // A whole number is written as 3, and not as 3.0.
  return std::abs(value) < 1e16 && value == std::trunc(value) ? Json(static_cast<int64_t>(value)) : Json(value);
}
template <typename T>
Json written(const Named<T>& value) {
  return value.empty() ? Json() : Json(value);
}

bool is_unset(const Json& json) {
  return json.is_null() || (json.is_string() && json.get_ref<const std::string&>().empty());
}

// Reads the keys of `json`, which sits at `prefix` in the table and at `shown` + `prefix` in the study.
void read_section(const Json& json, const std::string& prefix, const std::string& shown, const SettingTable& table,
                  SettingValues& values) {
  if (!json.is_object()) {
    const std::string where = shown + prefix;
    refuse({Cause::invalid_setting},
           where.empty() ? "The study" : concat("The study's ", where.substr(0, where.size() - 1)),
           " must be a mapping of keys to values.");
  }
  Problems problems;
  for (const auto& [key, value] : json.items()) {
    const std::string path = prefix + key;
    const auto setting = std::ranges::find(table, path, &Setting::path);
    if (setting != table.end()) {
      if (is_unset(value)) continue;
      SettingValue& read = values.given[path] = setting->member.initial;
      problems.attempt(
          [&] { std::visit([&](auto& held) { read_value(value, {shown + path, &*setting}, held); }, read); });
    } else if (std::ranges::any_of(table, [&](const auto& known) { return known.path.starts_with(path + "."); })) {
      if (!value.is_null()) problems.attempt([&] { read_section(value, path + ".", shown, table, values); });
    } else {
      Strings paths;
      for (const auto& known : table) paths.emplace_back(known.path);
      problems.add({Cause::invalid_setting}, "The study has an unknown key ", in_quotes(shown + path),
                   ". The nearest keys are ", quoted_list(nearest_names(path, paths)), ".");
    }
  }
  problems.raise_if_any();
}

Json write_section(const SettingTable& table, const SettingValues& values, bool is_of_model = false) {
  Json json = Json::object();
  for (const Setting& setting : table) {
    const auto given = values.given.find(setting.path);
    Json value = std::visit([](const auto& held) { return written(held); },
                            given == values.given.end() ? setting.member.initial : given->second);
    // Written out for each model, a default would override what is later set for them all.
    if (value.is_null() || (is_of_model && given == values.given.end())) continue;
    // plb writes a lone column as a name, and not as a list of one.
    if (setting.path.ends_with("_column") && value.is_array() && value.size() == 1) value = Json(value.front());
    Json* place = &json;
    for (const auto& key : split(setting.path, '.')) place = &(*place)[key];
    *place = std::move(value);
  }
  return json;
}

void read_models(const Json& models, Settings& settings) {
  if (models.is_null()) return;
  if (!models.is_array())
    refuse({Cause::invalid_setting, "models"}, "The study's models must be a list, each with a path.");
  for (const Json& entry : models) {
    const std::string shown = concat("models.", settings.models.size(), ".");
    SettingValues& model = settings.models.emplace_back(settings.model_defaults);
    read_section(entry.is_string() ? Json{{"path", entry}} : entry, "", shown, ModelOptions::settings(), model);
    if (!model.given.contains("path"))
      refuse({Cause::invalid_setting, shown + "path"}, "Each of the study's models needs a path.");
  }
}

void check_model_count(const SettingTable& table, const Settings& settings) {
  size_t count = settings.models.size();
  for (const Setting& setting : table) {
    const auto given = settings.given.find(setting.path);
    if (setting.allowed.use == SettingUse::models && given != settings.given.end())
      count += std::get<Strings>(given->second).size();
  }
  if (count > limits::kModels)
    refuse({Cause::past_limit, "models"}, "A study takes at most ", limits::kModels, " models, which is the limit.");
}

// A section that is not listed here, such as a new analysis's, comes last.
size_t place_of_section(const Setting& setting) {
  static const Strings kSections{"project", "about",  "input",        "evaluation", "uncertainty", "diagnostics",
                                 "stress",  "bundle", "quality_gate", "release",    "privacy"};
  return std::ranges::find(kSections, setting.path.substr(0, setting.path.find('.'))) - kSections.begin();
}

}  // namespace

StudyFormat::StudyFormat(std::vector<OptionGroup> groups) : groups_(std::move(groups)) {
  for (const OptionGroup& group : groups_) append(table_, group.table);
  std::ranges::stable_sort(table_, {}, place_of_section);
}

Settings StudyFormat::read(const StudyDocument& document) const {
  const Json study = document.json.empty() ? Json() : Json::parse(document.json);
  Settings settings;
  Json own = study;
  // The first three keys are read below. The last three belong to plb, and are ignored.
  for (const auto* key : {"models", "model_defaults", "schema_version", "task", "report", "audit"}) {
    if (own.is_object()) own.erase(key);
  }
  read_section(own, "", "", table_, settings);
  if (const Json& version = at_path(study, "schema_version"); !version.is_null() && version != kStudySchema) {
    refuse({Cause::invalid_setting}, "The study has schema_version ", in_quotes(scalar_text(version).value_or("")),
           ", and this Wardcheck reads ", kStudySchema, ".");
  }
  if (const Json& defaults = at_path(study, "model_defaults"); !defaults.is_null()) {
    read_section(defaults, "", "model_defaults.", ModelOptions::settings(), settings.model_defaults);
  }
  read_models(at_path(study, "models"), settings);
  check_model_count(table_, settings);
  for (const OptionGroup& group : groups_) {
    if (group.check) group.check(settings);
  }
  return settings;
}

StudyDocument StudyFormat::write(const Settings& settings) const {
  Json json{{"schema_version", kStudySchema}};
  json.update(write_section(table_, settings));
  if (at_path(json, "bundle") == at_path(write_section(table_, Settings{}), "bundle")) json.erase("bundle");
  for (const SettingValues& model : settings.models)
    json["models"].push_back(write_section(ModelOptions::settings(), model, true));
  // A study for other sites names no model file, but may say how theirs is fed.
  if (Json defaults = write_section(ModelOptions::settings(), settings.model_defaults, true);
      settings.models.empty() && !defaults.empty()) {
    json["model_defaults"] = std::move(defaults);
  }
  return {{json_text(json)}};
}

}  // namespace wardcheck
