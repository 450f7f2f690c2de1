#pragma once

#include "cohort/periods.h"

namespace wardcheck {

struct MonitorOptions {
  std::string baseline_until;
  double false_alarm_rate = 0.05;
  double least_oe_change = 0.1;
  std::optional<double> least_primary_change;
  double least_share_change = 0.03;
  double least_mean_change = 0.2;

  static SettingTable settings();

  // The last day of the baseline, if a date gives it.
  [[nodiscard]] std::optional<Day> baseline_end() const;
};

}  // namespace wardcheck
