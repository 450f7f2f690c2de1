#include "uncertainty/interval_options.h"

#include "base/limits.h"

namespace wardcheck {

SettingTable IntervalOptions::settings() {
  return {
      {"uncertainty.enabled", "--no-uncertainty", &IntervalOptions::enabled, "Intervals",
       "Confidence intervals; the flag turns them off."},
      {"uncertainty.method", "", &IntervalOptions::method, "Interval method", ""},
      {"uncertainty.confidence_level",
       "--confidence-level <level>",
       &IntervalOptions::level,
       "Confidence level",
       "As a fraction.",
       {0.5, 0.9999}},
      {"uncertainty.resamples",
       "--resamples <n>",
       &IntervalOptions::resamples,
       "Resamples",
       "More give steadier interval ends.",
       {1, limits::kResamples}},
      {"uncertainty.min_samples",
       "--min-samples <n>",
       &IntervalOptions::min_samples,
       "Fewest rows for an interval",
       "Counts clusters, if there are any.",
       {1, limits::kRows}},
      {"uncertainty.include_slices", "--include-slice-uncertainty", &IntervalOptions::include_slices,
       "Intervals for subgroups", "They are not adjusted for the number of subgroups."},
      {"uncertainty.sampling", "--sampling <how>", &IntervalOptions::sampling, "Resample",
       "Within each outcome class, or all rows alike."},
      {"uncertainty.seed",
       "--seed --random-state <n>",
       &IntervalOptions::seed,
       "Seed",
       "The same data and seed give the same numbers.",
       {0, 9007199254740991}},
  };
}

}  // namespace wardcheck
