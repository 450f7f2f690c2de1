#include "uncertainty/formulas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "metrics/describe.h"

namespace wardcheck {
namespace {

// Where an increasing function reaches `target`, by bisection.
template <typename Function>
double solve(Function increasing, double target, double low, double high) {
  for (int i = 0; i < 60; ++i) {
    const double middle = (low + high) / 2;
    (increasing(middle) < target ? low : high) = middle;
  }
  return (low + high) / 2;
}

// P(|T| < sqrt(df) tan(angle)): a finite series for whole degrees of freedom (Abramowitz and Stegun 26.7.3-4).
double student_central_mass(double angle, size_t df) {
  const double cosine = std::cos(angle);
  const bool odd = df % 2 == 1;
  double sum = 0;
  double term = odd ? cosine : 1;
  for (size_t power = odd ? 1 : 0; power + 2 <= df; power += 2) {
    sum += term;
    term *= cosine * cosine * share(power + 1, power + 2);
  }
  return odd ? 2 / std::numbers::pi * (angle + (std::sin(angle) * sum)) : std::sin(angle) * sum;
}

}  // namespace

double normal_two_sided_p(double z) { return std::erfc(std::abs(z) / std::numbers::sqrt2); }

double student_two_sided_p(double t, size_t degrees_of_freedom) {
  const double angle = std::atan(std::abs(t) / std::sqrt(static_cast<double>(degrees_of_freedom)));
  return std::max(1 - student_central_mass(angle, degrees_of_freedom), 0.0);
}

// A finite series for whole degrees of freedom (Abramowitz and Stegun 26.4.4-5).
double chi_square_p(double statistic, size_t degrees_of_freedom) {
  const bool odd = degrees_of_freedom % 2 == 1;
  double tail = odd ? normal_two_sided_p(std::sqrt(statistic)) : 0;
  double term = std::exp(-statistic / 2) * (odd ? std::sqrt(2 * statistic / std::numbers::pi) : 1);
  for (size_t degrees = odd ? 3 : 2; degrees <= degrees_of_freedom; degrees += 2) {
    tail += term;
    term *= statistic / static_cast<double>(degrees);
  }
  return tail;
}

double normal_critical(double level) {
  return solve([](double z) { return -normal_two_sided_p(z); }, level - 1, 0, 10);
}

double student_critical(double level, size_t degrees_of_freedom) {
  const auto mass = [&](double angle) { return student_central_mass(angle, degrees_of_freedom); };
  return std::sqrt(static_cast<double>(degrees_of_freedom)) * std::tan(solve(mass, level, 0, std::numbers::pi / 2));
}

Interval wald(double estimate, double standard_error, double level) {
  const double half = normal_critical(level) * standard_error;
  return {estimate - half, estimate + half};
}

Interval wilson(double proportion, double n, double level) {
  const double z = normal_critical(level);
  const double pull = z * z / n;
  const double centre = (proportion + (pull / 2)) / (1 + pull);
  const double half = z * std::sqrt(((proportion * (1 - proportion)) + (pull / 4)) / n) / (1 + pull);
  return {proportion == 0 ? 0 : centre - half, proportion == 1 ? 1 : centre + half};
}

double effective_trials(std::span<const double> trials, std::span<const uint32_t> cluster_of) {
  const auto n = static_cast<double>(trials.size());
  const auto clusters = static_cast<double>(count_numbers(cluster_of));
  const double rate = std::reduce(trials.begin(), trials.end()) / n;
  if (rate == 0 || rate == 1 || clusters == 1) return clusters;
  Doubles residuals(std::ranges::max(cluster_of) + 1);
  for (size_t i = 0; i < trials.size(); ++i) residuals[cluster_of[i]] += trials[i] - rate;
  const double squares = std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0);
  const double variance = squares / (n * n) * clusters / (clusters - 1);
  return std::clamp(rate * (1 - rate) / variance, clusters, n);
}

Interval newcombe(double auroc, double events, double non_events, double level) {
  const double z = normal_critical(level);
  const auto reach = [&](double c) {
    const double shared = (std::midpoint(events, non_events) - 1) * (((1 - c) / (2 - c)) + (c / (1 + c)));
    return z * std::sqrt(c * (1 - c) * (1 + shared) / (events * non_events));
  };
  return {auroc == 0 ? 0 : solve([&](double c) { return c + reach(c); }, auroc, 0, auroc),
          auroc == 1 ? 1 : solve([&](double c) { return c - reach(c); }, auroc, auroc, 1)};
}

Interval with_no_events(double expected, double level) { return {0, -std::log((1 - level) / 2) / expected}; }

Interval observed_over_expected(std::span<const double> truth, std::span<const double> risks, double level) {
  const double observed = std::accumulate(truth.begin(), truth.end(), 0.0);
  const double expected = std::accumulate(risks.begin(), risks.end(), 0.0);
  if (observed == 0) return with_no_events(expected, level);
  double variance = 0;
  for (size_t row = 0; row < truth.size(); ++row) {
    const double pull = (truth[row] / observed) - (risks[row] / expected);
    variance += pull * pull;
  }
  const Interval logs = wald(std::log(observed / expected), std::sqrt(variance), level);
  return {std::exp(logs.lower), std::exp(logs.upper)};
}

double delong_standard_error(std::span<const double> truth, std::span<const double> placements) {
  std::array<Doubles, 2> by_class;
  for (size_t row = 0; row < truth.size(); ++row) by_class[truth[row] == 1 ? 1 : 0].push_back(placements[row]);
  double variance = 0;
  for (const Doubles& values : by_class) {
    variance += values.size() < 2 ? kMissing : moments(values).variance / static_cast<double>(values.size() - 1);
  }
  return std::sqrt(variance);
}

Doubles holm(std::span<const double> p_values) {
  Rows order = all_rows(p_values.size());
  std::erase_if(order, [&](uint32_t i) { return std::isnan(p_values[i]); });
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return p_values[i]; });
  Doubles adjusted(p_values.size(), kMissing);
  double floor = 0;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    floor = std::max(floor, std::min(1.0, static_cast<double>(order.size() - rank) * p_values[order[rank]]));
    adjusted[order[rank]] = floor;
  }
  return adjusted;
}

}  // namespace wardcheck
