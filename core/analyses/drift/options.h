#pragma once

#include "base/settings.h"

namespace wardcheck {

struct DriftOptions {
  bool independent_cohorts = false;
  std::optional<double> degradation_threshold;
  Named<double> practical_thresholds;
  double prevalence_threshold = 0.1;
  Strings numeric_metadata;
  Strings categorical_metadata;

  static SettingTable settings();
  void check(const Settings& settings) const;
};

}  // namespace wardcheck
