#include "release/approval.h"

namespace wardcheck {
namespace {

Metrics measured_metrics(const Report& report, const ModelReport& model) {
  Metrics metrics;
  for (const auto& [name, estimate] : model.parts.at<Performance>().metrics)
    metrics.push_back(find_metric(report.kind->metrics().all, name));
  return metrics;
}

auto discloses(Discloses what) {
  return [what](const Metric* metric) { return metric->discloses == what; };
}

bool gives_back_decisions(const Metric* metric) {
  return metric->discloses == Discloses::confusion_counts || metric->discloses == Discloses::errors;
}

class Approver {
 public:
  Approver(const ReleasePolicy& policy, Approval& approval) : policy_(&policy), approval_(&approval) {}

  void withhold(std::string what, std::string why) { approval_->withheld.push_back({std::move(what), std::move(why)}); }

  // Leaves out each metric from which a small count in one of `groups` could be worked back.
  Metrics safe_metrics(Metrics metrics, const std::vector<const GroupCounts*>& groups, std::string_view where) {
    const auto drop = [&](Count count, auto reveals, std::string_view what, std::string_view cell) {
      if (any_small(groups, count) && std::erase_if(metrics, reveals) > 0)
        withhold(concat(what, where), concat(cell, " ", too_few()));
    };
    drop(
        Count::score_by_outcome, [](const Metric*) { return true; }, "Every metric",
        "The scores take ten or fewer values, and one pairing of score and outcome");
    drop(Count::confusion, gives_back_decisions, "Metrics that depend on the threshold, Brier scores and log loss",
         "A count of true or false positives or negatives");
    constexpr std::string_view kSharp =
        "The risks lie near 0 and 1, and a count of the patients on the right or the wrong side";
    drop(Count::rounded_risk, discloses(Discloses::errors), "Brier scores and log loss", kSharp);
    // The variance of O/E is a sum of squared errors too.
    if (const Metric* oe = find_metric(metrics, "oe_ratio");
        oe != nullptr && any_small(groups, Count::rounded_risk) && !includes(approval_->without_intervals, oe)) {
      approval_->without_intervals.push_back(oe);
      withhold("The intervals of O/E", concat(kSharp, " ", too_few()));
    }
    drop(Count::outcome_value, discloses(Discloses::outcome_moments), "Metrics that use the outcome's mean or spread",
         "The outcome takes ten or fewer values, and one");
    return metrics;
  }

  void approve_partition(const std::string& column, const Strings& labels,
                         const std::vector<const CohortCounts*>& cohorts, const Metrics& metrics) {
    const std::string what = concat("Subgroups by ", column);
    std::vector<const GroupCounts*> cells;
    std::vector<const GroupCounts*> remainders;
    for (const CohortCounts* cohort : cohorts) {
      const Named<GroupCounts>* const slices = cohort->slices.find(column);
      if (slices == nullptr) return withhold(what, "The study has no such subgroups.");
      // If the whole cohort has a small confusion count, its threshold metrics are withheld, so no subgroup can be
      // subtracted from them.
      if (!any_small({&cohort->whole}, Count::confusion)) remainders.push_back(&cohort->remainders.at(column));
      for (const auto& label : labels) cells.push_back(slices->find(label));
      if (slices->size() != labels.size() || std::ranges::count(cells, nullptr) > 0)
        return withhold(what, "A cohort's labels are not exactly the approved list.");
    }
    if (std::ranges::any_of(cells, [&](const GroupCounts* cell) { return cell->size < policy_->min_cell_size; }))
      return withhold(what, "A subgroup " + too_few());
    if (any_small(cells, Count::outcome_class))
      return withhold(what, "An outcome class within a subgroup " + too_few());
    if (any_small(remainders, Count::confusion) && std::ranges::any_of(metrics, gives_back_decisions))
      return withhold(what, "Subtracting some subgroups from the whole would leave a count that " + too_few());
    approval_->partitions.push_back(
        {column, labels, safe_metrics(metrics, cells, concat(", by ", column)), policy_->include_slice_inference});
    if (!policy_->include_slice_inference)
      withhold(concat("Intervals by ", column), "The policy does not include them.");
  }

  Named<ApprovedFeature> safe_features(const CohortCounts& reference, const CohortCounts& current) {
    Named<ApprovedFeature> approved;
    for (const auto& [name, now] : current.features) {
      const std::string* const alias = policy_->public_shift_features.find(name);
      const FeatureCounts& then = reference.features.at(name);
      const std::string what = concat("The distribution of ", name);
      if (alias == nullptr) {
        withhold(what, "The policy does not approve it.");
      } else if (std::min(then.observed, now.observed) < policy_->min_samples) {
        withhold(what, concat("A cohort has fewer than ", policy_->min_samples, " observed values."));
      } else if (std::min(then.smallest_cell, now.smallest_cell) < policy_->min_cell_size) {
        withhold(what, "A category, a value, the values other than the commonest, or the count of missing values " +
                           too_few());
      } else {
        const bool with_ks = std::min(then.smallest_behind_ks, now.smallest_behind_ks) >= policy_->min_cell_size;
        if (!with_ks) withhold(concat("The KS distance of ", name), "A count from which it is made " + too_few());
        approved.add(name, {*alias, with_ks});
      }
    }
    return approved;
  }

 private:
  [[nodiscard]] std::string too_few() const { return concat("has fewer than ", policy_->min_cell_size, " patients."); }

  [[nodiscard]] bool any_small(const std::vector<const GroupCounts*>& groups, Count count) const {
    return std::ranges::any_of(
        groups, [&](const GroupCounts* group) { return group->smallest(count) < policy_->min_cell_size; });
  }

  const ReleasePolicy* policy_;
  Approval* approval_;
};

std::string why_no_diagnostics(const DegradationSummary& summary, const ReleasePolicy& policy, bool perturbed) {
  if (!policy.include_degradation) return "The policy does not include it.";
  if (perturbed) return "It uses clean metrics, which would undo the noise.";
  if (summary.uncertainty.ids_nearly_match)
    return "The cohorts have IDs that nearly match, so they may share patients.";
  return summary.uncertainty.overlapping_sample_ids
             ? "The cohorts share patients, so their difference can be one patient."
             : "";
}

}  // namespace

Approval approve(const Report& report, const ModelReport& model, const Census& census, const ReleasePolicy& policy,
                 bool perturbed) {
  Approval approval{.perturbed = perturbed, .quality_gate = policy.include_quality_gate};
  Approver approver(policy, approval);
  Metrics metrics = measured_metrics(report, model);
  std::erase_if(metrics, std::not_fn(&Metric::may_be_released));
  if (model.capacity) {
    approval.threshold = false;
    std::erase(metrics, find_metric(metrics, "net_benefit"));
    approver.withhold("The threshold, and net benefit, from which it follows",
                      "A capacity chose it, so it is close to one patient's score.");
  }
  approval.metrics = approver.safe_metrics(metrics, {&census.current.whole}, "");

  std::vector cohorts{&census.current};
  if (const auto* drift = model.parts.find<Drift>(); drift != nullptr && census.reference) {
    if (const std::string why = why_no_diagnostics(drift->degradation_summary, policy, approval.perturbed);
        !why.empty()) {
      approver.withhold("The change since the reference", why);
    } else {
      cohorts.push_back(&*census.reference);
      approval.diagnostics = {
          approver.safe_metrics(approval.metrics, {&census.reference->whole}, ", for the reference"),
          approver.safe_features(*census.reference, census.current)};
    }
  }
  if (approval.perturbed)
    approver.withhold("Intervals, subgroups and the gate's values",
                      "They use clean metrics, which would undo the noise.");
  for (const auto& [column, labels] : approval.perturbed ? Named<Strings>{} : policy.slices)
    approver.approve_partition(column, labels, cohorts, approval.metrics);
  for (const auto& [column, slices] : model.parts.at<Performance>().slices) {
    if (policy.slices.find(column) == nullptr)
      approver.withhold(concat("Subgroups by ", column), "The policy does not approve them.");
  }
  if (report.quality_gate && !policy.include_quality_gate)
    approver.withhold("The quality gate", "The policy does not include it.");
  return approval;
}

Approval approve_everything(const Report& report, const ModelReport& model) {
  Approval approval{measured_metrics(report, model)};
  for (const auto& [column, slices] : model.parts.at<Performance>().slices) {
    ApprovedPartition& partition =
        approval.partitions.emplace_back(ApprovedPartition{column, {}, approval.metrics, true});
    for (const auto& [label, slice] : slices) partition.labels.push_back(label);
  }
  return approval;
}

}  // namespace wardcheck
