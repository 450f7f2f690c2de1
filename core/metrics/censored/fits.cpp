#include "metrics/censored/fits.h"

#include <numeric>

#include "metrics/censored/cox.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

// A risk, and how fast it rises with log(-log(1 - risk)).
struct RisingRisk {
  double risk;
  double rise;

  explicit RisingRisk(double x) : risk(risk_at(Link::cloglog, x)), rise(std::exp(x - std::exp(x))) {}
};

// By Gauss and Newton's method. `terms` starts with the intercept's.
CalibrationFit fit_least_squares(const Doubles& y, const Columns& terms, const Doubles& weights, double mean) {
  Columns scores(terms.size(), Doubles(y.size()));
  const auto surface_at = [&](std::span<const double> coefficients) {
    Surface surface{0, Doubles(terms.size()), Columns(terms.size(), Doubles(terms.size()))};
    for (size_t row = 0; row < y.size(); ++row) {
      double linear = 0;
      for (size_t i = 0; i < terms.size(); ++i) linear += coefficients[i] * terms[i][row];
      const auto [risk, rise] = RisingRisk(linear);
      // Divided by the outcome's variance, the information is about that of the coefficients, even for a rare event.
      const double precision = 1 / (mean * (1 - mean));
      surface.loss += weights[row] * precision * (y[row] - risk) * (y[row] - risk) / 2;
      for (size_t i = 0; i < terms.size(); ++i) {
        scores[i][row] = precision * (y[row] - risk) * rise * terms[i][row];
        surface.score[i] += weights[row] * scores[i][row];
        for (size_t j = 0; j <= i; ++j)
          surface.information[i][j] += weights[row] * precision * rise * rise * terms[i][row] * terms[j][row];
      }
    }
    return surface;
  };
  Doubles start(terms.size());
  start.front() = on_scale(Link::cloglog, mean);
  const Fit fit = minimise(surface_at, start);
  if (!fit.converged) return {};
  return {{true, fit.coefficients, fit.covariance}, kEvaluated, pulls_from(scores, fit.covariance)};
}

// Where the loss only ever falls, as when every event outscores all who outlast it, the steps end once it is flat.
bool has_run_off(const Fit& fit, const Columns& terms) {
  constexpr double kHopelessError = 1e3;
  for (size_t i = 0; i < terms.size(); ++i) {
    if (!(std::sqrt(fit.covariance[i + 1][i + 1]) * moments(terms[i]).sd() < kHopelessError)) return true;
  }
  return false;
}

// The shift after which the mean risk is `wanted`.
double shift_for_mean(const Doubles& linear, double wanted) {
  const Moments range = moments(linear);
  double low = on_scale(Link::cloglog, wanted) - range.max;
  double high = on_scale(Link::cloglog, wanted) - range.min;
  double shift = on_scale(Link::cloglog, wanted) - range.mean;
  for (int step = 0; step < 100; ++step) {
    double excess = 0;
    double rise = 0;
    for (const double x : linear) {
      const RisingRisk own(shift + x);
      excess += own.risk - wanted;
      rise += own.rise;
    }
    if (std::abs(excess) < 1e-11 * rise) break;
    (excess < 0 ? low : high) = shift;
    // Newton's step is taken if it stays where the answer is known to be.
    shift -= excess / rise;
    if (!(shift > low && shift < high)) shift = std::midpoint(low, high);
  }
  return shift;
}

}  // namespace

CalibrationFit fit_follow_up(const CalibrationData& data, const Columns& terms) {
  const RiskSets sets(data.scored->follow_up);
  const Doubles weights = data.weights.empty() ? Doubles(sets.size(), 1) : gather(data.weights, sets.rows());
  const double risk = sets.risk(weights);
  if (risk == 0) return {{}, "no_events"};
  if (moments(terms.front()).constant()) return {{}, "constant_prediction"};
  const bool competes = includes(sets.endings(), Ending::competing);
  if (competes && sets.ends_early(weights)) return {{}, kEndsEarly};
  Columns in_order = gather_rows(terms, sets.rows());
  if (competes) in_order.emplace(in_order.begin(), sets.size(), 1);
  CalibrationFit fit = competes ? fit_least_squares(sets.pseudo_values(), in_order, weights, risk)
                                : fit_cox(sets, in_order, weights, data.with_pulls);
  if (!fit.converged || has_run_off(fit, terms)) return {{}, "not_converged"};
  if (competes) fit.covariance = sandwich_covariance(fit.pulls, {});
  fit.pulls =
      data.with_pulls ? collect(fit.pulls, [&](const Doubles& pulls) { return sets.by_row(pulls); }) : Columns{};
  return fit;
}

CalibrationFit fit_censored_update(const CalibrationData& data, bool with_slope) {
  if (ends_early(data.scored->follow_up)) return {{}, kEndsEarly};
  const double observed = risk_by_horizon(data.scored->follow_up);
  if (observed == 0 || observed == 1) return {{}, "one_class"};
  const Doubles scaled(data.scaled.begin(), data.scaled.end());
  CalibrationFit line = with_slope ? fit_follow_up({.scored = data.scored, .with_pulls = true}, {scaled})
                                   : CalibrationFit{{true, {0, 1}}, kEvaluated, Columns(2, Doubles(scaled.size()))};
  if (line.status != kEvaluated) return line;
  const Doubles linear = collect(scaled, [slope = line.coefficients.back()](double x) { return slope * x; });
  line.coefficients.front() = shift_for_mean(linear, observed);

  // The intercept keeps the sum of the risks at that of the pseudo-values, whatever a patient or the slope does.
  const RiskSets sets(data.scored->follow_up);
  Doubles& pulls = line.pulls.front() = sets.by_row(sets.pseudo_values());
  double by_intercept = 0;
  double by_slope = 0;
  for (size_t row = 0; row < pulls.size(); ++row) {
    const auto [risk, rise] = RisingRisk(line.coefficients.front() + linear[row]);
    pulls[row] -= risk;
    by_intercept += rise;
    by_slope += rise * scaled[row];
  }
  for (size_t row = 0; row < pulls.size(); ++row)
    pulls[row] = (pulls[row] - (by_slope * line.pulls.back()[row])) / by_intercept;
  line.coefficients.resize(with_slope ? 2 : 1);
  line.pulls.resize(line.coefficients.size());
  line.covariance = sandwich_covariance(line.pulls, {});
  return line;
}

}  // namespace wardcheck
