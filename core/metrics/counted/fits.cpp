#include "metrics/counted/fits.h"

#include <array>

namespace wardcheck {
namespace {

// Gives the reason that no finite slope exists, or "evaluated" if one does.
std::string_view obstacle(const Doubles& y, std::span<const double> scaled, std::span<const double> weights) {
  std::array<double, 2> lowest{HUGE_VAL, HUGE_VAL};
  std::array<double, 2> highest{-HUGE_VAL, -HUGE_VAL};
  for (size_t row = 0; row < y.size(); ++row) {
    if (!weights.empty() && weights[row] == 0) continue;
    // A row that stands for many may hold both outcomes.
    for (size_t side = y[row] < 1 ? 0 : 1; side < (y[row] > 0 ? 2 : 1); ++side) {
      lowest[side] = std::min(lowest[side], scaled[row]);
      highest[side] = std::max(highest[side], scaled[row]);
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

}  // namespace

CalibrationFit fit_logistic_line(const CalibrationData& data, bool with_slope) {
  const Doubles& y = data.scored->truth.front();
  if (const auto status = obstacle(y, data.scaled, data.weights);
      with_slope ? status != kEvaluated : status == "one_class")
    return {{}, status};
  LogisticProblem problem{.y = y, .weights = data.weights};
  (with_slope ? problem.predictors.emplace_back() : problem.offset) = data.scaled;
  const Fit fit = fit_from_diagonal(problem);
  if (!fit.converged) return {{}, "not_converged"};
  return {fit, kEvaluated, data.with_pulls ? influences(problem, fit) : Columns{}};
}

CalibrationFit fit_logistic_curve(const Doubles& y, const RiskLevels& levels, const Columns& terms,
                                  std::span<const uint32_t> cluster_of) {
  if (const auto status = obstacle(levels.rates, levels.scaled, {}); status != kEvaluated) return {{}, status};
  Fit fit =
      fit_from_diagonal({.y = levels.rates, .predictors = {terms.begin() + 1, terms.end()}, .weights = levels.sizes});
  if (!fit.converged) return {{}, "not_converged"};
  if (cluster_of.empty()) return {fit, kEvaluated};
  const Doubles fitted = fitted_risks(Link::logit, fit, terms);
  const auto scores_of = [&, clusters = std::ranges::max(cluster_of) + 1](const Doubles& term) {
    Doubles scores(clusters);
    for (size_t row = 0; row < y.size(); ++row)
      scores[cluster_of[row]] += term[levels.of_row[row]] * (y[row] - fitted[levels.of_row[row]]);
    return scores;
  };
  fit.covariance = sandwich_covariance(pulls_from(collect(terms, scores_of), fit.covariance), {});
  return {fit, kEvaluated};
}

}  // namespace wardcheck
