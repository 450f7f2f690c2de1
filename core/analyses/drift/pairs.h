// A model's metrics on the reference and now, from resamples that may be subtracted.
#pragma once

#include "analyses/measurements.h"

namespace wardcheck {

struct ThenAndNow {
  const Measured* then = nullptr;
  const Measured* now = nullptr;
};

struct CohortPairs {
  ThenAndNow overall;
  Named<Named<ThenAndNow>> slices;  // by column, then label: those that are large enough in both cohorts
};

// For cohorts with no patient in common.
CohortPairs independent_pairs(const Study& study, const ScoredCohort& reference, const ModelMeasurements& then,
                              const ModelMeasurements& now);

// For cohorts that share patients, each of whom is resampled with their rows in both. It adds to `resamplers`.
CohortPairs request_joint_pairs(const Study& study, const ScoredCohort& reference, size_t model,
                                std::deque<Resampler>& resamplers);

}  // namespace wardcheck
