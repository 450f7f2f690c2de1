// The ratio of two groups' shares, or of their O/E.
#pragma once

#include "uncertainty/estimate.h"

namespace wardcheck {

// With many counts behind both, it has the percentile interval of the resamples. With few, the resamples vary too
// little or not at all: five events that are all flagged are all flagged in every one. The interval is then recovered
// from the two groups' own intervals (MOVER-R: Donner and Zou, Stat Methods Med Res 2012;21:347).
Estimate ratio_between(const Statistic& group, const Statistic& reference, double level);

}  // namespace wardcheck
