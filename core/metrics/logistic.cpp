#include "metrics/logistic.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>

namespace wardcheck {
namespace {

constexpr int kMostTerms = 5;
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign, kMostTerms, 1>;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign, kMostTerms, kMostTerms>;

struct Surface {
  double deviance = 0;
  Vector gradient;
  Matrix information;
};

template <int Terms>
Surface surface_of(const LogisticProblem& problem, const Vector& coefficients) {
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
  Surface surface{deviance + std::log(product), Vector(Terms), Matrix(Terms, Terms)};
  for (int i = 0; i < Terms; ++i) {
    surface.gradient[i] = gradient[i];
    for (int j = 0; j <= i; ++j) surface.information(i, j) = surface.information(j, i) = information[i][j];
  }
  return surface;
}

Surface surface_at(const LogisticProblem& problem, const Vector& coefficients) {
  static constexpr std::array kBySize{surface_of<1>, surface_of<2>, surface_of<3>, surface_of<4>, surface_of<5>};
  return kBySize.at(problem.predictors.size())(problem, coefficients);
}

}  // namespace

LogisticFit fit_logistic(const LogisticProblem& problem) {
  constexpr int kMostEvaluations = 200;
  constexpr double kLongestStep = 10;
  const auto terms = static_cast<Eigen::Index>(problem.predictors.size() + 1);
  Vector coefficients = Vector::Zero(terms);
  std::ranges::copy(problem.start, coefficients.data());
  Surface here = surface_at(problem, coefficients);
  double damping = 1;
  for (int evaluation = 0; evaluation < kMostEvaluations; ++evaluation) {
    const Eigen::LLT<Matrix> solver(here.information);
    const Vector step = solver.solve(here.gradient);
    if (solver.info() != Eigen::Success || !step.allFinite()) break;
    // The fit has converged when the step is tiny. This product is its squared length in standard errors.
    if (step.dot(here.gradient) < 1e-13) {
      coefficients += step;
      const Matrix covariance = solver.solve(Matrix::Identity(terms, terms));
      LogisticFit fit{true, Doubles(coefficients.begin(), coefficients.end()), {}, here.deviance};
      for (const auto& column : covariance.colwise()) fit.covariance.emplace_back(column.begin(), column.end());
      return fit;
    }
    // Far from the optimum the surface is nearly flat, so a full Newton step for a lone intercept would overshoot by
    // millions.
    const double reach = terms == 1 ? std::min(1.0, kLongestStep / std::abs(step[0])) : 1;
    const Vector trial = coefficients + (damping * reach * step);
    Surface there = surface_at(problem, trial);
    if (there.deviance <= here.deviance + (1e-10 * (1 + std::abs(here.deviance)))) {
      coefficients = trial;
      here = std::move(there);
      damping = 1;
    } else {
      damping /= 2;
    }
  }
  return {};
}

double wald_chi_square(const LogisticFit& fit, size_t first) {
  const auto count = static_cast<Eigen::Index>(fit.coefficients.size() - first);
  Vector tested(count);
  Matrix covariance(count, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    tested[i] = fit.coefficients[first + i];
    for (Eigen::Index j = 0; j < count; ++j) covariance(i, j) = fit.covariance[first + i][first + j];
  }
  const Eigen::LLT<Matrix> solver(covariance);
  return solver.info() == Eigen::Success ? tested.dot(solver.solve(tested)) : kMissing;
}

Columns influences(const LogisticProblem& problem, const LogisticFit& fit) {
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
  // A column at a time, these loops vectorise.
  Columns pulls(terms, Doubles(rows));
  for (size_t i = 0; i < terms; ++i) {
    const std::span<double> own = pulls[i];
    for (size_t j = 0; j < terms; ++j) {
      const double covariance = fit.covariance[i][j];
      const std::span<const double> other = x[j];
      for (size_t row = 0; row < rows; ++row) own[row] += covariance * other[row] * residuals[row];
    }
  }
  return pulls;
}

Columns sandwich_covariance(const Columns& pulls, std::span<const uint32_t> cluster_of) {
  const size_t slots = std::ranges::max(cluster_of) + 1;
  Columns totals(pulls.size(), Doubles(slots));
  for (size_t i = 0; i < pulls.size(); ++i) {
    for (size_t row = 0; row < cluster_of.size(); ++row) totals[i][cluster_of[row]] += pulls[i][row];
  }
  const size_t clusters = count_numbers({cluster_of.begin(), cluster_of.end()});
  const double correction = share(clusters, clusters - 1);
  Columns covariance(pulls.size(), Doubles(pulls.size()));
  for (size_t i = 0; i < pulls.size(); ++i) {
    for (size_t j = 0; j < pulls.size(); ++j) {
      for (size_t slot = 0; slot < slots; ++slot) covariance[i][j] += correction * totals[i][slot] * totals[j][slot];
    }
  }
  return covariance;
}

}  // namespace wardcheck
