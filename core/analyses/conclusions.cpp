#include "analyses/conclusions.h"

namespace wardcheck {

Statistic improvement(const Metric& metric, const Statistic& first, const Statistic& second) {
  Statistic gain =
      derive({&first, &second}, [&](auto values) { return metric.goodness(values[0]) - metric.goodness(values[1]); });
  const double target = metric.target();
  if (std::isnan(target)) return gain;
  // A distance folds at its target, so the replicates of one that is near 0 all overstate it. Each end of the interval
  // therefore unfolds the distance that would otherwise pull it in.
  const auto unfolded = [&](double value, double point) {
    return metric.goodness(value) *
           ((value - target) * (point - target) < 0 || (point == target && value < target) ? -1 : 1);
  };
  gain.for_lower = derive({&first, &second}, [&](auto values) {
                     return metric.goodness(values[0]) - unfolded(values[1], second.point);
                   }).replicates;
  gain.for_upper = derive({&first, &second}, [&](auto values) {
                     return unfolded(values[0], first.point) - metric.goodness(values[1]);
                   }).replicates;
  return gain;
}

Verdict verdict_on(const Estimate& gain, double margin) {
  if (gain.lower > margin) return Verdict::better;
  return gain.upper < -margin ? Verdict::worse : Verdict::inconclusive;
}

Tone tone_of(Verdict verdict) { return code_for(verdict, Tone::good, Tone::bad, Tone::unsure); }

}  // namespace wardcheck
