// Intervals and tests that have a formula. `level` is a two-sided confidence level such as 0.95.
//
// They are from Wilson (JASA 1927;22:209); DeLong, DeLong and Clarke-Pearson (Biometrics 1988;44:837); and Holm (Scand
// J Stat 1979;6:65).
#pragma once

#include <span>

#include "base/types.h"

namespace wardcheck {

struct Interval {
  double lower = kMissing;
  double upper = kMissing;
};

// The half-width of a `level` interval, in standard errors.
double normal_critical(double level);
double student_critical(double level, size_t degrees_of_freedom);

double normal_two_sided_p(double z);
double student_two_sided_p(double t, size_t degrees_of_freedom);
double chi_square_p(double statistic, size_t degrees_of_freedom);

Interval wald(double estimate, double standard_error, double level);
Interval wilson(double proportion, double n, double level);

// How many independent trials these, each 0 or 1, are worth when they come in clusters. It lies between the number of
// clusters and the number of trials (after Korn and Graubard, Survey Methodology 1998;24:193).
double effective_trials(std::span<const double> trials, std::span<const uint32_t> cluster_of);

// For an AUROC, from the sizes of the two classes alone, so that it has a width even when the ranking is perfect
// (Newcombe, Stat Med 2006;25:559, method 5).
Interval newcombe(double auroc, double events, double non_events, double level);

// Poisson's exact interval for an O/E of 0.
Interval with_no_events(double expected, double level);

// For O/E, on the log scale, where the variance is the sum of (y/O - p/E)², unless there are no events.
Interval observed_over_expected(std::span<const double> truth, std::span<const double> risks, double level);

// The standard error of an AUROC from Ranks::placements, or of a paired difference from their differences.
// kMissing with fewer than two patients in a class.
double delong_standard_error(std::span<const double> truth, std::span<const double> placements);

// Holm's step-down adjustment. Missing p-values stay missing and do not count.
Doubles holm(std::span<const double> p_values);

}  // namespace wardcheck
