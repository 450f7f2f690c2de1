// From the loosest to the tightest: or; and; not; comparisons, which chain; + and -; * and /; a sign; ^, from the
// right.
#pragma once

#include "formula/program.h"

namespace wardcheck {

// Adds an expression to the program, and gives its node. Throws FormulaError, which calls the expression `key`.
uint32_t parse_expression(Program& program, const std::string& key, const std::string& text);

}  // namespace wardcheck
