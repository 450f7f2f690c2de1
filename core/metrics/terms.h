// A mean as its rows' terms, so that it can be had for any set of rows by adding.
#pragma once

#include "metrics/metric.h"

namespace wardcheck {

// The mean of some rows is the sum of their amounts over the sum of their weights.
struct Terms {
  Doubles amounts;
  Doubles weights;
};

// For a metric that `averages`. If that is squares, the mean is the metric's square. `losses` are as a Tally has them.
Terms terms_of(const Metric& metric, const Scored& scored, std::span<const double> losses);

// A missing value has no weight.
Terms terms_of(Doubles values);

}  // namespace wardcheck
