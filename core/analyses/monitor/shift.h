// Whether a mean over some periods has left its baseline.
//
// The limit lies far out in the tail, where the normal curve is wrong for rare events and skewed values. So the shift
// is judged as if it were a Poisson count of the largest sort of term that the data hold (after Bennett, JASA
// 1962;57:33). One wild value, or one long stay, then cannot raise an alarm by itself.
#pragma once

#include "base/types.h"

namespace wardcheck {

// Sums over independent units, each of which has a residual from the baseline's mean.
struct Scatter {
  double units = 0;
  double weight = 0;  // 0 if there is no mean
  double sum = 0;
  double squares = 0;
  double high_fourths = 0;  // of the positive residuals
  double low_fourths = 0;

  void add(double residual) {
    const double square = residual * residual;
    ++units;
    sum += residual;
    squares += square;
    high_fourths += residual > 0 ? square * square : 0;
    low_fourths += residual > 0 ? 0 : square * square;
  }
  Scatter& operator+=(const Scatter& other);

  [[nodiscard]] double shift() const { return ratio(sum, weight); }
  // Of the shift of a stretch with this weight, if it scatters as this one does.
  [[nodiscard]] double standard_error(double other_weight) const;
};

// The size of the shift, as a normal deviate with about the same tail. `may_differ` says that the span may scatter more
// than the baseline even when nothing has changed, as clusters can.
double deviate_of(const Scatter& baseline, const Scatter& span, bool may_differ);

// The least shift in a `direction` of 1 or -1 that would reach `limit` in a span of this weight. kMissing if none
// would.
double least_shift_seen(const Scatter& baseline, double weight, double direction, double limit);

// The same for a share that the baseline has none of, or all of: how many units would have to differ.
double least_units_seen(const Scatter& baseline, double weight, double limit);

// The limit that keeps the chance of any alarm in `tests` under `rate`, by Bonferroni's rule.
double limit_for(double rate, double tests);

}  // namespace wardcheck
