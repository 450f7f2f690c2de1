// Calibration by logistic regression.
#pragma once

#include "metrics/calibration.h"

namespace wardcheck {

CalibrationFit fit_logistic_line(const CalibrationData& data, bool with_slope);

CalibrationFit fit_logistic_curve(const Doubles& y, const RiskLevels& levels, const Columns& terms,
                                  std::span<const uint32_t> cluster_of);

}  // namespace wardcheck
