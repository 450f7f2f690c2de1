// The core's facts, from which the build makes the engine's types, the flags, the form, the glossary and the manual's
// tables.
#pragma once

#include "base/settings.h"
#include "session/command.h"

namespace wardcheck {

struct SettingType : std::string {
  static constexpr Declaration kDeclaration{"SettingType"};
};

struct SettingFacts {
  std::string_view path;
  std::string_view flags;
  SettingType type;
  std::variant<std::monostate, std::string, double, bool> initial;
  std::string_view label;
  std::string_view help;
  Strings choices;
  SettingUse use{};
  std::optional<double> min;
  std::optional<double> max;
  WARDCHECK_FIELDS(Setting, path, flags, type, initial, label, help, choices, use, min, max)
};

struct SettingLists {
  std::vector<SettingFacts> study;
  std::vector<SettingFacts> model;
  WARDCHECK_FIELDS(SettingLists, study, model)
};

struct Measure {
  std::string_view name;
  std::string_view label;
  std::vector<TaskName> tasks;
  Better better{};
  IntervalKind interval{};
  bool comparable = false;
  bool uses_threshold = false;
  bool is_share = false;
  std::string_view meaning;
  std::string_view caveat;
  WARDCHECK_FIELDS(Measure, name, label, tasks, better, interval, comparable, uses_threshold, is_share, meaning, caveat)
};

struct OutcomeFacts {
  bool predicts_risks = false;
  bool has_several_outputs = false;
  bool has_column_per_label = false;
  bool decides_by_threshold = false;
  bool has_strata = false;
  std::vector<Use> uses;
  Strings key_metrics;
  std::optional<std::string> calibration_metric;
  WARDCHECK_FIELDS(OutcomeFacts, predicts_risks, has_several_outputs, has_column_per_label, decides_by_threshold,
                   has_strata, uses, key_metrics, calibration_metric)
};

struct ScorerFacts {
  bool can_be_stressed = false;
  WARDCHECK_FIELDS(ScorerFacts, can_be_stressed)
};

struct Catalogue {
  SettingLists settings;
  std::vector<Measure> metrics;
  std::vector<Measure> scores;  // those of the analyses, such as stress scores
  Named<OutcomeFacts> outcomes;
  Named<ScorerFacts> scorers;
  Strings leading_pooled_metrics;
  Named<std::string> limits;
  Strings lessons;
  Named<CommandType> commands;
  Schema schema;
  WARDCHECK_FIELDS(Catalogue, settings, metrics, scores, outcomes, scorers, leading_pooled_metrics, limits, lessons,
                   commands, schema)
};

Catalogue catalogue();

}  // namespace wardcheck
