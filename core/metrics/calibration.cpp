#include "metrics/calibration.h"

#include <algorithm>
#include <array>

#include "metrics/describe.h"

namespace wardcheck {
namespace {

double clipped_logit(double risk) {
  constexpr double kClip = 1e-8;
  if (risk <= 0) return logit(kClip);
  return risk >= 1 ? -logit(kClip) : logit(risk);
}

// Gives the reason that no finite slope exists, or "evaluated" if one does.
std::string_view obstacle(const CalibrationData& data) {
  std::array<double, 2> lowest{HUGE_VAL, HUGE_VAL};
  std::array<double, 2> highest{-HUGE_VAL, -HUGE_VAL};
  for (size_t row = 0; row < data.y.size(); ++row) {
    if (!data.weights.empty() && data.weights[row] == 0) continue;
    const size_t side = data.y[row] == 1 ? 1 : 0;
    lowest[side] = std::min(lowest[side], data.logits[row]);
    highest[side] = std::max(highest[side], data.logits[row]);
  }
  if (lowest[0] > highest[0] || lowest[1] > highest[1]) return "one_class";
  if (std::ranges::min(lowest) == std::ranges::max(highest)) return "constant_prediction";
  return highest[0] <= lowest[1] || highest[1] <= lowest[0] ? "separation" : kEvaluated;
}

// The fit starts from perfect calibration, which is usually near the answer. If it fails, it starts again from no
// effect at all.
LogisticFit fit_from_diagonal(LogisticProblem problem) {
  if (problem.predictors.empty()) return fit_logistic(problem);
  problem.start = {0, 1};
  if (LogisticFit fit = fit_logistic(problem); fit.converged) return fit;
  problem.start.clear();
  return fit_logistic(problem);
}

Coefficient last_coefficient(const LogisticProblem& problem, bool with_pulls) {
  const LogisticFit fit = fit_from_diagonal(problem);
  if (!fit.converged) return {.status = "not_converged"};
  return {fit.coefficients.back(), std::sqrt(fit.covariance.back().back()), kEvaluated,
          with_pulls ? std::move(influences(problem, fit).back()) : Doubles{}};
}

}  // namespace

Doubles clipped_logits(std::span<const double> risks) {
  Doubles logits(risks.size());
  std::ranges::transform(risks, logits.begin(), clipped_logit);
  return logits;
}

Coefficient calibration_intercept(const CalibrationData& data) {
  if (obstacle(data) == "one_class") return {.status = "one_class"};
  return last_coefficient({.y = data.y, .offset = data.logits, .weights = data.weights}, data.with_pulls);
}

Coefficient calibration_slope(const CalibrationData& data) {
  if (const auto status = obstacle(data); status != kEvaluated) return {.status = status};
  return last_coefficient({.y = data.y, .predictors = {data.logits}, .weights = data.weights}, data.with_pulls);
}

double SmoothCalibration::term(size_t index, double x) const {
  if (index == 0) return x;
  const auto cube = [x](double knot) { return x > knot ? (x - knot) * (x - knot) * (x - knot) : 0; };
  const double own = knots_[index - 1];
  const double last = knots_.back();
  const double before_last = knots_[knots_.size() - 2];
  const double tails = ((cube(last) * (before_last - own)) - (cube(before_last) * (last - own))) / (last - before_last);
  return (cube(own) + tails) / ((last - knots_.front()) * (last - knots_.front()));
}

SmoothCalibration::SmoothCalibration(std::span<const double> y, std::span<const double> risks,
                                     std::span<const uint32_t> cluster_of) {
  const Doubles logits = clipped_logits(risks);
  gaps_.status = obstacle({y, logits});
  if (gaps_.status != kEvaluated) return;
  Doubles sorted = sorted_observed(logits);
  const bool many_events = std::ranges::count(y, 1.0) >= 100;
  for (const double q : many_events ? Doubles{0.05, 0.275, 0.5, 0.725, 0.95} : Doubles{0.1, 0.5, 0.9}) {
    knots_.push_back(quantile(sorted, q));
  }
  // Where many risks are tied, knots coincide or outnumber the distinct risks, so some are dropped.
  knots_.erase(std::ranges::unique(knots_).begin(), knots_.end());
  knots_.resize(std::min<size_t>(knots_.size(), std::ranges::unique(sorted).begin() - sorted.begin()));

  Columns terms(std::max<size_t>(knots_.size(), 2) - 1, Doubles(logits.size()));
  LogisticProblem problem{.y = y};
  for (size_t i = 0; i < terms.size(); ++i) {
    std::ranges::transform(logits, terms[i].begin(), [&](double x) { return term(i, x); });
    problem.predictors.emplace_back(terms[i]);
  }
  fit_ = fit_from_diagonal(problem);
  if (!fit_.converged) {
    gaps_.status = "not_converged";
    return;
  }
  if (!cluster_of.empty()) fit_.covariance = sandwich_covariance(influences(problem, fit_), cluster_of);

  Doubles gaps(risks.size());
  for (size_t row = 0; row < gaps.size(); ++row) {
    double fitted = fit_.coefficients[0];
    for (size_t i = 0; i < terms.size(); ++i) fitted += fit_.coefficients[i + 1] * terms[i][row];
    gaps[row] = std::abs(risks[row] - expit(fitted));
  }
  gaps = sorted_observed(gaps);
  gaps_ = {moments(gaps).mean, quantile(gaps, 0.5), quantile(gaps, 0.9), gaps.back(), kEvaluated};
}

std::pair<double, double> SmoothCalibration::at(double risk) const {
  Doubles x(fit_.coefficients.size(), 1);
  for (size_t i = 1; i < x.size(); ++i) x[i] = term(i - 1, clipped_logit(risk));
  double fitted = 0;
  double variance = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    fitted += fit_.coefficients[i] * x[i];
    for (size_t j = 0; j < x.size(); ++j) variance += x[i] * fit_.covariance[i][j] * x[j];
  }
  return {fitted, std::sqrt(std::max(variance, 0.0))};
}

}  // namespace wardcheck
