// How far each row pulls a metric that is no mean of its rows: the change from giving that row one more unit of weight
// (Hampel, JASA 1974;69:383). The pulls sum to 0, and their squares to the metric's variance.
#pragma once

#include "metrics/metric.h"

namespace wardcheck {

struct Pulled {
  double value = kMissing;
  Doubles pulls;  // empty if there is no value
};

// For any metric that can be a study's primary one, except a plain AUROC and a loss, which have terms of their own.
Pulled measure_with_pulls(const Metric& metric, const Scored& scored);

}  // namespace wardcheck
