// All that an editor shows of a formula while it is being written.
#pragma once

#include "formula/formula.h"

namespace wardcheck {

struct ColumnName {
  std::string name;
  std::string written;  // as an expression has it
  WARDCHECK_FIELDS(ColumnName, name, written)
};

struct ReviewedInput {
  std::string name;
  std::vector<TextPlace> places;
  std::string column;  // empty if the cohort has none by this name
  Strings nearest;     // the likeliest columns, in that case
  Strings words;       // the column's values, unless it is a number
  Strings tested;      // other values that the formula tests it for
  // The 5th, 50th and 95th percentiles, by which a wrong unit shows. Empty unless it is a number.
  Doubles spread;
  size_t missing = 0;
  std::string problem;  // what a run would refuse
  Strings notes;
  WARDCHECK_FIELDS(ReviewedInput, name, places, column, nearest, words, tested, spread, missing, problem, notes)
};

struct FormulaReview {
  std::vector<Flaw> flaws;
  Strings unused;
  std::vector<ReviewedInput> inputs;
  std::vector<ExampleResult> examples;  // none while there is a flaw
  std::vector<ColumnName> columns;
  WARDCHECK_FIELDS(FormulaReview, flaws, unused, inputs, examples, columns)
};

// The cohort may be null.
FormulaReview review_formula(const FormulaText& text, const Table* cohort);

}  // namespace wardcheck
