// Calibration of risks p against outcomes y, on L = link(p). The rows' Estimator gives the link and makes the fits.
//
// The intercept and slope are Cox's (Biometrika 1958;45:562), and the gaps are those of Austin and Steyerberg (Stat Med
// 2019;38:4051).
#pragma once

#include <string_view>

#include "metrics/logistic.h"
#include "metrics/scored.h"

namespace wardcheck {

// Without a value, `status` is a reason such as one_class, constant_prediction, separation or not_converged.
struct Coefficient {
  double value = kMissing;
  double standard_error = kMissing;
  std::string_view status = "not_run";
  Doubles pulls;  // each row's influence, if asked for
};

struct CalibrationData {
  const Scored* scored;
  std::span<const double> scaled;  // the risks, on the scale of their link
  std::span<const double> weights;
  bool with_pulls = false;
};

// a in link(P(y)) = a + L.
Coefficient calibration_intercept(const CalibrationData& data);

// b in link(P(y)) = a + b L.
Coefficient calibration_slope(const CalibrationData& data);

// Of both coefficients, or of the intercept alone. The status is as a Coefficient's.
struct CalibrationFit : Fit {
  std::string_view status;
  Columns pulls;  // by coefficient, if asked for
};

// Rows with one risk are fitted as one, since a long log has far fewer distinct risks than rows.
struct RiskLevels {
  Doubles scaled;  // in order of risk
  Doubles sizes;
  Doubles rates;
  Rows of_row;
};

// There is a term for each coefficient, the intercept's among them.
Doubles fitted_risks(Link link, const Fit& fit, const Columns& terms);

// Percentiles of |p - smooth curve at p|.
struct CalibrationGaps {
  double mean = kMissing;
  double median = kMissing;
  double ninetieth = kMissing;
  double largest = kMissing;
  std::string_view status = "not_run";
};

// A fit on a restricted cubic spline of L, with 3 or 5 knots at Harrell's quantiles.
class SmoothCalibration {
 public:
  // With clusters, which are numbered from 0 without a gap, standard errors are sandwich errors.
  explicit SmoothCalibration(const Scored& scored, std::span<const uint32_t> cluster_of = {});

  [[nodiscard]] std::string_view status() const { return status_; }
  // Of the risks that it was fitted to.
  [[nodiscard]] CalibrationGaps gaps(std::span<const double> risks) const;

  // The fitted value at a risk on the scale of the link, and its standard error. Only for a fit whose status is
  // "evaluated".
  [[nodiscard]] std::pair<double, double> at(double risk) const;
  // How many of its terms can bend it, and Wald's chi-square for their all being 0. Likewise only if "evaluated".
  [[nodiscard]] size_t bending_terms() const { return fit_.coefficients.size() - kStraightTerms; }
  [[nodiscard]] double bend() const { return bending_terms() == 0 ? kMissing : wald_chi_square(fit_, kStraightTerms); }

 private:
  static constexpr size_t kStraightTerms = 2;

  [[nodiscard]] double term(size_t index, double x) const;
  [[nodiscard]] Columns terms_at(const Doubles& scaled) const;

  Link link_;

  Doubles knots_;
  Fit fit_;
  Doubles fitted_;  // for each distinct risk
  Rows level_of_;
  std::string_view status_;
};

}  // namespace wardcheck
