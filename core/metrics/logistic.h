// Unpenalised logistic regression: logit P(y = 1) = offset + b0 + b1 x1 + ..., by Newton's method with step halving.
#pragma once

#include <cmath>
#include <span>

#include "base/types.h"

namespace wardcheck {

inline double expit(double x) { return 1 / (1 + std::exp(-x)); }
inline double logit(double p) { return std::log(p / (1 - p)); }

// An empty offset is 0 and empty weights are 1.
struct LogisticProblem {
  std::span<const double> y;
  std::vector<std::span<const double>> predictors;
  std::span<const double> offset;
  std::span<const double> weights;
  Doubles start;
};

struct LogisticFit {
  bool converged = false;
  Doubles coefficients;
  Columns covariance;      // the inverse information
  double loss = kMissing;  // minus the log likelihood
};

LogisticFit fit_logistic(const LogisticProblem& problem);

// Wald's chi-square for the coefficients from `first` on all being 0.
double wald_chi_square(const LogisticFit& fit, size_t first);

// How far each row pulls each coefficient: one column per coefficient, summing to 0.
Columns influences(const LogisticProblem& problem, const LogisticFit& fit);

// The sandwich covariance for G clusters (Liang and Zeger, Biometrika 1986;73:13), times G / (G - 1), from
// `influences`.
Columns sandwich_covariance(const Columns& pulls, std::span<const uint32_t> cluster_of);

}  // namespace wardcheck
