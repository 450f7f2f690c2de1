// A source of predictions as a study uses it: its scorer, the columns that feed it, and which output is which label.
#pragma once

#include "models/contract.h"
#include "models/scorer.h"
#include "outcomes/kinds.h"

namespace wardcheck {

WARDCHECK_ENUM(ModelNotice, outcome_is_input)

struct Model;

// A line in the list of scorers.
struct ScorerKind {
  std::string_view name;
  bool can_be_stressed;  // it can score rows that have been changed
  OptionGroup options;
  // The files that the engine must read for the study's models of this kind.
  std::vector<Need> (*needs)(const Settings& settings);
  // Those models, not yet fitted.
  std::vector<Model> (*gather)(const Settings& settings, const Workspace& workspace);
  Declaration notices;
  // The columns that those models' own files name, or none if a model may take any. Null if only settings name them.
  std::optional<Strings> (*reads)(const Settings& settings, const Workspace& workspace) = nullptr;
  bool needs_runtime = false;  // it is slow, so a preview does without its scores if it can
};

// A setting, or one entry of a setting that has an entry for each name.
struct SettingPlace {
  std::string path;
  Omittable<std::string> entry;
  WARDCHECK_FIELDS(SettingPlace, path, entry)
};

struct Model {
  std::shared_ptr<const Scorer> scorer;
  std::string name;
  std::string setting = "model_defaults.";    // where its own settings are, to blame in a refusal
  Omittable<SettingPlace> threshold_setting;  // if it can have a threshold of its own
  ModelOptions options;
  Contract contract;
  double fill = kMissing;       // sent in place of a missing number
  bool gives_survival = false;  // its scores are one minus the risk
  const ScorerKind* source = nullptr;

  // These are settled by fit_model.
  const OutcomeKind* kind = nullptr;
  std::vector<Feed> feeds;
  OutputMap outputs;
  Doubles thresholds;
  bool threshold_is_default = false;
  std::optional<double> capacity;  // if that chose its threshold

  [[nodiscard]] bool can_be_stressed() const { return source->can_be_stressed; }
  // Turns scores as the model gives them into those that are measured, of which a higher one is a higher risk.
  void turn_to_risks(Doubles& scores) const;
  [[nodiscard]] Strings input_columns() const;
  [[nodiscard]] const Feed* feed_of(std::string_view column) const;
  // How to read a row of `width` scores. Refuses a width that the task cannot use.
  [[nodiscard]] AnswerLayout layout(size_t width) const;
};

// What the models say of the task. Refuses contracts that disagree.
TaskHints task_hints(const std::vector<Model>& models);

// Chooses the inputs, matches the outputs to the labels, and settles the thresholds. `threshold` is the study's.
void fit_model(Model& model, const Cohorts& cohorts, const Outcome& outcome, LabelOrder order,
               std::optional<double> threshold, Notices& notices);

// Puts back a score that float32's rounding has taken just past 0 or 1. False for one that is further out.
bool clamp_probability(double& score);

}  // namespace wardcheck
