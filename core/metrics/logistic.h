// Unpenalised logistic regression: logit P(y = 1) = offset + b0 + b1 x1 + ....
#pragma once

#include <cmath>
#include <span>

#include "metrics/link.h"
#include "metrics/newton.h"

namespace wardcheck {

// An empty offset is 0 and empty weights are 1.
struct LogisticProblem {
  std::span<const double> y;
  std::vector<std::span<const double>> predictors;
  std::span<const double> offset;
  std::span<const double> weights;
  Doubles start;
};

Fit fit_logistic(const LogisticProblem& problem);

// How far each row pulls each coefficient: one column per coefficient, summing to 0.
Columns influences(const LogisticProblem& problem, const Fit& fit);

}  // namespace wardcheck
