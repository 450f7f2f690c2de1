#include "release/summary.h"

#include "analyses/follow_up/follow_up.h"

namespace wardcheck {
namespace {

Named<double> values_of(const Estimates& estimates, const Metrics& metrics) {
  Named<double> values;
  for (const Metric* metric : metrics) {
    const Estimate* const one = estimates.find(metric->name);
    if (one != nullptr && one->exists()) values.add(metric->name, one->estimate);
  }
  return values;
}

Metrics with_intervals(const Approval& approval, Metrics metrics) {
  std::erase_if(metrics, [&](const Metric* metric) {
    return approval.perturbed || includes(approval.without_intervals, metric);
  });
  return metrics;
}

PublicUncertainty intervals_of(const Report& report, const Estimates& estimates, const Metrics& metrics) {
  PublicUncertainty intervals{report.confidence_level};
  for (const auto& [name, value] : values_of(estimates, metrics)) {
    const Estimate& one = estimates.at(name);
    intervals.metrics.add(name, {value, one.lower, one.upper, one.interval_status});
  }
  return intervals;
}

Named<PublicChange> changes_of(const Named<Change>& local, const Metrics& metrics, const Metrics& bounded) {
  Named<PublicChange> changes;
  for (const Metric* metric : metrics) {
    const Change* const own = local.find(metric->name);
    if (own == nullptr) continue;
    PublicChange& change = changes.add(
        metric->name, {own->reference, own->current, own->raw_delta_current_minus_reference, own->degradation,
                       own->relative_degradation, own->practical_threshold, name_of(own->status)});
    const ChangeInterval& interval = own->interval;
    if (includes(bounded, metric))
      change.interval = {interval.status, interval.lower, interval.upper, interval.estimate, interval.valid_resamples};
  }
  return changes;
}

// The smallest cell of a categorical distribution is left out.
PublicDistribution distribution_of(const Distribution& own, const ApprovedFeature& approved) {
  return {name_of(own.type),
          own.status,
          own.n_reference,
          own.n_current,
          own.missing_reference,
          own.missing_current,
          own.mean_reference,
          own.mean_current,
          own.std_reference,
          own.std_current,
          own.standardized_mean_change,
          approved.with_ks_distance || !own.ks_distance ? own.ks_distance : Omittable<double>(kMissing),
          own.total_variation_distance};
}

PublicResampling resampling_of(const DeltaUncertainty& own, bool slices_have_intervals) {
  return {DeltaUncertainty::schema_version,
          DeltaUncertainty::method,
          own.enabled,
          own.confidence_level,
          own.resamples,
          own.seed,
          own.min_samples,
          own.include_slices && slices_have_intervals,
          own.independent_cohorts_declared,
          own.overlapping_sample_ids,
          own.sampling};
}

PublicDegradation degradation_of(const DegradationSummary& local, const ApprovedDiagnostics& approved,
                                 const Approval& approval) {
  const std::vector<ApprovedPartition>& partitions = approval.partitions;
  PublicDegradation summary{
      .schema_version = DegradationSummary::schema_version,
      .metric_basis = DegradationSummary::metric_basis,
      .metric = local.metric,
      .n_reference = local.n_reference,
      .n_current = local.n_current,
      .prevalence_threshold = local.prevalence_threshold,
      .limitations = DegradationSummary::limitations,
      .overall = changes_of(local.overall, approved.metrics, with_intervals(approval, approved.metrics)),
      .uncertainty = resampling_of(local.uncertainty, std::ranges::any_of(partitions, &ApprovedPartition::intervals))};
  for (const ApprovedPartition& partition : partitions) {
    Named<PublicSliceChange>& slices = summary.slices.add(partition.column);
    for (const auto& label : partition.labels) {
      const SliceChange& own = local.slices.at(partition.column).at(label);
      slices.add(label, {own.n_reference, own.n_current, own.prevalence_reference, own.prevalence_current,
                         own.prevalence_change, own.material_prevalence_change, own.status,
                         changes_of(own.metrics, partition.metrics,
                                    partition.intervals ? with_intervals(approval, partition.metrics) : Metrics{})});
    }
  }
  // The ranking is made again from what is public, since the local one may name a subgroup that is withheld.
  summary.ranked_slices = rank_slices<PublicRank>(summary);
  for (const auto& [name, feature] : approved.features)
    summary.distributions.add(feature.alias, distribution_of(local.distributions.at(name), feature));
  return summary;
}

// Only rules on the cohort's size and on released metrics are listed. Any other would show a subgroup's name or value,
// or a metric that is withheld.
PublicGate gate_of(const QualityGate& gate, const ModelReport& model, const Approval& approval) {
  std::vector<GateRule> own = gate.rules;
  std::erase_if(own, [&](const GateRule& rule) { return rule.model != model.name; });
  PublicGate result{name_of(worst_status(own))};
  for (const GateRule& rule : own) {
    const Metrics allowed = rule.rule.contains("_ci_") ? with_intervals(approval, approval.metrics) : approval.metrics;
    const bool published = rule.rule.starts_with("metric.") && find_metric(allowed, rule.metric) != nullptr;
    if (!approval.perturbed && (published || rule.rule == "min_samples"))
      result.rules.push_back({rule.rule, name_of(rule.status), rule.value, rule.bound});
  }
  return result;
}

SampleCounts count_samples(const CohortTable& cohort) {
  if (!cohort.timeline || cohort.timeline->unit != RowUnit::score) return {cohort.n};
  return {cohort.n, name_of(RowUnit::score)};
}

}  // namespace

PublicEvaluation public_evaluation(const Report& report, const ModelReport& model, const Approval& approval) {
  const auto& performance = model.parts.at<Performance>();
  PublicEvaluation evaluation{
      .task_type = report.task,
      .sample_counts = count_samples(report.cohort),
      .threshold = approval.threshold && report.kind->gives_one_risk() ? model.thresholds.front() : std::nullopt,
      .metrics = values_of(performance.metrics, approval.metrics),
      .uncertainty = intervals_of(report, performance.metrics, with_intervals(approval, approval.metrics)),
      .capacity = model.capacity};
  for (const ApprovedPartition& partition : approval.partitions) {
    Named<PublicSlice>& slices = evaluation.slices.add(partition.column);
    for (const auto& label : partition.labels) {
      const Slice& own = performance.slices.at(partition.column).at(label);
      PublicSlice& slice = slices.add(label, {own.n, values_of(own.metrics, partition.metrics)});
      if (partition.intervals)
        slice.uncertainty = intervals_of(report, own.metrics, with_intervals(approval, partition.metrics));
    }
  }
  if (const auto* drift = model.parts.find<Drift>()) {
    if (approval.perturbed) evaluation.degradation_summary.emplace(WithheldDegradation{});
    if (approval.diagnostics)
      evaluation.degradation_summary.emplace(
          degradation_of(drift->degradation_summary, *approval.diagnostics, approval));
  }
  if (const auto* part = report.parts.find<FollowUpPart>()) {
    const auto [length, unit] = part->follow_up.stated_horizon;
    evaluation.horizon =
        PublicHorizon{length, unit ? std::optional(name_of(*unit)) : std::nullopt, report.labels.size() > 2};
  }
  if (report.quality_gate && approval.quality_gate)
    evaluation.quality_gate = gate_of(*report.quality_gate, model, approval);
  return evaluation;
}

void add_laplace_noise(Named<double>& metrics, double scale, std::span<const double> uniforms) {
  const std::vector<Metric>& all = all_metrics();
  if (uniforms.size() < all.size()) throw std::invalid_argument("too few random numbers for the noise");
  for (auto& [name, value] : metrics) {
    const double centred = uniforms[std::ranges::find(all, name, &Metric::name) - all.begin()] - 0.5;
    value += std::copysign(scale * std::log1p(-2 * std::abs(centred)), centred);
  }
}

}  // namespace wardcheck
