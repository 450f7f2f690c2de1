// Scores that are already in the cohort's table, or in a second table of the same patients.
#pragma once

#include "models/model.h"

namespace wardcheck {

struct ColumnOptions {
  Strings score_columns;
  Strings class_score_columns;
  double score_scale = 1;
  Named<double> column_thresholds;

  static SettingTable settings();
  void check(const Settings& settings) const;
};

const ScorerKind& column_scorer();

// The model of a study that names none: the column "prediction".
Model default_column_model(const Settings& settings);
// Refuses a threshold for a name that is not a column of scores, since it would be ignored.
void check_column_thresholds(const Settings& settings, const std::vector<Model>& models);
// The same model with its scores taken from `rows` of another table, which are in the cohort's order.
Model in_second_table(Model model, const Settings& settings, Variant rows);

}  // namespace wardcheck
