// The metrics of a risk by a horizon.
#pragma once

#include "metrics/metric.h"

namespace wardcheck {

// Most are those of `with_known_outcomes`, with other words and a resampled interval.
std::vector<Metric> metrics_with_follow_up(const std::vector<Metric>& with_known_outcomes);

}  // namespace wardcheck
