#include "metrics/calibration.h"

#include <algorithm>
#include <array>

#include "metrics/describe.h"
#include "metrics/spline.h"

namespace wardcheck {
namespace {

double off_the_ends(double risk) {
  if (risk <= 0) return kRiskForZero;
  return risk >= 1 ? 1 - kRiskForZero : risk;
}

double clipped_logit(double risk) { return risk >= 1 ? -logit(kRiskForZero) : logit(off_the_ends(risk)); }

// Gives the reason that no finite slope exists, or "evaluated" if one does.
std::string_view obstacle(const CalibrationData& data) {
  std::array<double, 2> lowest{HUGE_VAL, HUGE_VAL};
  std::array<double, 2> highest{-HUGE_VAL, -HUGE_VAL};
  for (size_t row = 0; row < data.y.size(); ++row) {
    if (!data.weights.empty() && data.weights[row] == 0) continue;
    // A row that stands for many may hold both outcomes.
    for (size_t side = data.y[row] < 1 ? 0 : 1; side < (data.y[row] > 0 ? 2 : 1); ++side) {
      lowest[side] = std::min(lowest[side], data.logits[row]);
      highest[side] = std::max(highest[side], data.logits[row]);
    }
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

Coefficient last_coefficient(CalibrationFit fit) {
  if (fit.status != kEvaluated) return {.status = fit.status};
  return {fit.coefficients.back(), std::sqrt(fit.covariance.back().back()), kEvaluated,
          fit.pulls.empty() ? Doubles{} : std::move(fit.pulls.back())};
}

// Rows with one risk are fitted as one, since a long log has far fewer distinct risks than rows.
struct Levels {
  Doubles logits;  // ascending
  Doubles sizes;
  Doubles rates;
  Rows of_row;
};

Levels levels_of(std::span<const double> y, std::span<const double> risks) {
  Doubles sorted(risks.size());
  std::ranges::transform(risks, sorted.begin(), off_the_ends);
  const Rows order = ascending_order(sorted);
  sorted = gather(sorted, order);
  Levels levels{.of_row = Rows(y.size())};
  for (size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || sorted[i] != sorted[i - 1]) levels.logits.push_back(clipped_logit(risks[order[i]]));
    levels.of_row[order[i]] = levels.logits.size() - 1;
  }
  levels.sizes = levels.rates = Doubles(levels.logits.size());
  for (size_t row = 0; row < y.size(); ++row) {
    ++levels.sizes[levels.of_row[row]];
    levels.rates[levels.of_row[row]] += y[row];
  }
  std::ranges::transform(levels.rates, levels.sizes, levels.rates.begin(), std::divides{});
  return levels;
}

Doubles knots_for(const Levels& levels, bool many_events) {
  Doubles sorted;
  sorted.reserve(levels.of_row.size());
  for (size_t i = 0; i < levels.logits.size(); ++i)
    sorted.insert(sorted.end(), whole(levels.sizes[i]), levels.logits[i]);
  Doubles knots = collect(many_events ? Doubles{0.05, 0.275, 0.5, 0.725, 0.95} : Doubles{0.1, 0.5, 0.9},
                          [&](double q) { return quantile(sorted, q); });
  // Where many risks are tied, knots coincide or outnumber the distinct risks, so some are dropped.
  knots.erase(std::ranges::unique(knots).begin(), knots.end());
  knots.resize(std::min(knots.size(), levels.logits.size()));
  return knots;
}

// Each cluster's pull on each coefficient. `terms` has a value for each level.
Columns cluster_pulls(const LogisticFit& fit, const Columns& terms, const Rows& level_of, const Doubles& residuals,
                      std::span<const uint32_t> cluster_of) {
  Columns pulls(terms.size(), Doubles(std::ranges::max(cluster_of) + 1));
  for (size_t j = 0; j < terms.size(); ++j) {
    Doubles scores(pulls[j].size());
    for (size_t row = 0; row < residuals.size(); ++row)
      scores[cluster_of[row]] += terms[j][level_of[row]] * residuals[row];
    for (size_t i = 0; i < terms.size(); ++i) {
      for (size_t cluster = 0; cluster < scores.size(); ++cluster)
        pulls[i][cluster] += fit.covariance[i][j] * scores[cluster];
    }
  }
  return pulls;
}

}  // namespace

Doubles clipped_logits(std::span<const double> risks) {
  Doubles logits(risks.size());
  std::ranges::transform(risks, logits.begin(), clipped_logit);
  return logits;
}

double Recalibration::operator()(double risk) const { return expit(intercept + (slope * clipped_logit(risk))); }

CalibrationFit fit_calibration(const CalibrationData& data, bool with_slope) {
  if (const auto status = obstacle(data); with_slope ? status != kEvaluated : status == "one_class")
    return {{}, status};
  LogisticProblem problem{.y = data.y, .weights = data.weights};
  (with_slope ? problem.predictors.emplace_back() : problem.offset) = data.logits;
  const LogisticFit fit = fit_from_diagonal(problem);
  if (!fit.converged) return {{}, "not_converged"};
  return {fit, kEvaluated, data.with_pulls ? influences(problem, fit) : Columns{}};
}

Coefficient calibration_intercept(const CalibrationData& data) {
  return last_coefficient(fit_calibration(data, false));
}

Coefficient calibration_slope(const CalibrationData& data) { return last_coefficient(fit_calibration(data, true)); }

double SmoothCalibration::term(size_t index, double x) const {
  if (index < kStraightTerms) return index == 0 ? 1 : x;
  return SplineTerm(index - kStraightTerms, knots_)(x);
}

SmoothCalibration::SmoothCalibration(std::span<const double> y, std::span<const double> risks,
                                     std::span<const uint32_t> cluster_of) {
  const Levels levels = levels_of(y, risks);
  status_ = obstacle({levels.rates, levels.logits});
  if (status_ != kEvaluated) return;
  knots_ = knots_for(levels, std::ranges::count(y, 1.0) >= 100);
  const Columns terms = collect(all_rows(std::max(knots_.size(), kStraightTerms)),
                                [&](size_t i) { return collect(levels.logits, [&](double x) { return term(i, x); }); });
  fit_ =
      fit_from_diagonal({.y = levels.rates, .predictors = {terms.begin() + 1, terms.end()}, .weights = levels.sizes});
  if (!fit_.converged) {
    status_ = "not_converged";
    return;
  }
  const auto fitted_at = [&](uint32_t level) {
    double fitted = 0;
    for (size_t i = 0; i < terms.size(); ++i) fitted += fit_.coefficients[i] * terms[i][level];
    return expit(fitted);
  };
  fitted_ = gather(collect(all_rows(levels.logits.size()), fitted_at), levels.of_row);
  if (cluster_of.empty()) return;
  Doubles residuals(y.size());
  std::ranges::transform(y, fitted_, residuals.begin(), std::minus{});
  const Columns pulls = cluster_pulls(fit_, terms, levels.of_row, residuals, cluster_of);
  fit_.covariance = sandwich_covariance(pulls, all_rows(pulls.front().size()));
}

CalibrationGaps SmoothCalibration::gaps(std::span<const double> risks) const {
  if (status_ != kEvaluated) return {.status = status_};
  Doubles gaps(risks.size());
  std::ranges::transform(risks, fitted_, gaps.begin(), [](double a, double b) { return std::abs(a - b); });
  gaps = sorted_observed(gaps);
  return {moments(gaps).mean, quantile(gaps, 0.5), quantile(gaps, 0.9), gaps.back(), kEvaluated};
}

std::pair<double, double> SmoothCalibration::at(double risk) const {
  const Doubles x = collect(all_rows(fit_.coefficients.size()), [&](size_t i) { return term(i, clipped_logit(risk)); });
  double fitted = 0;
  double variance = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    fitted += fit_.coefficients[i] * x[i];
    for (size_t j = 0; j < x.size(); ++j) variance += x[i] * fit_.covariance[i][j] * x[j];
  }
  return {fitted, std::sqrt(std::max(variance, 0.0))};
}

}  // namespace wardcheck
