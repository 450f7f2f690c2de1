// How the outcome, the predictions and chosen columns are distributed in two cohorts. Descriptive: no test is made.
#pragma once

#include "analyses/drift/options.h"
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
Named<Feature> features_of(const DriftOptions& options, const ScoredCohort& cohort, size_t model);

WARDCHECK_ENUM(DistributionType, numeric, categorical)

struct Distribution {
  DistributionType type{};
  std::string status;
  size_t n_reference = 0;
  size_t n_current = 0;
  size_t missing_reference = 0;
  size_t missing_current = 0;
  // Only numbers have these,
  Omittable<double> mean_reference;
  Omittable<double> mean_current;
  Omittable<double> std_reference;
  Omittable<double> std_current;
  Omittable<double> standardized_mean_change;
  Omittable<double> ks_distance;
  // and only categories have these.
  Omittable<std::optional<size_t>> min_observed_cell;
  Omittable<double> total_variation_distance;
  WARDCHECK_FIELDS(Distribution, type, status, n_reference, n_current, missing_reference, missing_current,
                   mean_reference, mean_current, std_reference, std_current, standardized_mean_change, ks_distance,
                   min_observed_cell, total_variation_distance)
};

// Shares of the observed values, to draw one over the other: in equal bins, or for the commonest categories.
struct Overlay {
  double low = kMissing;
  double high = kMissing;
  Strings categories;
  Doubles reference;
  Doubles current;
  WARDCHECK_FIELDS(Overlay, low, high, categories, reference, current)
};

std::pair<Distribution, Overlay> compare_distributions(const Feature& reference, const Feature& current);

}  // namespace wardcheck
