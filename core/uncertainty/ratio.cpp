#include "uncertainty/ratio.h"

#include <cmath>

namespace wardcheck {
namespace {

bool rests_on_few(const Statistic& statistic) {
  constexpr double kManyCounts = 50;
  const Support& support = statistic.support;
  const bool is_share = support.metric != nullptr && support.metric->is_share;
  return support.fewest < kManyCounts ||
         (is_share && std::min(statistic.point, 1 - statistic.point) * support.denominator < kManyCounts);
}

// The r at which top - r bottom has a limit of 0, written so that nothing is divided by a difference.
double lowest_ratio(const Estimate& top, const Estimate& bottom) {
  const double of_top = top.lower * ((2 * top.estimate) - top.lower);
  const double of_bottom = bottom.upper * ((2 * bottom.estimate) - bottom.upper);
  const double product = top.estimate * bottom.estimate;
  return of_top > 0 ? of_top / (product + std::sqrt((product * product) - (of_top * of_bottom))) : 0;
}

}  // namespace

Estimate ratio_between(const Statistic& group, const Statistic& reference, double level) {
  const Statistic resampled =
      derive({&group, &reference}, [](auto both) { return both[0] / both[1]; }, "zero_in_reference");
  Estimate ratio = to_estimate(resampled, level);
  if (!ratio.exists() || resampled.replicates.empty() || !(rests_on_few(group) || rests_on_few(reference)))
    return ratio;
  const Estimate top = to_estimate(group, level);
  const Estimate bottom = to_estimate(reference, level);
  const bool is_bounded = top.has_interval() && bottom.has_interval() && bottom.lower > 0;
  if (!is_bounded) return {.estimate = ratio.estimate, .status = ratio.status, .interval_status = "too_few_counts"};
  return {ratio.estimate, lowest_ratio(top, bottom), 1 / lowest_ratio(bottom, top), "mover", ratio.status,
          ratio.status};
}

}  // namespace wardcheck
