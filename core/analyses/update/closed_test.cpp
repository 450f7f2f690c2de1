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

// For one coefficient or two. A sandwich from G clusters is itself uncertain, so q coefficients are then judged by
// Hotelling's F(q, G - q). With 20 clusters, chi-square would change nearly a tenth of calibrated models.
double p_of(double chi_square, size_t tested, size_t clusters) {
  if (std::isnan(chi_square) || clusters == 1 || clusters == 2) return kMissing;
  const double statistic = std::max(chi_square, 0.0);
  if (clusters == 0) return chi_square_p(statistic, tested);
  if (tested == 1) return student_two_sided_p(std::sqrt(statistic), clusters - 1);
  const auto degrees = static_cast<double>(clusters - 1);
  return std::pow(1 + (statistic / degrees), (1 - degrees) / 2);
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
  const size_t clusters = count_numbers(cluster_of);
  fits.p_against_none = p_of(of_both, 2, clusters);
  fits.p_against_intercept = p_of(of_slope, 1, clusters);
  return fits;
}

}  // namespace wardcheck
