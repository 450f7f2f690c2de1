// degradation-summary/v1. Positive degradation always means that the current cohort is worse.
#pragma once

#include "analyses/conclusions.h"
#include "analyses/drift/distributions.h"
#include "analyses/measurements.h"

namespace wardcheck {

struct ChangeInterval {
  std::string status = "disabled";
  double lower = kMissing;
  double upper = kMissing;
  Omittable<double> estimate;  // these two only if it ran
  Omittable<size_t> valid_resamples;
  WARDCHECK_FIELDS(ChangeInterval, status, lower, upper, estimate, valid_resamples)
};

WARDCHECK_ENUM(ChangeStatus, degraded, improved, within_threshold, undefined)

struct Change {
  double reference = kMissing;
  double current = kMissing;
  double raw_delta_current_minus_reference = kMissing;
  double degradation = kMissing;
  double relative_degradation = kMissing;
  double practical_threshold = 0;
  ChangeStatus status{};
  ChangeInterval interval;
  WARDCHECK_FIELDS(Change, reference, current, raw_delta_current_minus_reference, degradation, relative_degradation,
                   practical_threshold, status, interval)
};

struct SliceChange {
  size_t n_reference = 0;
  size_t n_current = 0;
  double prevalence_reference = 0;
  double prevalence_current = 0;
  double prevalence_change = 0;
  bool material_prevalence_change = false;
  std::string status;
  Named<Change> metrics;
  WARDCHECK_FIELDS(SliceChange, n_reference, n_current, prevalence_reference, prevalence_current, prevalence_change,
                   material_prevalence_change, status, metrics)
};

struct RankedSlice {
  std::string column;
  std::string value;
  double degradation = 0;
  ChangeStatus status{};
  WARDCHECK_FIELDS(RankedSlice, column, value, degradation, status)
};

struct DeltaUncertainty {
  static constexpr std::string_view schema_version = "cohort-delta-uncertainty/v1";
  static constexpr std::string_view method = "independent_percentile_bootstrap";
  bool enabled = false;
  double confidence_level = 0;
  size_t resamples = 0;
  uint64_t seed = 0;
  size_t min_samples = 0;
  bool include_slices = false;
  bool independent_cohorts_declared = false;
  bool overlapping_sample_ids = false;
  bool ids_nearly_match = false;  // for the release gate, and not part of the format
  std::string sampling;
  WARDCHECK_FIELDS(DeltaUncertainty, schema_version, method, enabled, confidence_level, resamples, seed, min_samples,
                   include_slices, independent_cohorts_declared, overlapping_sample_ids, sampling)
};

struct DegradationSummary {
  static constexpr std::string_view schema_version = "degradation-summary/v1";
  static constexpr std::string_view metric_basis = "clean_metrics";
  std::string metric;
  size_t n_reference = 0;
  size_t n_current = 0;
  double prevalence_threshold = 0;
  static inline const Strings limitations{
      "Changes are descriptive: they do not show what caused them.",
      "A steady total can hide a worse subgroup, and a harder case mix can worsen the total while every subgroup is "
      "steady.",
      "A status compares the point change with the practical threshold, and ignores the interval.",
      "Subgroup intervals are exploratory, and not adjusted for the number of subgroups.",
      "Both cohorts are assumed to have the same model, units and positive class.",
  };
  Named<Change> overall;
  Named<Named<SliceChange>> slices;
  std::vector<RankedSlice> ranked_slices;
  Named<Distribution> distributions;
  DeltaUncertainty uncertainty;
  WARDCHECK_FIELDS(DegradationSummary, schema_version, metric_basis, metric, n_reference, n_current,
                   prevalence_threshold, limitations, overall, slices, ranked_slices, distributions, uncertainty)
};

// With no interval yet.
Change change_between(const Metric& metric, double reference, double current, double threshold);

// The evaluated slices of all columns, by the primary metric's degradation, largest first.
template <typename Ranked, typename Summary>
std::vector<Ranked> rank_slices(const Summary& summary) {
  std::vector<Ranked> ranked;
  for (const auto& [column, slices] : summary.slices) {
    for (const auto& [label, slice] : slices) {
      const auto* const change = slice.metrics.find(summary.metric);
      if (change != nullptr && !std::isnan(change->degradation))
        ranked.push_back({column, label, change->degradation, change->status});
    }
  }
  std::ranges::stable_sort(ranked, std::greater{}, &Ranked::degradation);
  return ranked;
}

// All but the distributions. The measurements must have run.
DegradationSummary summarise_degradation(const Study& study, const DriftOptions& options, const ScoredCohort& reference,
                                         const ModelMeasurements& before, const ModelMeasurements& after);

}  // namespace wardcheck
