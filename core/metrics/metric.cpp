#include "metrics/metric.h"

#include <algorithm>

namespace wardcheck {

std::string_view Metric::reason_undefined(const Tally& tally) const {
  if (needs == needs::kIntercept) return tally.intercept.status;
  if (needs == needs::kSlope) return tally.slope.status;
  if (needs == needs::kSmooth) return tally.gaps.status;
  return tally.censored.ends_early ? kEndsEarly : if_undefined;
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

double Metric::target() const {
  if (better == Better::near_one || better == Better::ratio_near_one) return 1;
  return better == Better::near_zero ? 0 : kMissing;
}

bool Metric::comparable() const {
  return better != Better::neither && interval != IntervalKind::delong && interval != IntervalKind::none;
}

const Metric& metric_of(Measures family, std::string_view name) {
  for (const Metric& metric : all_metrics()) {
    if (metric.name == name && metric.family == family) return metric;
  }
  throw std::out_of_range("there is no metric " + std::string(name));
}

Metrics metrics_of(Measures family, std::initializer_list<std::string_view> names) {
  return collect(names, [family](std::string_view name) { return &metric_of(family, name); });
}

const Metric* find_metric(const Metrics& metrics, std::string_view name) {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? nullptr : *found;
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
