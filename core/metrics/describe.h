// Plain descriptions of a list of numbers. Missing values are left out; variances divide by n unless said otherwise.
#pragma once

#include <span>

#include "base/names.h"
#include "base/types.h"

namespace wardcheck {

// False if any is missing.
bool all_within(std::span<const double> values, double low, double high);

struct Moments {
  size_t n = 0;
  double mean = kMissing;
  double variance = kMissing;  // exactly 0 when min = max
  double min = kMissing;
  double max = kMissing;

  [[nodiscard]] bool constant() const { return !(min < max); }
  [[nodiscard]] double sd() const;
  [[nodiscard]] double sample_sd() const;  // divides by n - 1
};

Moments moments(std::span<const double> values);

// The positions of `values` from smallest to largest, ties in their given order. No value may be missing.
Rows ascending_order(std::span<const double> values);

struct Distinct {
  Doubles values;  // ascending
  Rows of_row;
};

// Likewise, no value may be missing.
Distinct distinct_of(std::span<const double> values);

Doubles sorted_observed(std::span<const double> values);

// Interpolates linearly at q (n - 1). kMissing for an empty list.
double quantile(std::span<const double> sorted, double q);

// Equal bins from `low` to `high`; values outside fall in the end bins.
struct Histogram {
  double low = 0;
  double high = 1;
  Doubles counts;

  [[nodiscard]] size_t bin_of(double value) const;
  WARDCHECK_FIELDS(Histogram, low, high, counts)
};

Histogram histogram(std::span<const double> values, double low, double high, size_t bins);

// Where each of about `groups` groups of equal size ends, none under 20 if it can be helped, and no tie split.
Rows group_ends(std::span<const double> sorted, size_t groups);

// The 10th, 50th and 90th percentiles of y at one x.
struct Spread {
  double x = 0;
  double low = 0;
  double median = 0;
  double high = 0;
  double mean = 0;
  size_t n = 0;
  WARDCHECK_FIELDS(Spread, x, low, median, high, mean, n)
};

Spread spread_at(double x, std::span<const double> y);

// Up to `groups` groups of about equal size along x, never splitting a tie; each at its mean x.
std::vector<Spread> spread_along(std::span<const double> x, std::span<const double> y, size_t groups);

// The largest gap between two empirical distribution functions.
struct KsGap {
  double distance = kMissing;
  double at = kMissing;  // it is between the shares of the values that are at most this
};
KsGap ks_gap(std::span<const double> sorted_a, std::span<const double> sorted_b);

}  // namespace wardcheck
