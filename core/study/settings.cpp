#include "study/settings.h"

#include <cmath>

#include "base/json.h"
#include "base/limits.h"
#include "study/setting_table.h"
#include "table/number.h"

namespace wardcheck {
namespace {

// What a message needs to know of a setting.
struct Field {
  std::string path;
  std::string_view flags;
  Limits limits;
  const Strings* choices;

  template <typename... Parts>
  [[noreturn]] void must(const Parts&... parts) const {
    const auto flag = flags.substr(0, flags.find(' '));
    refuse({Cause::invalid_setting, path}, "The setting ", path, flag.empty() ? "" : concat(" (", flag, ")"),
           " must be ", parts..., ".");
  }
};

void read_value(const Json& json, const Field& field, std::string& value) {
  const auto text = scalar_text(json);
  if (!text) field.must("one word or text");
  value = field.choices->empty() ? *text : fold(*text);
  if (!field.choices->empty() && std::ranges::count(*field.choices, value) == 0) {
    field.must("one of ", join(*field.choices, ", "), ", not ", in_quotes(*text));
  }
}

void read_value(const Json& json, const Field& field, double& value) {
  const std::string text = scalar_text(json).value_or(json_text(json));
  const Strings fraction = split(text, '/');
  value = fraction.size() == 2 ? ratio(plain_number(fraction[0]), plain_number(fraction[1])) : plain_number(trim(text));
  if (!std::isfinite(value))
    field.must("a number with a decimal point, not ", in_quotes(text), text.ends_with('%') ? ". Write 20% as 0.2" : "");
  const auto [min, max, whole_only] = field.limits;
  if (whole_only && value != std::trunc(value)) field.must("a whole number, not ", value);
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
Json written(double value) { return std::isnan(value) ? Json() : whole_if_possible(value); }
template <typename T>
Json written(const Named<T>& value) {
  return value.empty() ? Json() : Json(value);
}

bool is_unset(const Json& json) {
  return json.is_null() || (json.is_string() && json.get_ref<const std::string&>().empty());
}

// Reads the keys of `json`, which sits at `prefix` in the table and at `shown` + `prefix` in the study.
template <typename Owner>
void read_section(const Json& json, const std::string& prefix, const std::string& shown,
                  const std::vector<Setting<Owner>>& table, Owner& owner) {
  if (!json.is_object()) {
    const std::string where = shown + prefix;
    refuse({Cause::invalid_setting},
           where.empty() ? "The study" : concat("The study's ", where.substr(0, where.size() - 1)),
           " must be a mapping of keys to values.");
  }
  for (const auto& [key, value] : json.items()) {
    const std::string path = prefix + key;
    const auto setting = std::ranges::find(table, path, &Setting<Owner>::path);
    if (setting != table.end()) {
      const Field field{shown + path, setting->flags, setting->limits, &setting->choices};
      if (!is_unset(value)) std::visit([&](auto member) { read_value(value, field, owner.*member); }, setting->member);
    } else if (std::ranges::any_of(table, [&](const auto& known) { return known.path.starts_with(path + "."); })) {
      if (!value.is_null()) read_section(value, path + ".", shown, table, owner);
    } else {
      Strings paths;
      for (const auto& known : table) paths.emplace_back(known.path);
      refuse({Cause::invalid_setting}, "The study has an unknown key ", in_quotes(shown + path),
             ". The nearest keys are ", quoted_list(nearest_names(path, paths)), ".");
    }
  }
}

template <typename Owner>
Json write_section(const std::vector<Setting<Owner>>& table, const Owner& owner) {
  Json json = Json::object();
  for (const auto& setting : table) {
    Json value = std::visit([&](auto member) { return written(owner.*member); }, setting.member);
    if (value.is_null()) continue;
    // As plb writes them.
    if (setting.path.ends_with("_column") && value.is_array() && value.size() == 1) value = Json(value.front());
    Json* place = &json;
    for (const auto& key : split(setting.path, '.')) place = &(*place)[key];
    *place = std::move(value);
  }
  return json;
}

template <typename Owner>
Json describe(const std::vector<Setting<Owner>>& table) {
  static constexpr std::array kTypes{"text", "number", "switch", "list", "document", "numbers", "groups"};
  const Owner defaults{};
  Json described = Json::array();
  for (const auto& setting : table) {
    described.push_back(
        {{"path", setting.path},
         {"flags", setting.flags},
         {"type", kTypes[setting.member.index()]},
         {"default", std::visit([&](auto member) { return written(defaults.*member); }, setting.member)},
         {"label", setting.label},
         {"help", setting.help},
         {"choices", setting.choices}});
  }
  return described;
}

void read_models(const Json& models, Settings& settings) {
  if (models.is_null()) return;
  if (!models.is_array())
    refuse({Cause::invalid_setting, "models"}, "The study's models must be a list, each with a path.");
  for (const Json& entry : models) {
    const std::string shown = concat("models.", settings.models.size(), ".");
    ModelSettings& model = settings.models.emplace_back(settings.model_defaults);
    read_section(entry.is_string() ? Json{{"path", entry}} : entry, "", shown, model_settings(), model);
    if (model.path.empty())
      refuse({Cause::invalid_setting, shown + "path"}, "Each of the study's models needs a path.");
  }
}

void refuse_repeats(const Strings& items, std::string_view setting) {
  for (const auto& item : items) {
    if (std::ranges::count(items, fold(item), fold) > 1)
      refuse({Cause::invalid_setting, setting}, "The setting ", setting, " lists ", in_quotes(item), " twice.");
  }
}

void check_together(const Settings& s) {
  if (s.models.size() + s.score_columns.size() + s.supplied_predictions.size() > limits::kModels) {
    refuse({Cause::past_limit, "models"}, "A study takes at most ", limits::kModels, " models, which is the limit.");
  }
  if (std::max({s.targets.size(), s.class_labels.size(), s.class_score_columns.size(), s.group_ids.size()}) >
      limits::kClasses) {
    refuse({Cause::past_limit, "input.class_labels"}, "A study takes at most ", limits::kClasses,
           " classes or labels, which is the limit.");
  }
  refuse_repeats(s.targets, "input.target_column");
  refuse_repeats(s.score_columns, "input.prediction_column");
  refuse_repeats(s.class_score_columns, "input.prediction_columns");
  refuse_repeats(s.group_ids, "bundle.positive_group_ids");
  const bool own_units = !std::isnan(s.unit_factor) || !std::isnan(s.unit_offset);
  if (s.feature.empty() &&
      (!s.companions.empty() || own_units || !s.unit_preset.empty() || s.sweep || !std::isnan(s.jitter_sd))) {
    refuse({Cause::invalid_setting, "stress.feature"},
           "Companions, noise in the input's units, a unit mix-up and the sweep each need an input to stress "
           "(--feature).");
  }
  if (own_units && !s.unit_preset.empty())
    refuse({Cause::invalid_setting, "stress.unit_preset"},
           "Give a unit mix-up by name or by factor and offset, not both.");
  if (!s.absent_outcome.empty() && s.outcomes_path.empty()) {
    refuse({Cause::invalid_setting, "input.absent_outcome"},
           "An outcome for patients who are not listed needs an outcomes table (--outcomes).");
  }
  if (s.reference_path.empty() && !(s.numeric_metadata.empty() && s.categorical_metadata.empty())) {
    refuse({Cause::invalid_setting, "diagnostics.reference_path"},
           "Comparing distributions needs a reference cohort (--reference).");
  }
  if (s.privacy_mode == "metric_perturbation" && std::isnan(s.epsilon)) {
    refuse({Cause::invalid_setting, "privacy.epsilon"},
           "Perturbing the public metrics needs an epsilon (--perturb-epsilon).");
  }
}

}  // namespace

Settings read_settings(const Json& study) {
  Settings settings;
  Json own = study;
  // The last three belong to plb, and change nothing here.
  for (const auto* key : {"models", "model_defaults", "schema_version", "task", "report", "audit"}) {
    if (own.is_object()) own.erase(key);
  }
  read_section(own, "", "", study_settings(), settings);
  if (const Json& version = at_path(study, "schema_version"); !version.is_null() && version != "wardcheck-study/v1") {
    refuse({Cause::invalid_setting}, "The study has schema_version ", in_quotes(scalar_text(version).value_or("")),
           ", and this Wardcheck reads wardcheck-study/v1.");
  }
  if (const Json& defaults = at_path(study, "model_defaults"); !defaults.is_null()) {
    read_section(defaults, "", "model_defaults.", model_settings(), settings.model_defaults);
  }
  read_models(at_path(study, "models"), settings);
  check_together(settings);
  return settings;
}

Json write_settings(const Settings& settings) {
  Json json{{"schema_version", "wardcheck-study/v1"}};
  json.update(write_section(study_settings(), settings));
  if (at_path(json, "bundle") == at_path(write_section(study_settings(), Settings{}), "bundle")) json.erase("bundle");
  for (const ModelSettings& model : settings.models) json["models"].push_back(write_section(model_settings(), model));
  // A study for other sites names no model file, but may say how theirs is fed.
  if (Json defaults = write_section(model_settings(), settings.model_defaults);
      settings.models.empty() && !defaults.empty()) {
    json["model_defaults"] = std::move(defaults);
  }
  return json;
}

Json describe_settings() { return {{"study", describe(study_settings())}, {"model", describe(model_settings())}}; }

ReadOptions read_options(const Settings& settings, bool like_the_cohort) {
  Strings expected_names{settings.id_column.empty() ? "sample_id" : settings.id_column};
  append(expected_names, settings.targets.empty() ? Strings{"target"} : settings.targets);
  return {.separator = like_the_cohort ? settings.separator : "",
          .header_row = like_the_cohort && !std::isnan(settings.header_row) ? whole(settings.header_row) : 0,
          .decimal_mark = settings.decimal_mark,
          .date_order = settings.date_order,
          .missing_values = settings.missing_values,
          .text_columns = settings.text_columns,
          .expected_names = expected_names};
}

}  // namespace wardcheck
