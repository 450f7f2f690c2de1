#include "release/summary.h"

#include "base/json.h"
#include "report/quality_gate.h"

namespace wardcheck {
namespace {

Json values_of(const Estimates& estimates, const Metrics& metrics) {
  Json values = Json::object();
  for (const Metric* metric : metrics) {
    const Estimate* const estimate = estimates.find(metric->name);
    if (estimate != nullptr && estimate->exists()) values[metric->name] = estimate->estimate;
  }
  return values;
}

Json intervals_of(const Report& report, const Estimates& estimates, const Metrics& metrics) {
  Json intervals = Json::object();
  for (const Metric* metric : metrics) {
    const Estimate* const one = estimates.find(metric->name);
    if (one == nullptr || !one->exists()) continue;
    intervals[metric->name] = {
        {"estimate", one->estimate}, {"lower", one->lower}, {"upper", one->upper}, {"status", one->interval_status}};
  }
  return {{"confidence_level", report.confidence_level}, {"metrics", intervals}};
}

void add_laplace_noise(Json& values, double scale, std::span<const double> uniforms) {
  if (uniforms.size() < values.size()) throw std::invalid_argument("too few random numbers for the noise");
  const double* uniform = uniforms.data();
  for (Json& value : values) {
    const double centred = *uniform++ - 0.5;
    value = value.get<double>() + std::copysign(scale * std::log1p(-2 * std::abs(centred)), centred);
  }
}

Named<Change> recomputed(const Named<Change>& local, const Metrics& metrics, bool with_intervals) {
  Named<Change> changes;
  for (const Metric* metric : metrics) {
    const Change* const own = local.find(metric->name);
    if (own == nullptr) continue;
    Change& change =
        changes.add(metric->name, change_between(*metric, own->reference, own->current, own->practical_threshold));
    if (with_intervals) change.interval = own->interval;
  }
  return changes;
}

Json public_diagnostics(const DegradationSummary& local, const ApprovedDiagnostics& approved,
                        const std::vector<ApprovedPartition>& partitions) {
  DegradationSummary summary{.metric = local.metric,
                             .n_reference = local.n_reference,
                             .n_current = local.n_current,
                             .prevalence_threshold = local.prevalence_threshold,
                             .overall = recomputed(local.overall, approved.metrics, true),
                             .uncertainty = local.uncertainty};
  summary.uncertainty.include_slices =
      local.uncertainty.include_slices && std::ranges::any_of(partitions, &ApprovedPartition::intervals);
  for (const ApprovedPartition& partition : partitions) {
    Named<SliceChange>& slices = summary.slices.add(partition.column);
    for (const auto& label : partition.labels) {
      const SliceChange& own = local.slices.at(partition.column).at(label);
      SliceChange& slice = slices.add(label, slice_shares(summary, own.n_reference, own.n_current));
      slice.status = own.status;
      slice.metrics = recomputed(own.metrics, partition.metrics, partition.intervals);
    }
  }
  summary.ranked_slices = rank_slices(summary);
  for (const auto& [feature, alias] : approved.features)
    summary.distributions.add(alias, local.distributions.at(feature));
  Json json = summary;
  for (Json& distribution : json["distributions"]) distribution.erase("min_observed_cell");
  return json;
}

// Other rules would show a subgroup's name or value, or a metric that is withheld.
Json public_gate(const QualityGate& gate, const ModelReport& model, const Approval& approval) {
  std::vector<GateRule> own = gate.rules;
  std::erase_if(own, [&](const GateRule& rule) { return rule.model != model.name; });
  Json rules = Json::array();
  for (const GateRule& rule : own) {
    const bool published =
        rule.rule.starts_with("metric.") && std::ranges::count(approval.metrics, rule.metric, &Metric::name) > 0;
    if (approval.perturbed || !(published || rule.rule == "min_samples")) continue;
    rules.push_back(
        {{"rule", rule.rule}, {"status", name_of(rule.status)}, {"value", rule.value}, {"bound", rule.bound}});
  }
  return {{"status", name_of(worst_status(own))}, {"rules", rules}};
}

}  // namespace

Json write_evaluation(const Report& report, const ModelReport& model, const Approval& approval, double noise_scale,
                      std::span<const double> uniforms) {
  const auto* const drift = model.parts.find<Drift>();
  Json json{{"task_type", report.kind->name},
            {"sample_counts", {{"n_samples", report.cohort.n}}},
            {"threshold", report.kind->gives_one_risk() ? model.thresholds.front() : std::nullopt},
            {"metrics", values_of(model.parts.at<Performance>().metrics, approval.metrics)},
            {"uncertainty", intervals_of(report, model.parts.at<Performance>().metrics,
                                         approval.perturbed ? Metrics{} : approval.metrics)},
            {"slices", Json::object()}};
  for (const ApprovedPartition& partition : approval.partitions) {
    for (const auto& label : partition.labels) {
      const Slice& slice = model.parts.at<Performance>().slices.at(partition.column).at(label);
      Json& cell = json["slices"][partition.column][label] = {{"n", slice.n},
                                                              {"metrics", values_of(slice.metrics, partition.metrics)}};
      if (partition.intervals) cell["uncertainty"] = intervals_of(report, slice.metrics, partition.metrics);
    }
  }
  if (approval.perturbed) add_laplace_noise(json["metrics"], noise_scale, uniforms);
  if (drift != nullptr && approval.perturbed)
    json["degradation_summary"] = {{"status", "withheld_metric_basis_mismatch"}};
  if (drift != nullptr && approval.diagnostics)
    json["degradation_summary"] =
        public_diagnostics(drift->degradation_summary, *approval.diagnostics, approval.partitions);
  if (report.quality_gate && approval.quality_gate)
    json["quality_gate"] = public_gate(*report.quality_gate, model, approval);
  return json;
}

}  // namespace wardcheck
