#include "analyses/drift/degradation.h"

namespace wardcheck {
namespace {

DeltaUncertainty describe_uncertainty(const Study& study, bool declared_independent, const Cohort& reference) {
  const IntervalOptions& options = study.intervals;
  const bool stratified = options.sampling == Sampling::stratified && study.kind().has_strata;
  const char* const by_rows = stratified ? "stratified_by_target" : "iid_rows";
  return {.enabled = options.enabled,
          .confidence_level = options.level,
          .resamples = options.resamples,
          .seed = options.seed,
          .min_samples = options.min_samples,
          .include_slices = study.intervals.include_slices,
          .independent_cohorts_declared = declared_independent,
          .overlapping_sample_ids = share_ids(reference, study.current) || share_clusters(reference, study.current),
          .sampling = study.current.cluster_of.empty() ? by_rows : "independent_clusters"};
}

ChangeInterval interval_of(const Study& study, const DeltaUncertainty& design, bool of_slice, const Metric& metric,
                           const Statistic& before, const Statistic& after) {
  if (!design.enabled || (of_slice && !design.include_slices)) return {"disabled"};
  if (!design.independent_cohorts_declared) return {"independence_not_declared"};
  if (design.overlapping_sample_ids) return {"overlapping_cohorts_not_supported"};
  if (before.withheld == "skipped_min_samples" || after.withheld == "skipped_min_samples")
    return {"skipped_min_samples"};
  const Statistic degradation = improvement(metric, before, after);
  const Estimate estimate = study.estimate(degradation);
  if (!estimate.exists()) return {"undefined_point_estimate"};
  // The format has a fixed list of statuses.
  const std::string status =
      estimate.interval_status == kNoVariation ? "insufficient_valid_resamples" : estimate.interval_status;
  return {status, estimate.lower, estimate.upper, estimate.estimate, degradation.valid_replicates()};
}

double practical_threshold(const Study& study, const DriftOptions& options, const Metric& metric) {
  if (&metric == study.primary && options.degradation_threshold) return *options.degradation_threshold;
  const double* const given = options.practical_thresholds.find(metric.name);
  return given == nullptr ? 0 : *given;
}

Named<Change> changes(const Study& study, const DriftOptions& options, const DeltaUncertainty& design, bool of_slice,
                      const Measured& before, const Measured& after) {
  Named<Change> all;
  for (const Metric* metric : study.metrics) {
    if (!metric->comparable()) continue;
    const Statistic& then = before.at(metric->name);
    const Statistic& now = after.at(metric->name);
    Change& change = all.add(
        metric->name, change_between(*metric, then.point, now.point, practical_threshold(study, options, *metric)));
    change.interval = interval_of(study, design, of_slice, *metric, then, now);
  }
  return all;
}

SliceChange slice_shares(const DegradationSummary& summary, size_t n_reference, size_t n_current) {
  SliceChange slice{n_reference, n_current, share(n_reference, summary.n_reference),
                    share(n_current, summary.n_current)};
  slice.prevalence_change = slice.prevalence_current - slice.prevalence_reference;
  // The margin keeps rounding from making 0.4 - 0.3 exceed 0.1.
  slice.material_prevalence_change = std::abs(slice.prevalence_change) > summary.prevalence_threshold + 1e-14;
  return slice;
}

}  // namespace

Change change_between(const Metric& metric, double reference, double current, double threshold) {
  const double degradation = metric.goodness(reference) - metric.goodness(current) + 0.0;
  Change change{reference,
                current,
                current - reference,
                degradation,
                ratio(degradation, std::abs(reference)),
                threshold,
                ChangeStatus::within_threshold};
  if (degradation > threshold) change.status = ChangeStatus::degraded;
  if (degradation < -threshold) change.status = ChangeStatus::improved;
  if (std::isnan(degradation)) change.status = ChangeStatus::undefined;
  return change;
}

DegradationSummary summarise_degradation(const Study& study, const DriftOptions& options, const ScoredCohort& reference,
                                         const ModelMeasurements& before, const ModelMeasurements& after) {
  DegradationSummary summary{.metric = std::string(study.primary->name),
                             .n_reference = reference.size(),
                             .n_current = study.current.size(),
                             .prevalence_threshold = options.prevalence_threshold,
                             .uncertainty = describe_uncertainty(study, options.independent_cohorts, reference)};
  summary.overall = changes(study, options, summary.uncertainty, false, *before.overall, *after.overall);
  for (size_t i = 0; i < reference.groupings.size(); ++i) {
    const Grouping& old_groups = reference.groupings[i];
    const Grouping& new_groups = study.current.groupings[i];
    const std::vector<Rows> old_members = old_groups.members();
    const std::vector<Rows> new_members = new_groups.members();
    Named<SliceChange>& slices = summary.slices.add(new_groups.name);
    for (const auto& label : labels_of_both(old_groups, new_groups)) {
      const auto then = old_groups.find(label);
      const auto now = new_groups.find(label);
      SliceChange& slice = slices.add(
          label, slice_shares(summary, then ? old_members[*then].size() : 0, now ? new_members[*now].size() : 0));
      if (!then || !now) {
        slice.status = then ? "missing_slice" : "new_slice";
      } else if (before.by_group[i][*then] == nullptr || after.by_group[i][*now] == nullptr) {
        slice.status = "skipped_min_slice_size";
      } else {
        slice.status = kEvaluated;
        slice.metrics =
            changes(study, options, summary.uncertainty, true, *before.by_group[i][*then], *after.by_group[i][*now]);
      }
    }
  }
  summary.ranked_slices = rank_slices<RankedSlice>(summary);
  return summary;
}

}  // namespace wardcheck
