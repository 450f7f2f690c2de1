#include "analyses/update/closed_test.h"

#include "metrics/estimator.h"
#include "uncertainty/formulas.h"

namespace wardcheck {
namespace {

// Minus the log likelihood of the risks as they are.
double loss_as_given(std::span<const double> truth, std::span<const double> logits) {
  double loss = 0;
  for (size_t row = 0; row < truth.size(); ++row)
    loss += std::max(logits[row], 0.0) + std::log1p(std::exp(-std::abs(logits[row]))) - (truth[row] * logits[row]);
  return loss;
}

double p_of(double chi_square, size_t degrees) {
  return std::isnan(chi_square) ? kMissing : chi_square_p(std::max(chi_square, 0.0), degrees);
}

// A sandwich from G clusters is itself uncertain, so q coefficients are judged by Hotelling's F(q, G - q) and not by
// chi-square. With 20 clusters, chi-square would change nearly a tenth of calibrated models.
void test_among_clusters(UpdateFits& fits, double of_both, double of_slope, size_t clusters) {
  if (clusters < 3 || std::isnan(of_both + of_slope)) return;
  const auto degrees = static_cast<double>(clusters - 1);
  fits.p_against_none = std::pow(1 + (std::max(of_both, 0.0) / degrees), (1 - degrees) / 2);
  fits.p_against_intercept = student_two_sided_p(std::sqrt(std::max(of_slope, 0.0)), clusters - 1);
}

}  // namespace

std::string_view status_of(const CalibrationFit& fit) {
  return fit.status == kEvaluated && fit.coefficients.size() > 1 && fit.coefficients[1] <= 0 ? kSlopeNotPositive
                                                                                             : fit.status;
}

Recalibration recalibration_of(const CalibrationFit& fit, Link link) {
  if (status_of(fit) != kEvaluated) return {.link = link};
  return {fit.coefficients[0], fit.coefficients.size() > 1 ? fit.coefficients[1] : 1, link};
}

UpdateMethod UpdateFits::closed_test() const {
  if (!(p_against_none < kClosedTestLevel)) return UpdateMethod::none;
  return p_against_intercept < kClosedTestLevel ? UpdateMethod::logistic : UpdateMethod::intercept;
}

UpdateFits fit_updates(const Scored& scored, std::span<const uint32_t> cluster_of) {
  const Doubles& truth = scored.truth.front();
  const Estimator& estimator = scored.estimator();
  const Doubles scaled = on_scale(estimator.link, scored.scores.front());
  const bool by_wald = !cluster_of.empty() || !estimator.has_likelihood;
  const CalibrationData data{&scored, scaled, {}, by_wald};
  UpdateFits fits{estimator.fit_line(data, false), estimator.fit_line(data, true)};
  for (CalibrationFit* fit : {&fits.intercept, &fits.logistic}) {
    if (!fit->pulls.empty()) fit->covariance = sandwich_covariance(std::exchange(fit->pulls, {}), cluster_of);
  }
  if (fits.logistic.status != kEvaluated) return fits;
  Fit from_diagonal{true, fits.logistic.coefficients, fits.logistic.covariance};
  from_diagonal.coefficients[1] -= 1;
  const double of_both =
      by_wald ? wald_chi_square(from_diagonal, 0) : 2 * (loss_as_given(truth, scaled) - fits.logistic.loss);
  const double of_slope = by_wald ? wald_chi_square(from_diagonal, 1) : 2 * (fits.intercept.loss - fits.logistic.loss);
  if (cluster_of.empty()) {
    fits.p_against_none = p_of(of_both, 2);
    fits.p_against_intercept = p_of(of_slope, 1);
  } else {
    test_among_clusters(fits, of_both, of_slope, count_numbers({cluster_of.begin(), cluster_of.end()}));
  }
  return fits;
}

}  // namespace wardcheck
