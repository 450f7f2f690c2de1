// Turns a pasted table of terms and coefficients into a formula, for the user to check.
#pragma once

#include "formula/formula.h"

namespace wardcheck {

struct PastedFormula {
  FormulaText formula;
  Strings notes;  // what was assumed, and each line that was left out
  WARDCHECK_FIELDS(PastedFormula, formula, notes)
};

// It takes R's summary() and broom::tidy(), statsmodels' summary(), and columns from a spreadsheet or a paper. The
// cohort, which may be null, tells where a term such as sexMale divides. Refuses text with no coefficient in it.
PastedFormula formula_from_coefficients(std::string_view pasted, const Table* cohort);

}  // namespace wardcheck
