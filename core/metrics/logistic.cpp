#include "metrics/logistic.h"

#include <algorithm>
#include <array>
#include <utility>

namespace wardcheck {
namespace {

template <int Terms>
Surface surface_of(const LogisticProblem& problem, std::span<const double> coefficients) {
  std::array<double, Terms> gradient{};
  std::array<std::array<double, Terms>, Terms> information{};
  double deviance = 0;
  // Logarithms are slow. The factors of rows that weigh 1, each between 1 and 2, are multiplied together, and one
  // logarithm is taken of many.
  double product = 1;
  for (size_t row = 0; row < problem.y.size(); ++row) {
    const double weight = problem.weights.empty() ? 1 : problem.weights[row];
    std::array<double, Terms> x{1};
    double linear = coefficients[0] + (problem.offset.empty() ? 0 : problem.offset[row]);
    for (int i = 1; i < Terms; ++i) linear += coefficients[i] * (x[i] = problem.predictors[i - 1][row]);
    const double tail = std::exp(-std::abs(linear));
    const double larger = 1 / (1 + tail);
    const double risk = linear >= 0 ? larger : tail * larger;
    deviance += weight * (std::max(linear, 0.0) - (problem.y[row] * linear));
    if (weight == 1) product *= 1 + tail;
    if (weight != 1) deviance += weight * std::log(1 + tail);
    if (product > 1e300) deviance += std::log(std::exchange(product, 1));
    for (int i = 0; i < Terms; ++i) {
      gradient[i] += weight * (problem.y[row] - risk) * x[i];
      for (int j = 0; j <= i; ++j) information[i][j] += weight * tail * larger * larger * x[i] * x[j];
    }
  }
  return {deviance + std::log(product), Doubles(gradient.begin(), gradient.end()),
          collect(information, [](const auto& row) { return Doubles(row.begin(), row.end()); })};
}

}  // namespace

Fit fit_logistic(const LogisticProblem& problem) {
  static constexpr std::array kBySize{surface_of<1>, surface_of<2>, surface_of<3>, surface_of<4>, surface_of<5>};
  Doubles start = problem.start;
  start.resize(problem.predictors.size() + 1);
  return minimise(std::bind_front(kBySize.at(problem.predictors.size()), std::cref(problem)), start);
}

Columns influences(const LogisticProblem& problem, const Fit& fit) {
  const size_t terms = fit.coefficients.size();
  const size_t rows = problem.y.size();
  const Doubles ones(rows, 1);
  std::vector<std::span<const double>> x{ones};
  append(x, problem.predictors);
  Doubles residuals = problem.offset.empty() ? Doubles(rows) : Doubles(problem.offset.begin(), problem.offset.end());
  for (size_t i = 0; i < terms; ++i) {
    for (size_t row = 0; row < rows; ++row) residuals[row] += fit.coefficients[i] * x[i][row];
  }
  for (size_t row = 0; row < rows; ++row) residuals[row] = problem.y[row] - expit(residuals[row]);
  const auto scores_of = [&](std::span<const double> term) {
    Doubles scores(rows);
    std::ranges::transform(term, residuals, scores.begin(), std::multiplies{});
    return scores;
  };
  return pulls_from(collect(x, scores_of), fit.covariance);
}

}  // namespace wardcheck
