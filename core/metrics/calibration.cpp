#include "metrics/calibration.h"

#include <algorithm>
#include <array>

#include "metrics/censored/fits.h"
#include "metrics/describe.h"
#include "metrics/spline.h"

namespace wardcheck {
namespace {

double off_the_ends(double risk) {
  if (risk <= 0) return kRiskForZero;
  return risk >= 1 ? 1 - kRiskForZero : risk;
}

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
    if (i == 0 || sorted[i] != sorted[i - 1]) levels.logits.push_back(on_scale(Link::logit, risks[order[i]]));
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

// Where many risks are tied, knots coincide or outnumber the distinct risks, so some are dropped.
Doubles knots_for(Doubles sorted, bool many_events) {
  Doubles knots = collect(many_events ? Doubles{0.05, 0.275, 0.5, 0.725, 0.95} : Doubles{0.1, 0.5, 0.9},
                          [&](double q) { return quantile(sorted, q); });
  knots.erase(std::ranges::unique(knots).begin(), knots.end());
  knots.resize(std::min<size_t>(knots.size(), std::ranges::unique(sorted).begin() - sorted.begin()));
  return knots;
}

Doubles sorted_logits(const Levels& levels) {
  Doubles sorted;
  sorted.reserve(levels.of_row.size());
  for (size_t i = 0; i < levels.logits.size(); ++i)
    sorted.insert(sorted.end(), whole(levels.sizes[i]), levels.logits[i]);
  return sorted;
}

// Each cluster's pull on each coefficient. `terms` has a value for each level.
Columns cluster_pulls(const Fit& fit, const Columns& terms, const Rows& level_of, const Doubles& residuals,
                      std::span<const uint32_t> cluster_of) {
  const auto scores_of = [&, clusters = std::ranges::max(cluster_of) + 1](const Doubles& term) {
    Doubles scores(clusters);
    for (size_t row = 0; row < residuals.size(); ++row) scores[cluster_of[row]] += term[level_of[row]] * residuals[row];
    return scores;
  };
  return pulls_from(collect(terms, scores_of), fit.covariance);
}

}  // namespace

CalibrationFit fit_calibration(const CalibrationData& data, bool with_slope) {
  if (data.is_censored()) return fit_censored_update(data, with_slope);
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
  return last_coefficient(data.is_censored() ? fit_follow_up(data, {Doubles(data.scaled.begin(), data.scaled.end())})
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

Doubles SmoothCalibration::fitted_at(const Columns& terms) const {
  return collect(all_rows(terms.front().size()), [&](uint32_t row) {
    double fitted = 0;
    for (size_t i = 0; i < terms.size(); ++i) fitted += fit_.coefficients[i] * terms[i][row];
    return risk_at(link_, fitted);
  });
}

SmoothCalibration::SmoothCalibration(const Scored& scored, std::span<const uint32_t> cluster_of)
    : link_(link_for(scored.follow_up)) {
  if (scored.follow_up.empty()) {
    fit_known(scored.truth.front(), scored.scores.front(), cluster_of);
  } else {
    fit_censored(scored, cluster_of);
  }
}

void SmoothCalibration::fit_known(const Doubles& y, const Doubles& risks, std::span<const uint32_t> cluster_of) {
  const Levels levels = levels_of(y, risks);
  status_ = obstacle({levels.rates, levels.logits});
  if (status_ != kEvaluated) return;
  knots_ = knots_for(sorted_logits(levels), std::ranges::count(y, 1.0) >= 100);
  const Columns terms = terms_at(levels.logits);
  fit_ =
      fit_from_diagonal({.y = levels.rates, .predictors = {terms.begin() + 1, terms.end()}, .weights = levels.sizes});
  if (!fit_.converged) {
    status_ = "not_converged";
    return;
  }
  fitted_ = gather(fitted_at(terms), levels.of_row);
  if (cluster_of.empty()) return;
  Doubles residuals(y.size());
  std::ranges::transform(y, fitted_, residuals.begin(), std::minus{});
  fit_.covariance = sandwich_covariance(cluster_pulls(fit_, terms, levels.of_row, residuals, cluster_of), {});
}

void SmoothCalibration::fit_censored(const Scored& scored, std::span<const uint32_t> cluster_of) {
  status_ = kEndsEarly;
  if (ends_early(scored.follow_up)) return;
  const Doubles scaled = on_scale(link_, scored.scores.front());
  knots_ = knots_for(sorted_observed(scaled), false);
  const Columns terms = terms_at(scaled);
  const CalibrationFit fit =
      fit_follow_up({.with_pulls = true, .follow_up = &scored.follow_up}, {terms.begin() + 1, terms.end()});
  status_ = fit.status;
  if (status_ != kEvaluated) return;
  fit_ = {true, fit.coefficients, sandwich_covariance(fit.pulls, cluster_of)};
  fitted_ = fitted_at(terms);
}

CalibrationGaps SmoothCalibration::gaps(std::span<const double> risks) const {
  if (status_ != kEvaluated) return {.status = status_};
  Doubles gaps(risks.size());
  std::ranges::transform(risks, fitted_, gaps.begin(), [](double a, double b) { return std::abs(a - b); });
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
