// From files and settings to cohorts and fitted models. What can be refused without scoring is refused here.
#pragma once

#include "study/study.h"

namespace wardcheck {

struct EvaluationOptions {
  std::optional<double> threshold;
  std::optional<double> capacity;
  std::string primary_metric;
  Strings metrics;
  static SettingTable settings();
  void check(const Settings& settings) const;
};

// All that makes a draft. It starts out as the settings say, and an adapter for another tool's files may then change
// it.
struct Recipe {
  // A study that is only to be perturbed needs no model, and so takes none by default.
  Recipe(Workspace workspace, const Settings& given, bool needs_model);

  Settings settings;
  Workspace files;
  std::vector<Model> models;
  CohortOptions cohort;
  TaskOptions task;
  std::optional<double> threshold;
  // More checks on each cohort's columns. They are made along with the draft's own, so that all problems show at once.
  std::function<void(const Cohort&, Problems&)> check_columns;
  Strings other_roles;            // columns that are never a model's input, besides the ID and the outcome
  bool labels_by_output = false;  // the labels are in the order of the models' outputs
};

struct Draft : Setup {
  CohortOptions options;
  Cohort current;
  std::optional<Cohort> reference;
  Strings role_columns;  // the ID, the times and the outcome
};

// With no outcome column, as a study that is only to be perturbed may have, it stops once the rows are chosen.
Draft make_draft(Recipe recipe, Notices& notices);

// Refuses a metric that the task lacks.
void choose_metrics(Draft& draft, const EvaluationOptions& options);

}  // namespace wardcheck
