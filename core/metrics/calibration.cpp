#include "metrics/calibration.h"

#include <algorithm>
#include <array>

#include <numeric>

#include "metrics/censored/fits.h"
#include "metrics/describe.h"
#include "metrics/spline.h"

namespace wardcheck {
namespace {

// Gives the reason that no finite slope exists, or "evaluated" if one does.
std::string_view obstacle(const CalibrationData& data) {
  std::array<double, 2> lowest{HUGE_VAL, HUGE_VAL};
  std::array<double, 2> highest{-HUGE_VAL, -HUGE_VAL};
  for (size_t row = 0; row < data.y.size(); ++row) {
    if (!data.weights.empty() && data.weights[row] == 0) continue;
    // A row that stands for many may hold both outcomes.
    for (size_t side = data.y[row] < 1 ? 0 : 1; side < (data.y[row] > 0 ? 2 : 1); ++side) {
      lowest[side] = std::min(lowest[side], data.scaled[row]);
      highest[side] = std::max(highest[side], data.scaled[row]);
    }
  }
  if (lowest[0] > highest[0] || lowest[1] > highest[1]) return "one_class";
  if (std::ranges::min(lowest) == std::ranges::max(highest)) return "constant_prediction";
  return highest[0] <= lowest[1] || highest[1] <= lowest[0] ? "separation" : kEvaluated;
}

// The fit starts from perfect calibration, which is usually near the answer. If it fails, it starts again from no
// effect at all.
Fit fit_from_diagonal(LogisticProblem problem) {
  if (problem.predictors.empty()) return fit_logistic(problem);
  problem.start = {0, 1};
  if (Fit fit = fit_logistic(problem); fit.converged) return fit;
  problem.start.clear();
  return fit_logistic(problem);
}

Coefficient last_coefficient(CalibrationFit fit) {
  if (fit.status != kEvaluated) return {.status = fit.status};
  return {fit.coefficients.back(), std::sqrt(fit.covariance.back().back()), kEvaluated,
          fit.pulls.empty() ? Doubles{} : std::move(fit.pulls.back())};
}

// Rows with one risk are fitted as one, since a long log has far fewer distinct risks than rows.
struct Levels {
  Doubles scaled;  // in order of risk
  Doubles sizes;
  Doubles rates;
  Rows of_row;
};

Levels levels_of(const Scored& scored) {
  auto [risks, of_row] = distinct_of(scored.scores.front());
  Levels levels{on_scale(link_for(scored.follow_up), risks), Doubles(risks.size()), Doubles(risks.size()),
                std::move(of_row)};
  for (size_t row = 0; row < scored.size(); ++row) {
    ++levels.sizes[levels.of_row[row]];
    levels.rates[levels.of_row[row]] += scored.truth.front()[row];
  }
  std::ranges::transform(levels.rates, levels.sizes, levels.rates.begin(), std::divides{});
  return levels;
}

Doubles knots_for(const Levels& levels, bool many_events) {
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

CalibrationFit fit_levels(const Levels& levels, std::span<const Doubles> terms) {
  if (const auto status = obstacle({levels.rates, levels.scaled}); status != kEvaluated) return {{}, status};
  const Fit fit =
      fit_from_diagonal({.y = levels.rates, .predictors = {terms.begin(), terms.end()}, .weights = levels.sizes});
  return {fit, fit.converged ? kEvaluated : "not_converged"};
}

CalibrationFit fit_followed(const FollowUp& follow_up, const Levels& levels, std::span<const Doubles> terms) {
  if (ends_early(follow_up)) return {{}, kEndsEarly};
  return fit_follow_up({.with_pulls = true, .follow_up = &follow_up},
                       collect(terms, [&](const Doubles& term) { return gather(term, levels.of_row); }));
}

}  // namespace

CalibrationFit fit_calibration(const CalibrationData& data, bool with_slope) {
  if (data.has_follow_up()) return fit_censored_update(data, with_slope);
  if (const auto status = obstacle(data); with_slope ? status != kEvaluated : status == "one_class")
    return {{}, status};
  LogisticProblem problem{.y = data.y, .weights = data.weights};
  (with_slope ? problem.predictors.emplace_back() : problem.offset) = data.scaled;
  const Fit fit = fit_from_diagonal(problem);
  if (!fit.converged) return {{}, "not_converged"};
  return {fit, kEvaluated, data.with_pulls ? influences(problem, fit) : Columns{}};
}

Coefficient calibration_intercept(const CalibrationData& data) {
  return last_coefficient(fit_calibration(data, false));
}

Coefficient calibration_slope(const CalibrationData& data) {
  return last_coefficient(data.has_follow_up() ? fit_follow_up(data, {Doubles(data.scaled.begin(), data.scaled.end())})
                                               : fit_calibration(data, true));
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
    : link_(link_for(scored.follow_up)) {
  Levels levels = levels_of(scored);
  const bool is_known = scored.follow_up.empty();
  const Doubles& y = scored.truth.front();
  knots_ = knots_for(levels, is_known && std::ranges::count(y, 1.0) >= 100);
  const Columns terms = terms_at(levels.scaled);
  const auto sloping = std::span(terms).subspan(1);
  CalibrationFit fit = is_known ? fit_levels(levels, sloping) : fit_followed(scored.follow_up, levels, sloping);
  status_ = fit.status;
  if (status_ != kEvaluated) return;
  level_of_ = std::move(levels.of_row);
  fitted_ = collect(all_rows(levels.scaled.size()), [&](uint32_t level) {
    double fitted = 0;
    for (size_t i = 0; i < terms.size(); ++i) fitted += fit.coefficients[i] * terms[i][level];
    return risk_at(link_, fitted);
  });
  fit_ = {true, fit.coefficients, is_known ? fit.covariance : sandwich_covariance(fit.pulls, cluster_of)};
  if (!is_known || cluster_of.empty()) return;
  const auto scores_of = [&, clusters = std::ranges::max(cluster_of) + 1](const Doubles& term) {
    Doubles scores(clusters);
    for (size_t row = 0; row < y.size(); ++row)
      scores[cluster_of[row]] += term[level_of_[row]] * (y[row] - fitted_[level_of_[row]]);
    return scores;
  };
  fit_.covariance = sandwich_covariance(pulls_from(collect(terms, scores_of), fit.covariance), {});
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
