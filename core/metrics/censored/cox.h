// Cox's proportional hazards (JRSS B 1972;34:187), with Efron's treatment of ties (JASA 1977;72:557).
#pragma once

#include "metrics/calibration.h"
#include "metrics/censored/risk_sets.h"

namespace wardcheck {

// The first coefficient is the log of the baseline's cumulative hazard at the horizon, so that the fit gives
// log(-log(1 - risk)). It has pulls, but no variance in `covariance`. Every list is in order of time.
CalibrationFit fit_cox(const RiskSets& sets, const Columns& terms, const Doubles& weights, bool with_pulls);

}  // namespace wardcheck
