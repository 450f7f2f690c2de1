#include "analyses/conclusions.h"

namespace wardcheck {

Statistic improvement(const Metric& metric, const Statistic& first, const Statistic& second) {
  return derive({&first, &second},
                [&](auto values) { return metric.goodness(values[0]) - metric.goodness(values[1]); });
}

Verdict verdict_on(const Estimate& gain, double margin) {
  if (gain.lower > margin) return Verdict::better;
  return gain.upper < -margin ? Verdict::worse : Verdict::inconclusive;
}

Tone tone_of(Verdict verdict) { return code_for(verdict, Tone::good, Tone::bad, Tone::unsure); }

}  // namespace wardcheck
