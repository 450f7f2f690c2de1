#include "analyses/drift/options.h"

#include "cohort/options.h"

namespace wardcheck {

SettingTable DriftOptions::settings() {
  return {
      {"diagnostics.independent_cohorts", "--independent-cohorts", &DriftOptions::independent_cohorts,
       "The cohorts are independent", "No patient appears twice, within or between them."},
      {"diagnostics.degradation_threshold", "--degradation-threshold <number>", &DriftOptions::degradation_threshold,
       "Change that matters", "In the primary metric's units. Default: 0.", kNotNegative},
      {"diagnostics.practical_thresholds", "", &DriftOptions::practical_thresholds, "Changes that matter, by metric",
       "The same for any metric.", kNotNegative},
      {"diagnostics.prevalence_threshold", "--prevalence-threshold <share>", &DriftOptions::prevalence_threshold,
       "Change in share that matters", "For a subgroup's share of the cohort.", kShare},
      {"diagnostics.numeric_metadata", "--numeric-metadata <column>", &DriftOptions::numeric_metadata,
       "Numbers to compare", "Columns whose distributions may have shifted."},
      {"diagnostics.categorical_metadata", "--categorical-metadata <column>", &DriftOptions::categorical_metadata,
       "Categories to compare", "Columns whose shares may have shifted."},
  };
}

void DriftOptions::check(const Settings& settings) const {
  if (!settings.get<CohortOptions>().has_reference() && !settings.get<PeriodOptions>().is_monitored() &&
      !(numeric_metadata.empty() && categorical_metadata.empty())) {
    refuse({Cause::invalid_setting, "diagnostics.reference_path"},
           "Comparing distributions needs a reference cohort (--reference), or monitoring (--monitor).");
  }
}

}  // namespace wardcheck
