#include "metrics/newton.h"

#include <Eigen/Cholesky>
#include <numeric>

namespace wardcheck {
namespace {

constexpr int kMostTerms = 5;
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign, kMostTerms, 1>;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign, kMostTerms, kMostTerms>;

Vector vector_of(std::span<const double> values) {
  Vector vector(values.size());
  std::ranges::copy(values, vector.data());
  return vector;
}

// Of the rows and columns from `first` on.
Eigen::LLT<Matrix> solver_of(const Columns& symmetric, size_t first = 0) {
  const auto size = static_cast<Eigen::Index>(symmetric.size() - first);
  Matrix matrix(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j <= i; ++j) matrix(i, j) = matrix(j, i) = symmetric[first + i][first + j];
  }
  return Eigen::LLT<Matrix>(matrix);
}

}  // namespace

Fit minimise(const std::function<Surface(std::span<const double>)>& surface_at, Doubles start) {
  constexpr int kMostEvaluations = 200;
  constexpr double kLongestStep = 10;
  const auto terms = static_cast<Eigen::Index>(start.size());
  Vector coefficients = vector_of(start);
  Surface here = surface_at(start);
  double damping = 1;
  for (int evaluation = 0; evaluation < kMostEvaluations; ++evaluation) {
    const Eigen::LLT<Matrix> solver = solver_of(here.information);
    const Vector score = vector_of(here.score);
    const Vector step = solver.solve(score);
    if (solver.info() != Eigen::Success || !step.allFinite()) break;
    // The fit has converged when the step is tiny. This product is its squared length in standard errors.
    if (step.dot(score) < 1e-13) {
      coefficients += step;
      const Matrix covariance = solver.solve(Matrix::Identity(terms, terms));
      Fit fit{true, Doubles(coefficients.begin(), coefficients.end()), {}, here.loss};
      for (const auto& column : covariance.colwise()) fit.covariance.emplace_back(column.begin(), column.end());
      return fit;
    }
    // Far from the optimum the surface is nearly flat, so a full Newton step for a lone term would overshoot by
    // millions.
    const double reach = terms == 1 ? std::min(1.0, kLongestStep / std::abs(step[0])) : 1;
    const Vector trial = coefficients + (damping * reach * step);
    Surface there = surface_at({trial.data(), start.size()});
    if (there.loss <= here.loss + (1e-10 * (1 + std::abs(here.loss)))) {
      coefficients = trial;
      here = std::move(there);
      damping = 1;
    } else {
      damping /= 2;
    }
  }
  return {};
}

double wald_chi_square(const Fit& fit, size_t first) {
  const Vector tested = vector_of(std::span(fit.coefficients).subspan(first));
  const Eigen::LLT<Matrix> solver = solver_of(fit.covariance, first);
  return solver.info() == Eigen::Success ? tested.dot(solver.solve(tested)) : kMissing;
}

Columns pulls_from(const Columns& scores, const Columns& covariance) {
  Columns pulls(scores.size(), Doubles(scores.front().size()));
  // A column at a time, these loops vectorise.
  for (size_t i = 0; i < scores.size(); ++i) {
    for (size_t j = 0; j < scores.size(); ++j) {
      std::ranges::transform(
          pulls[i], scores[j], pulls[i].begin(),
          [factor = covariance[i][j]](double pull, double score) { return pull + (factor * score); });
    }
  }
  return pulls;
}

Columns sandwich_covariance(const Columns& pulls, std::span<const uint32_t> cluster_of) {
  Columns totals = cluster_of.empty() ? pulls : Columns(pulls.size(), Doubles(std::ranges::max(cluster_of) + 1));
  for (size_t i = 0; i < pulls.size(); ++i) {
    for (size_t row = 0; row < cluster_of.size(); ++row) totals[i][cluster_of[row]] += pulls[i][row];
  }
  const size_t clusters = cluster_of.empty() ? pulls.front().size() : count_numbers(cluster_of);
  const double correction = share(clusters, clusters - 1);
  return collect(totals, [&](const Doubles& one) {
    return collect(totals, [&](const Doubles& other) {
      return correction * std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
    });
  });
}

}  // namespace wardcheck
