#include "uncertainty/estimate.h"

#include <algorithm>
#include <cmath>

#include "metrics/describe.h"

namespace wardcheck {

Estimate no_estimate(std::string_view reason) { return {.status = std::string(reason)}; }

size_t Statistic::valid_replicates() const {
  return std::ranges::count_if(replicates, [](double value) { return !std::isnan(value); });
}

Statistic derive(const std::vector<const Statistic*>& parts,
                 const std::function<double(std::span<const double>)>& function, std::string_view if_undefined) {
  Doubles values(parts.size());
  const auto apply = [&](auto value_of) {
    std::ranges::transform(parts, values.begin(), value_of);
    const double result = function(values);
    // Adding 0 turns -0 into 0, which JSON would otherwise show with its sign.
    return std::isfinite(result) ? result + 0.0 : kMissing;
  };
  Statistic derived{.point = apply([](const Statistic* part) { return part->point; }), .status = kEvaluated};
  if (std::isnan(derived.point)) {
    const auto absent = std::ranges::find_if(parts, [](const Statistic* part) { return part->status != kEvaluated; });
    derived.status = absent == parts.end() ? if_undefined : (*absent)->status;
  }
  const auto unsampled = std::ranges::find_if(parts, [](const Statistic* part) { return part->replicates.empty(); });
  if (unsampled != parts.end()) derived.withheld = (*unsampled)->withheld;
  if (parts.empty() || unsampled != parts.end()) return derived;
  derived.method = parts.front()->method;
  for (size_t i = 0; i < parts.front()->replicates.size(); ++i) {
    derived.replicates.push_back(apply([i](const Statistic* part) { return part->replicates[i]; }));
  }
  return derived;
}

Estimate to_estimate(const Statistic& statistic, double level) {
  constexpr size_t kFewestReplicates = 20;
  if (statistic.status != kEvaluated) return no_estimate(statistic.status);
  Estimate result{.estimate = statistic.point, .status = std::string(kEvaluated)};
  Interval interval = statistic.formula;
  std::string_view why_none = "undefined_standard_error";
  if (statistic.formula_method.empty()) {
    const Doubles sorted = sorted_observed(statistic.replicates);
    if (sorted.size() >= kFewestReplicates && 5 * sorted.size() >= 4 * statistic.replicates.size()) {
      interval = {quantile(sorted, (1 - level) / 2), quantile(sorted, (1 + level) / 2)};
    }
    why_none = statistic.replicates.empty() ? statistic.withheld : "insufficient_valid_resamples";
  }
  if (!std::isfinite(interval.lower) || !std::isfinite(interval.upper)) {
    result.interval_status = why_none;
    return result;
  }
  result.lower = interval.lower;
  result.upper = interval.upper;
  result.method = statistic.formula_method.empty() ? statistic.method : statistic.formula_method;
  result.interval_status = kEvaluated;
  return result;
}

}  // namespace wardcheck
