#include "analyses/monitor/options.h"

namespace wardcheck {

SettingTable MonitorOptions::settings() {
  return {
      {"monitor.baseline_until", "--baseline-until <date>", &MonitorOptions::baseline_until, "Last day of the baseline",
       "Such as 2025-12-31. Default: the reference cohort is the baseline."},
      {"monitor.false_alarm_rate",
       "--false-alarm-rate <share>",
       &MonitorOptions::false_alarm_rate,
       "False alarms a year",
       "With nothing changing, the greatest chance of any alarm in a year.",
       {0.001, 0.5}},
      {"monitor.least_oe_change", "--least-oe-change <share>", &MonitorOptions::least_oe_change, "Least change in O/E",
       "As a share of its baseline.", kShare},
      {"monitor.least_primary_change", "--least-primary-change <number>", &MonitorOptions::least_primary_change,
       "Least change in the primary metric", "In its own units. Default: 0.02 for AUROC, and 5% for an error.",
       kNotNegative},
      {"monitor.least_share_change", "--least-share-change <share>", &MonitorOptions::least_share_change,
       "Least change in a share", "Of flags, missing values or a category. 0.03 is 3 points.", kShare},
      {"monitor.least_mean_change", "--least-mean-change <number>", &MonitorOptions::least_mean_change,
       "Least change in a mean", "In standard deviations of the baseline.", kNotNegative},
  };
}

std::optional<Day> MonitorOptions::baseline_end() const {
  if (baseline_until.empty()) return std::nullopt;
  const auto [first, last] = read_day_or_month(baseline_until);
  if (first == 0) {
    refuse({Cause::invalid_setting, "monitor.baseline_until"}, "The last day of the baseline (--baseline-until) is ",
           in_quotes(baseline_until), ". Write it as 2025-12-31.");
  }
  const Calendar months;
  return first == last ? day_of(first) : months.last_day(months.period_of(day_of(first)));
}

}  // namespace wardcheck
