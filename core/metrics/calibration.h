// Calibration of risks p against outcomes y, on L = logit p. Risks of exactly 0 or 1 are first clipped to 1e-8.
//
// The intercept and slope are Cox's (Biometrika 1958;45:562), and the gaps are those of Austin and Steyerberg (Stat Med
// 2019;38:4051).
#pragma once

#include <string_view>

#include "metrics/logistic.h"

namespace wardcheck {

constexpr double kRiskForZero = 1e-8;

Doubles clipped_logits(std::span<const double> risks);

// Without a value, `status` is one_class, constant_prediction, separation or not_converged.
struct Coefficient {
  double value = kMissing;
  double standard_error = kMissing;
  std::string_view status = "not_run";
  Doubles pulls;  // each row's influence, if asked for
};

struct CalibrationData {
  std::span<const double> y;
  std::span<const double> logits;
  std::span<const double> weights;
  bool with_pulls = false;
};

// a in logit P(y) = a + L.
Coefficient calibration_intercept(const CalibrationData& data);

// b in logit P(y) = a + b L.
Coefficient calibration_slope(const CalibrationData& data);

// The new risk is logistic(intercept + slope L).
struct Recalibration {
  double intercept = 0;
  double slope = 1;

  [[nodiscard]] double operator()(double risk) const;
  [[nodiscard]] double old_risk_for(double risk) const { return expit((logit(risk) - intercept) / slope); }
};

// Of both coefficients, or of the intercept alone. The status is as a Coefficient's.
struct CalibrationFit : LogisticFit {
  std::string_view status;
  Columns pulls;  // by coefficient, if asked for
};
CalibrationFit fit_calibration(const CalibrationData& data, bool with_slope);

// Percentiles of |p - smooth curve at p|.
struct CalibrationGaps {
  double mean = kMissing;
  double median = kMissing;
  double ninetieth = kMissing;
  double largest = kMissing;
  std::string_view status = "not_run";
};

// A logistic fit on a restricted cubic spline of L, with knots at Harrell's quantiles: 5, or 3 under 100 events.
class SmoothCalibration {
 public:
  // With clusters, which are numbered from 0 without a gap, standard errors are sandwich errors.
  SmoothCalibration(std::span<const double> y, std::span<const double> risks,
                    std::span<const uint32_t> cluster_of = {});

  [[nodiscard]] std::string_view status() const { return status_; }
  // Of the risks that it was fitted to.
  [[nodiscard]] CalibrationGaps gaps(std::span<const double> risks) const;

  // The fitted logit at a risk, and its standard error. Only for a fit whose status is "evaluated".
  [[nodiscard]] std::pair<double, double> at(double risk) const;
  // How many of its terms can bend it, and Wald's chi-square for their all being 0. Likewise only if "evaluated".
  [[nodiscard]] size_t bending_terms() const { return fit_.coefficients.size() - kStraightTerms; }
  [[nodiscard]] double bend() const { return bending_terms() == 0 ? kMissing : wald_chi_square(fit_, kStraightTerms); }

 private:
  static constexpr size_t kStraightTerms = 2;

  [[nodiscard]] double term(size_t index, double x) const;

  Doubles knots_;
  LogisticFit fit_;
  Doubles fitted_;  // by row
  std::string_view status_;
};

}  // namespace wardcheck
