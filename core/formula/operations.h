// What each operation does, to a run of rows at a time.
//
// A missing part makes the result missing, except in `is_missing` and the unused branch of `choose`. So does a division
// by 0 or the logarithm of 0: the infinity would come out of a later step as a risk of exactly 0 or 1.
#pragma once

#include "formula/program.h"

namespace wardcheck {

// Each of `parts` has as many values as `result`.
void operate(Op op, std::span<const double* const> parts, std::span<double> result);

}  // namespace wardcheck
