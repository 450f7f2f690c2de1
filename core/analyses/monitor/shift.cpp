#include "analyses/monitor/shift.h"

#include "uncertainty/formulas.h"

namespace wardcheck {

Scatter& Scatter::operator+=(const Scatter& other) {
  units += other.units;
  weight += other.weight;
  sum += other.sum;
  squares += other.squares;
  high_fourths += other.high_fourths;
  low_fourths += other.low_fourths;
  return *this;
}

double Scatter::standard_error(double other_weight) const {
  return std::sqrt(squares / weight * ((1 / other_weight) + (1 / weight)));
}

double deviate_of(const Scatter& baseline, const Scatter& span, bool may_differ) {
  Scatter both = baseline;
  both += span;
  if (both.squares == 0 || span.sum == 0) return 0;
  // With nothing changing, each unit could as well have fallen in the span, with this chance.
  const double inside = span.weight / both.weight;
  const double outside = 1 - inside;
  const double excess = outside * std::abs(span.sum);
  double variance = inside * outside * both.squares;
  if (may_differ) {
    const double own_squares = span.squares - (span.sum * span.sum / span.units);
    variance = std::max(variance, (outside * outside * own_squares) + (inside * inside * baseline.squares));
  }
  const auto [along, against] =
      span.sum > 0 ? std::pair{both.high_fourths, both.low_fourths} : std::pair{both.low_fourths, both.high_fourths};
  const double jump = std::max(outside * std::sqrt(along / both.squares), inside * std::sqrt(against / both.squares));
  const double rise = jump * excess / variance;
  if (rise < 1e-6) return excess / std::sqrt(variance);
  return std::sqrt(2 * variance * (((1 + rise) * std::log1p(rise)) - rise)) / jump;
}

double least_shift_seen(const Scatter& baseline, double weight, double direction, double limit) {
  const double part = weight / baseline.weight;
  const auto reaches = [&](double size) {
    const double sum = direction * size * weight;
    const double units = part * baseline.units;
    return deviate_of(baseline,
                      {units, weight, sum, (part * baseline.squares) + (sum * sum / units),
                       part * baseline.high_fourths, part * baseline.low_fourths},
                      false) >= limit;
  };
  double low = limit * baseline.standard_error(weight);
  double high = 8 * low;
  if (!(low > 0) || !reaches(high)) return kMissing;
  while (high > 1.005 * low) {
    const double middle = std::sqrt(low * high);
    (reaches(middle) ? high : low) = middle;
  }
  return high;
}

double least_units_seen(const Scatter& baseline, double weight, double limit) {
  const double units = weight * baseline.units / baseline.weight;
  for (int count = 1; count <= units; ++count) {
    const auto odd = static_cast<double>(count);
    if (deviate_of({baseline.units, baseline.units}, {units, units, odd, odd, odd}, false) >= limit) return odd;
  }
  return kMissing;
}

double limit_for(double rate, double tests) { return normal_critical(1 - (rate / tests)); }

}  // namespace wardcheck
