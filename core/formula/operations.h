// What each operation does, to a run of rows at a time.
//
// A missing part makes the result missing, except in `is_missing` and the unused branch of `choose`. So does a division
// by 0 or the logarithm of 0: the infinity would come out of a later step as a risk of exactly 0 or 1.
#pragma once

#include "formula/program.h"

namespace wardcheck {

// Each of `parts` has as many values as `result`.
void operate(Op op, std::span<const double* const> parts, std::span<double> result);

// Most of a formula is a long sum of terms times their coefficients. Memory gives several columns at once far sooner
// than it gives them in turn, though 24 at once took twice as long as 12.
constexpr size_t kMultiplesAtOnce = 12;

// The first part, plus each of the others times its factor, added in that order.
void add_multiples(std::span<const double* const> parts, std::span<const double> factors, std::span<double> result);

}  // namespace wardcheck
