// How the outcome, the predictions and chosen columns are distributed in two cohorts. Descriptive: no test is made.
#pragma once

#include "metrics/describe.h"
#include "study/study.h"

namespace wardcheck {

// One cohort's values. A category is its position among `labels`.
struct Feature {
  bool numeric = true;
  Doubles values;
  Strings labels;
};

// target, prediction, and the study's metadata columns.
Named<Feature> features_of(const Study& study, const ScoredCohort& cohort, size_t model);

struct Distribution {
  bool numeric = true;
  std::string status;
  size_t n_reference = 0;
  size_t n_current = 0;
  size_t missing_reference = 0;
  size_t missing_current = 0;
  Moments reference;
  Moments current;
  double standardized_mean_change = kMissing;
  double ks_distance = kMissing;
  double min_observed_cell = kMissing;
  double total_variation_distance = kMissing;
};

// Shares of the observed values, to draw one over the other: in equal bins, or for the commonest categories.
struct Overlay {
  double low = kMissing;
  double high = kMissing;
  Strings categories;
  Doubles reference;
  Doubles current;
};

std::pair<Distribution, Overlay> compare_distributions(const Feature& reference, const Feature& current);

}  // namespace wardcheck
