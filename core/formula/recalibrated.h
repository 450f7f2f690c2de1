// An updated model, written as a formula.
#pragma once

#include "formula/formula.h"
#include "metrics/calibration.h"

namespace wardcheck {

// The formula with its risks recalibrated. Its examples then state the new risks. One that gives the chance of
// survival goes on doing so.
FormulaText recalibrated(FormulaText old, const Recalibration& update, bool gives_survival);
// The same for a column of scores, which are divided by `scale`.
FormulaText recalibrated(const std::string& column, double scale, const Recalibration& update, bool gives_survival);

}  // namespace wardcheck
