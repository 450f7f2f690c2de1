#include "metrics/calibration.h"

#include <algorithm>
#include <numeric>

#include "metrics/describe.h"
#include "metrics/estimator.h"
#include "metrics/spline.h"

namespace wardcheck {
namespace {

Coefficient last_coefficient(CalibrationFit fit) {
  if (fit.status != kEvaluated) return {.status = fit.status};
  return {fit.coefficients.back(), std::sqrt(fit.covariance.back().back()), kEvaluated,
          fit.pulls.empty() ? Doubles{} : std::move(fit.pulls.back())};
}

RiskLevels levels_of(const Scored& scored) {
  auto [risks, of_row] = distinct_of(scored.scores.front());
  RiskLevels levels{on_scale(scored.estimator().link, risks), Doubles(risks.size()), Doubles(risks.size()),
                    std::move(of_row)};
  for (size_t row = 0; row < scored.size(); ++row) {
    ++levels.sizes[levels.of_row[row]];
    levels.rates[levels.of_row[row]] += scored.truth.front()[row];
  }
  std::ranges::transform(levels.rates, levels.sizes, levels.rates.begin(), std::divides{});
  return levels;
}

Doubles knots_for(const RiskLevels& levels, bool many_events) {
  // A risk of 0 is moved in past any that lie nearer, so the levels may be a little out of order.
  const Rows order = ascending_order(levels.scaled);
  Doubles ends = gather(levels.sizes, order);
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
  const auto at = [&](double position) {
    return levels.scaled[order[std::ranges::upper_bound(ends, position) - ends.begin()]];
  };
  Doubles knots = collect(many_events ? Doubles{0.05, 0.275, 0.5, 0.725, 0.95} : Doubles{0.1, 0.5, 0.9}, [&](double q) {
    const double position = q * (ends.back() - 1);
    return quantile(Doubles{at(std::floor(position)), at(std::ceil(position))}, position - std::floor(position));
  });
  // Where many risks are tied, knots coincide or outnumber the distinct risks, so some are dropped.
  knots.erase(std::ranges::unique(knots).begin(), knots.end());
  knots.resize(std::min(knots.size(), order.size()));
  return knots;
}

}  // namespace

Doubles fitted_risks(Link link, const Fit& fit, const Columns& terms) {
  return collect(all_rows(terms.front().size()), [&](uint32_t row) {
    double fitted = 0;
    for (size_t i = 0; i < terms.size(); ++i) fitted += fit.coefficients[i] * terms[i][row];
    return risk_at(link, fitted);
  });
}

Coefficient calibration_intercept(const CalibrationData& data) {
  return last_coefficient(data.scored->estimator().fit_line(data, false));
}

Coefficient calibration_slope(const CalibrationData& data) {
  return last_coefficient(data.scored->estimator().fit_slope(data));
}

double SmoothCalibration::term(size_t index, double x) const {
  if (index < kStraightTerms) return index == 0 ? 1 : x;
  return SplineTerm(index - kStraightTerms, knots_)(x);
}

Columns SmoothCalibration::terms_at(const Doubles& scaled) const {
  return collect(all_rows(std::max(knots_.size(), kStraightTerms)),
                 [&](size_t i) { return collect(scaled, [&](double x) { return term(i, x); }); });
}

SmoothCalibration::SmoothCalibration(const Scored& scored, std::span<const uint32_t> cluster_of)
    : link_(scored.estimator().link) {
  RiskLevels levels = levels_of(scored);
  knots_ = knots_for(levels, scored.estimator().affords_five_knots(scored));
  const Columns terms = terms_at(levels.scaled);
  const CalibrationFit fit = scored.estimator().fit_curve(scored, levels, terms, cluster_of);
  status_ = fit.status;
  if (status_ != kEvaluated) return;
  level_of_ = std::move(levels.of_row);
  fitted_ = fitted_risks(link_, fit, terms);
  fit_ = {true, fit.coefficients, fit.covariance};
}

CalibrationGaps SmoothCalibration::gaps(std::span<const double> risks) const {
  if (status_ != kEvaluated) return {.status = status_};
  Doubles gaps(risks.size());
  std::ranges::transform(risks, level_of_, gaps.begin(),
                         [&](double risk, uint32_t level) { return std::abs(risk - fitted_[level]); });
  gaps = sorted_observed(gaps);
  return {moments(gaps).mean, quantile(gaps, 0.5), quantile(gaps, 0.9), gaps.back(), kEvaluated};
}

std::pair<double, double> SmoothCalibration::at(double risk) const {
  const Doubles x =
      collect(all_rows(fit_.coefficients.size()), [&](size_t i) { return term(i, on_scale(link_, risk)); });
  double fitted = 0;
  double variance = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    fitted += fit_.coefficients[i] * x[i];
    for (size_t j = 0; j < x.size(); ++j) variance += x[i] * fit_.covariance[i][j] * x[j];
  }
  return {fitted, std::sqrt(std::max(variance, 0.0))};
}

}  // namespace wardcheck
