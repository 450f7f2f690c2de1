// A number with its interval, or the reason that either is absent.
#pragma once

#include <functional>
#include <string>

#include "base/names.h"
#include "uncertainty/few_events.h"

namespace wardcheck {

struct Estimate {
  double estimate = kMissing;
  double lower = kMissing;
  double upper = kMissing;
  std::string method = "none";
  std::string status = "not_run";
  std::string interval_status = "undefined_point_estimate";

  [[nodiscard]] bool exists() const { return status == kEvaluated; }
  [[nodiscard]] bool has_interval() const { return interval_status == kEvaluated; }
  WARDCHECK_FIELDS(Estimate, estimate, lower, upper, method, status, interval_status)
};

// The status of an interval that is absent because every resample gave the same value.
constexpr std::string_view kNoVariation = "no_variation";

Estimate no_estimate(std::string_view reason);

// A number and its value in each resample. Statistics from the same resamples, or from independent ones, combine
// replicate by replicate: that is how ratios and differences get their intervals.
struct Statistic {
  double point = kMissing;
  std::string_view status = "not_run";
  Doubles replicates;
  // If there are any, these give the interval's two ends in place of the replicates.
  Doubles for_lower;
  Doubles for_upper;
  std::string_view method = "none";
  std::string_view withheld = "not_available";  // why there are no replicates
  Interval formula;                             // used in place of the replicates if `formula_method` is set
  std::string_view formula_method;
  Support support;

  [[nodiscard]] size_t valid_replicates() const;
};

// Applies `function` to the points and to each replicate. A result that does not exist gets the status of the first
// part that does not, else `if_undefined`.
Statistic derive(const std::vector<const Statistic*>& parts,
                 const std::function<double(std::span<const double>)>& function,
                 std::string_view if_undefined = "undefined");

// The standard deviation of the replicates. kMissing unless at least 20 of them are defined, and 80% of them all.
double standard_error(const Statistic& statistic);

// An interval always holds its estimate, and one that rests on counts always has a width.
Estimate to_estimate(const Statistic& statistic, double level);

}  // namespace wardcheck
