// Calibration with follow-up, on L = log(-log(1 - p)), after McLernon and colleagues (Ann Intern Med 2023;176:105) and
// van Geloven and colleagues (BMJ 2022;377:e069249).
#pragma once

#include "metrics/calibration.h"
#include "metrics/censored/risk_sets.h"

namespace wardcheck {

// log(-log(1 - risk by the horizon)) = a + b1 x1 + ..., for one or two terms that take the place of `data.scaled`. It
// is a Cox fit, or with competing events a least-squares fit to the pseudo-values, with sandwich errors.
CalibrationFit fit_follow_up(const CalibrationData& data, const Columns& terms);

// a + b L, where b is that fit's slope or else 1, and a makes O/E 1. It always has pulls, and sandwich errors.
CalibrationFit fit_censored_update(const CalibrationData& data, bool with_slope);

}  // namespace wardcheck
