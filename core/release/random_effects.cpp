#include "release/random_effects.h"

#include <cmath>

#include "metrics/describe.h"

namespace wardcheck {
namespace {

// With weights w = 1 / (v + tau²) and residuals r about the weighted mean.
struct WeightedSums {
  double w = 0;
  double ww = 0;
  double mean = 0;
  double wrr = 0;
  double wwrr = 0;
  double log_w = 0;

  [[nodiscard]] double log_likelihood() const { return log_w - std::log(w) - wrr; }
  [[nodiscard]] bool rising() const { return wwrr > w - (ww / w); }
};

WeightedSums sums_at(std::span<const double> y, std::span<const double> v, double tau2) {
  WeightedSums sums;
  for (size_t i = 0; i < y.size(); ++i) {
    sums.w += 1 / (v[i] + tau2);
    sums.mean += y[i] / (v[i] + tau2);
  }
  sums.mean /= sums.w;
  for (size_t i = 0; i < y.size(); ++i) {
    const double w = 1 / (v[i] + tau2);
    const double r = y[i] - sums.mean;
    sums.ww += w * w;
    sums.wrr += w * r * r;
    sums.wwrr += w * w * r * r;
    sums.log_w += std::log(w);
  }
  return sums;
}

// The restricted likelihood can have more than one peak. So tau² is stepped down by a tenth at a time, each step that
// holds a peak is bisected, and the highest peak is kept.
double restricted_tau2(std::span<const double> y, std::span<const double> v) {
  constexpr int kRungs = 400;
  const Moments range = moments(y);
  double best = 0;
  double top = 4 * (std::pow(range.max - range.min, 2) + moments(v).max);
  for (int rung = 1; rung <= kRungs; ++rung) {
    double low = rung == kRungs ? 0 : top * 0.9;
    double high = std::exchange(top, low);
    if (!sums_at(y, v, low).rising() || sums_at(y, v, high).rising()) continue;
    for (int halving = 0; halving < 60; ++halving)
      (sums_at(y, v, (low + high) / 2).rising() ? low : high) = (low + high) / 2;
    if (sums_at(y, v, low).log_likelihood() > sums_at(y, v, best).log_likelihood()) best = low;
  }
  return best;
}

}  // namespace

RandomEffects random_effects(std::span<const double> estimates, std::span<const double> variances, double level) {
  const size_t k = estimates.size();
  const auto freedom = static_cast<double>(k - 1);
  const double tau2 = restricted_tau2(estimates, variances);
  const WeightedSums fitted = sums_at(estimates, variances, tau2);
  const WeightedSums fixed = sums_at(estimates, variances, 0);
  const double typical_variance = freedom / (fixed.w - (fixed.ww / fixed.w));
  const double variance = std::max(fitted.wrr / freedom, 1.0) / fitted.w;
  const auto around_mean = [&](double spread, size_t degrees) {
    const double half = student_critical(level, degrees) * std::sqrt(spread);
    return Interval{fitted.mean - half, fitted.mean + half};
  };
  return {fitted.mean, around_mean(variance, k - 1), tau2, tau2 / (tau2 + typical_variance),
          k > 2 ? around_mean(tau2 + variance, k - 2) : Interval{}};
}

}  // namespace wardcheck
