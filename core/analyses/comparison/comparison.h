// Every pair of models, on the same patients and resamples. Positive means that a is better.
#pragma once

#include "analyses/measurements.h"

namespace wardcheck {

struct Difference : Estimate {
  double a = kMissing;  // each model's own value, with its sign
  double b = kMissing;
  double p_value = kMissing;
  double p_value_holm = kMissing;  // with three or more models
  std::string test = "none";
};

struct Comparison {
  std::string a;
  std::string b;
  Named<Difference> metrics;
  std::string verdict;
  std::optional<bool> a_noninferior;
};

// Adds the permutation tests' resampler to `resamplers`.
Pending<std::vector<Comparison>> compare_models(const Study& study, const Measurements& measurements,
                                                std::deque<Resampler>& resamplers);

}  // namespace wardcheck
