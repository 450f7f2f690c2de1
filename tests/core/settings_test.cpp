#include "session/settings.h"
#include "base/json.h"
#include "study/draft.h"
#include "support.h"

namespace wardcheck::test {
namespace {

Settings settings_from(std::string_view study) {
  return study_format().read({{json_text(parse_json(study, "study.json"))}});
}
Json written(const Settings& settings) { return Json::parse(study_format().write(settings).json); }

// A valid value that is not the default.
Json other_value(const Setting& setting) {
  const SettingValue& initial = setting.member.initial;
  if (!setting.choices().empty()) return setting.choices().back();
  if (const auto* on = std::get_if<bool>(&initial)) return !*on;
  if (std::holds_alternative<double>(initial)) return setting.member.whole ? 7 : std::min(0.75, setting.allowed.max);
  if (std::holds_alternative<Strings>(initial)) return Strings{"1", "2"};
  if (std::holds_alternative<std::string>(initial)) return concat("own ", setting.path);
  if (std::holds_alternative<SliceGroups>(initial)) return Json::parse(R"({"site": {"north": ["a", "b"]}})");
  return Json::parse(R"({"auroc": 0.25})");
}

}  // namespace

TEST_CASE("An empty study has the documented defaults", "[settings]") {
  const Settings settings = settings_from(
      R"({"input": null, "evaluation": {"threshold": ""}, "task": "predictions", "report": {}, "audit": {}})");
  const auto intervals = settings.get<IntervalOptions>();
  CHECK(intervals.level == 0.95);
  CHECK(intervals.resamples == 1000);
  CHECK(intervals.sampling == Sampling::stratified);
  CHECK_FALSE(settings.get<EvaluationOptions>().threshold);
}

TEST_CASE("Values are read in the forms that YAML and flags give them", "[settings]") {
  const Settings settings =
      settings_from(R"({"input": {"target_column": "died", "class_labels": [false, 1.0, "x"], "task_type": " Binary"},
                                     "evaluation": {"threshold": "1/8"}, "uncertainty": {"resamples": "200", "seed": 9007199254740991}})");
  CHECK(settings.get<CohortOptions>().targets == Strings{"died"});
  CHECK(settings.get<TaskOptions>().class_labels == Strings{"false", "1", "x"});
  CHECK(settings.get<TaskOptions>().task == "binary");
  CHECK(settings.get<EvaluationOptions>().threshold == 0.125);
  CHECK(settings.get<IntervalOptions>().resamples == 200);
  CHECK(settings.get<IntervalOptions>().seed == 9007199254740991U);
  CHECK(settings_from(R"({"input": {"per_id": "Last"}})").get<CohortOptions>().per_id == PerId::last);
}

TEST_CASE("Each setting is written back as it was read", "[settings]") {
  for (const auto& setting : study_format().table()) {
    CAPTURE(setting.path);
    Json study = Json::parse(R"({"stress": {"feature": "f"}, "input": {"outcomes_path": "o"},
                                 "diagnostics": {"reference_path": "r"}, "privacy": {"epsilon": 1}})");
    if (setting.path == "diagnostics.reference_where") study["diagnostics"].erase("reference_path");
    Json* place = &study;
    for (const auto& key : split(setting.path, '.')) place = &(*place)[key];
    *place = other_value(setting);
    const Json once = written(settings_from(json_text(study)));
    CHECK((at_path(once, setting.path) == other_value(setting)));
    CHECK(json_text(written(settings_from(json_text(once)))) == json_text(once));
  }
  CHECK_FALSE(written({}).contains("bundle"));
}

TEST_CASE("No two settings share a path or a flag", "[settings]") {
  Strings names;
  for (const auto& setting : study_format().table()) {
    names.emplace_back(setting.path);
    append(names, split(setting.flags, ' '));
  }
  for (const auto& setting : ModelOptions::settings()) append(names, split(setting.flags, ' '));
  std::erase_if(names, [](const std::string& name) { return name.empty() || name.starts_with('<'); });
  CHECK(count_distinct(names) == names.size());
}

TEST_CASE("A model's own settings replace the defaults for models, and survive writing", "[settings]") {
  const Settings first = settings_from(
      R"({"model_defaults": {"null_fill": -1}, "models": ["a.onnx", {"path": "b.onnx", "null_fill": 0}]})");
  for (const Settings& settings : {first, study_format().read(study_format().write(first))}) {
    REQUIRE(settings.models.size() == 2);
    CHECK(settings.models[0].get<ModelOptions>().path == "a.onnx");
    CHECK(settings.models[0].get<ModelOptions>().null_fill == -1);
    CHECK(settings.models[1].get<ModelOptions>().null_fill == 0);
  }
}

TEST_CASE("A bad value is refused with its setting and flag", "[settings]") {
  CHECK(REFUSAL(settings_from(R"({"uncertainty": {"resamples": 100001}})")) ==
        "[uncertainty.resamples] The setting \"Resamples\" (key uncertainty.resamples, --resamples) must be at most "
        "100000, which is the "
        "limit, not 100001.");
  CHECK(REFUSAL(settings_from(R"({"uncertainty": {"seed": 1.5}})")) ==
        "[uncertainty.seed] The setting \"Seed\" (key uncertainty.seed, --seed) must be a whole number, not 1.5.");
  CHECK(REFUSAL(settings_from(R"({"input": {"score_scale": 0}})")) ==
        "[input.score_scale] The setting \"Divide scores by\" (key input.score_scale, --score-scale) must be above 0, "
        "not 0.");
  CHECK(REFUSAL(settings_from(R"({"evaluation": {"threshold": "0,2"}})")) ==
        "[evaluation.threshold] The setting \"Decision threshold\" (key evaluation.threshold, --threshold) must be a "
        "number with a decimal point, "
        "not \"0,2\".");
  CHECK(REFUSAL(settings_from(R"({"input": {"per_id": "min"}})")) ==
        "[input.per_id] The setting \"One row per ID\" (key input.per_id, --per-id) must be one of first, last, max, "
        "not \"min\".");
  CHECK(REFUSAL(settings_from(R"({"stress": {"scan": "no"}})")) ==
        "[stress.scan] The setting \"Scan every input\" (key stress.scan, --scan) must be true or false.");
  CHECK(REFUSAL(settings_from(R"({"models": [{"path": "a", "positive_class_index": 2}]})"))
            .starts_with("[models.0.positive_class_index]"));
}

TEST_CASE("An unknown key or a wrong shape is refused by name", "[settings]") {
  CHECK(REFUSAL(settings_from(R"({"evaluation": {"treshold": 0.2}})"))
            .starts_with("[] The study has an unknown key \"evaluation.treshold\". The nearest keys are "
                         "\"evaluation.threshold\", "));
  CHECK(REFUSAL(settings_from("[]")) == "[] The study must be a mapping of keys to values.");
  CHECK(REFUSAL(settings_from(R"({"input": "a.csv"})")) == "[] The study's input must be a mapping of keys to values.");
  CHECK(REFUSAL(settings_from(R"({"models": [{"name": "a"}]})")) ==
        "[models.0.path] Each of the study's models needs a path.");
  CHECK(REFUSAL(settings_from(R"({"schema_version": "v2"})")) ==
        "[] The study has schema_version \"v2\", and this Wardcheck reads wardcheck-study/v1.");
}

TEST_CASE("Settings that would do nothing, or clash, are refused", "[settings]") {
  CHECK(REFUSAL(settings_from(R"({"input": {"prediction_column": ["p", "P"]}})")) ==
        "[input.prediction_column] The setting input.prediction_column lists \"p\" twice.");
  CHECK(REFUSAL(settings_from(R"({"input": {"absent_outcome": 0}})")).starts_with("[input.absent_outcome]"));
  CHECK(REFUSAL(settings_from(R"({"stress": {"sweep": true}})")).starts_with("[stress.feature]"));
  CHECK(REFUSAL(settings_from(R"({"stress": {"feature": "x", "unit_preset": "lb-to-kg", "unit_factor": 2}})"))
            .starts_with("[stress.unit_preset]"));
  CHECK(REFUSAL(settings_from(R"({"diagnostics": {"numeric_metadata": "age"}})"))
            .starts_with("[diagnostics.reference_path]"));
  CHECK(REFUSAL(settings_from(R"({"privacy": {"mode": "metric_perturbation"}})")).starts_with("[privacy.epsilon]"));
}

TEST_CASE("JSON with bad syntax, a repeated key or deep nesting is refused", "[settings]") {
  CHECK(REFUSAL(settings_from("{\n\"a\": ,\n}")) ==
        "[] study.json is not valid JSON at line 2. It may be cut off, or be another kind of file.");
  CHECK(REFUSAL(settings_from(R"({"a": {"b": 1}, "b": 1, "a": 2})")) ==
        "[] study.json has the key \"a\" twice. Keep one.");
  CHECK(REFUSAL(settings_from(std::string(100'000, '['))) ==
        "[] study.json is nested more than 32 levels deep, which is the limit.");
  CHECK(REFUSAL(settings_from("[1e999]")) == "[] study.json holds a number too large to read.");
}

TEST_CASE("The separator and header row apply only to files like the cohort", "[settings]") {
  const Settings settings =
      settings_from(R"({"input": {"separator": "tab", "header_row": 3, "decimal_mark": "comma"}})");
  CHECK(read_options(settings, "cohort").header_row == 3);
  CHECK(read_options(settings, "cohort").separator == "tab");
  CHECK(read_options(settings, "outcomes").header_row == std::nullopt);
  CHECK(read_options(settings, "outcomes").separator.empty());
  CHECK(read_options(settings, "outcomes").decimal_mark == "comma");
}

}  // namespace wardcheck::test
