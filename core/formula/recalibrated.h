// An updated model, written as a formula.
#pragma once

#include "formula/formula.h"
#include "metrics/calibration.h"

namespace wardcheck {

// The formula with its risks recalibrated. Its examples then state the new risks.
FormulaText recalibrated(FormulaText old, const Recalibration& update);
// The same for a column of scores, which are divided by `scale`.
FormulaText recalibrated(const std::string& column, double scale, const Recalibration& update);

}  // namespace wardcheck
