// Intervals for when the events are too few for the bootstrap's percentiles.
//
// The resamples then still give a fair standard error, but not the shape of the tails. So the interval is Student's, on
// a scale that has no ends, such as the logit of an AUROC (Qin and Hotilovac, Stat Methods Med Res 2008;17:207).
#pragma once

#include <optional>

#include "metrics/metric.h"
#include "uncertainty/formulas.h"

namespace wardcheck {

// What a statistic rests on. With clusters, the sizes of the classes count clusters.
struct Support {
  const Metric* metric = nullptr;  // null for a mean, and for anything derived from other statistics
  double fewest = HUGE_VAL;        // in the rarer class; for a measurement, in all
  double others = HUGE_VAL;        // in the commoner class
  double denominator = kMissing;   // if the metric has one
  // Measurements that all move by one amount have truly moved by it. Counts that no resample varies are only few.
  bool of_measurements = false;
  double events = kMissing;  // of a lone label
};

// With several labels each size is a harmonic mean, since the rarest labels set the variance of an average over them.
Support class_sizes(const Scored& scored, bool has_classes, std::span<const uint32_t> cluster_of);

// Of a standard error that rests on so many events. The other class steadies it, so there are more than events - 1. The
// factor is the one that gave 95% in tests/core/simulations/coverage.cpp.
size_t degrees_of_freedom(double events);

struct MadeInterval : Interval {
  std::string_view method;
};

// None if the events are many, or the metric keeps its percentiles.
std::optional<MadeInterval> interval_for_few_events(double point, double standard_error, const Support& support,
                                                    double level);

// For when every resample gives the same value. None if the metric has no formula for that.
std::optional<MadeInterval> interval_without_variation(double point, const Support& support, double level);

}  // namespace wardcheck
