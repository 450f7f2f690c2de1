// How good one model is on one cohort.
#pragma once

#include "analyses/measurements.h"

namespace wardcheck {

WARDCHECK_ENUM(PerformanceNotice, labels_excluded)

using Estimates = Named<Estimate>;

Estimates estimates(const Study& study, const Measured& measured);

struct Slice {
  size_t n = 0;
  std::string status;
  Estimates metrics;
  double events = kMissing;
  size_t missing_an_input = 0;
  bool few_events = false;  // under 20 events or non-events, in some class
  Estimate gap;             // how much better the primary metric is here than in the whole cohort
  std::string verdict = "inconclusive";
};

// Net benefit beyond the better of treating everyone and treating no one.
struct Benefit {
  std::string best_without_model;
  double treat_all = kMissing;
  Estimate gain;
};

struct Performance : Figures {
  Estimates metrics;
  Named<Estimates> per_label;
  Strings excluded_labels;
  Named<Named<Slice>> slices;

  std::optional<Benefit> benefit;
};

Pending<Performance> measure_performance(Study& study, const ScoredCohort& cohort, size_t model,
                                         Measurements& measurements);

}  // namespace wardcheck
