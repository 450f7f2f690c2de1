// Fits a few coefficients by Newton's method with step halving, and gives their errors.
#pragma once

#include <functional>
#include <span>

#include "base/types.h"

namespace wardcheck {

// A loss, such as minus a log likelihood, at one set of coefficients.
struct Surface {
  double loss = 0;
  Doubles score;        // minus its gradient
  Columns information;  // its curvature, of which only the lower triangle is read
};

struct Fit {
  bool converged = false;
  Doubles coefficients;
  Columns covariance;  // the inverse information
  double loss = kMissing;
};

Fit minimise(const std::function<Surface(std::span<const double>)>& surface_at, Doubles start);

// Wald's chi-square for the coefficients from `first` on all being 0.
double wald_chi_square(const Fit& fit, size_t first);

// How far each row pulls each coefficient, from each row's part of the score. Each has a column per coefficient.
Columns pulls_from(const Columns& scores, const Columns& covariance);

// The sandwich covariance for G clusters (Liang and Zeger, Biometrika 1986;73:13), times G / (G - 1). With no clusters,
// each row is its own.
Columns sandwich_covariance(const Columns& pulls, std::span<const uint32_t> cluster_of);

}  // namespace wardcheck
