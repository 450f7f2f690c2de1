#include "metrics/metric.h"

#include <algorithm>

namespace wardcheck {

std::string_view Metric::reason_undefined(const Tally& tally) const {
  if (needs == needs::kIntercept) return tally.intercept.status;
  if (needs == needs::kSlope) return tally.slope.status;
  return needs == needs::kSmooth ? tally.gaps.status : if_undefined;
}

double Metric::goodness(double estimate) const {
  switch (better) {
    case Better::lower:
      return -estimate;
    case Better::near_zero:
      return -std::abs(estimate);
    case Better::near_one:
      return -std::abs(estimate - 1);
    case Better::ratio_near_one:
      return estimate > 0 ? -std::abs(std::log(estimate)) : kMissing;
    default:
      return estimate;
  }
}

bool Metric::comparable() const {
  return better != Better::neither && interval != IntervalKind::delong && interval != IntervalKind::none;
}

Metrics metrics_of(Task task) {
  Metrics found;
  for (const Metric& metric : all_metrics()) {
    if (std::ranges::count(metric.tasks, task) > 0) found.push_back(&metric);
  }
  return found;
}

const Metric* find_metric(Task task, std::string_view name) {
  for (const Metric* metric : metrics_of(task)) {
    if (metric->name == name) return metric;
  }
  return nullptr;
}

unsigned needs_of(const Metrics& metrics) {
  unsigned parts = 0;
  for (const Metric* metric : metrics) parts |= metric->needs;
  return parts;
}

double net_benefit(const Confusion& counts, double threshold) {
  if (!(threshold > 0 && threshold < 1)) return kMissing;
  return ratio(counts.tp - (counts.fp * threshold / (1 - threshold)), counts.total());
}

double measure_once(const Metric& metric, const Scored& scored, std::span<const double> weights) {
  if (scored.size() == 0 || (metric.needs_probability && !scored.probabilities)) return kMissing;
  const Tallier tallier(scored, metric.needs);
  return metric.value(weights.empty() ? tallier.unweighted() : tallier.weighted(weights));
}

}  // namespace wardcheck
