#include "uncertainty/estimate.h"

#include <algorithm>
#include <cmath>

#include "metrics/describe.h"

namespace wardcheck {

namespace {

// Sums of the same numbers in another order differ by this much.
bool is_rounding(double spread, double value) { return spread <= 1e-12 * std::abs(value); }

// Without bounds, `method` is the reason that there are none.
MadeInterval interval_of(const Statistic& statistic, double level) {
  if (!statistic.formula_method.empty()) {
    const bool exists = std::isfinite(statistic.formula.lower) && std::isfinite(statistic.formula.upper);
    if (!exists) return {{}, "undefined_standard_error"};
    return {statistic.formula, statistic.formula_method};
  }
  const double error = standard_error(statistic);
  if (std::isnan(error))
    return {{}, statistic.replicates.empty() ? statistic.withheld : "insufficient_valid_resamples"};
  if (is_rounding(error, statistic.point)) return {{statistic.point, statistic.point}, statistic.method};
  if (const auto better = interval_for_few_events(statistic.point, error, statistic.support, level)) return *better;
  const Doubles low = sorted_observed(statistic.for_lower.empty() ? statistic.replicates : statistic.for_lower);
  const Doubles high = statistic.for_upper.empty() ? low : sorted_observed(statistic.for_upper);
  // The replicates of a biased statistic can all lie on one side of the estimate.
  return {{std::min(quantile(low, (1 - level) / 2), statistic.point),
           std::max(quantile(high, (1 + level) / 2), statistic.point)},
          statistic.method};
}

}  // namespace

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
  for (const Statistic* part : parts) derived.support.fewest = std::min(derived.support.fewest, part->support.fewest);
  derived.support.of_measurements =
      std::ranges::all_of(parts, [](const Statistic* part) { return part->support.of_measurements; });
  const auto unsampled = std::ranges::find_if(parts, [](const Statistic* part) { return part->replicates.empty(); });
  if (unsampled != parts.end()) derived.withheld = (*unsampled)->withheld;
  if (parts.empty() || unsampled != parts.end()) return derived;
  derived.method = parts.front()->method;
  for (size_t i = 0; i < parts.front()->replicates.size(); ++i) {
    derived.replicates.push_back(apply([i](const Statistic* part) { return part->replicates[i]; }));
  }
  return derived;
}

double standard_error(const Statistic& statistic) {
  constexpr size_t kFewestReplicates = 20;
  const Moments spread = moments(statistic.replicates);
  return spread.n >= kFewestReplicates && 5 * spread.n >= 4 * statistic.replicates.size() ? spread.sample_sd()
                                                                                          : kMissing;
}

Estimate to_estimate(const Statistic& statistic, double level) {
  if (statistic.status != kEvaluated) return no_estimate(statistic.status);
  MadeInterval made = interval_of(statistic, level);
  if (is_rounding(made.upper - made.lower, statistic.point) && !statistic.support.of_measurements)
    made =
        interval_without_variation(statistic.point, statistic.support, level).value_or(MadeInterval{{}, kNoVariation});
  if (!std::isfinite(made.lower) || !std::isfinite(made.upper)) {
    const bool has_reason = std::isnan(made.lower) && std::isnan(made.upper);
    return {.estimate = statistic.point,
            .status = std::string(kEvaluated),
            .interval_status = std::string(has_reason ? made.method : "undefined_standard_error")};
  }
  return {statistic.point,        made.lower, made.upper, std::string(made.method), std::string(kEvaluated),
          std::string(kEvaluated)};
}

}  // namespace wardcheck
