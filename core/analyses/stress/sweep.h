// One input moved over its range in the cohort, with everything else about each patient held.
#pragma once

#include "analyses/stress/perturbations.h"
#include "metrics/describe.h"

namespace wardcheck {

constexpr size_t kSweepRows = 2'000;

struct SweepPoint : Spread {
  double flag_rate = kMissing;
  WARDCHECK_FIELDS(SweepPoint, x, low, median, high, mean, n, flag_rate)
};

struct Sweep {
  std::string feature;
  std::string output;           // with several, the one that was asked for, or else that moves most in any model
  double threshold = kMissing;  // this model's, for that output
  size_t patients = 0;
  std::vector<SweepPoint> points;
  double own_value = kMissing;  // for one patient
  Doubles flips_at;             // for one patient: midway between neighbouring points with different decisions
  double share_flipping = kMissing;
  double share_flipping_back = kMissing;
  WARDCHECK_FIELDS(Sweep, feature, output, threshold, patients, points, own_value, flips_at, share_flipping,
                   share_flipping_back)
};

// By model; none for a model that does not take the feature.
using Sweeps = std::vector<std::optional<Sweep>>;

// Refuses a feature that is text or constant.
void schedule_sweep(const Study& study, const std::string& feature, const Perturbation& patients,
                    std::optional<size_t> output, Steps& steps, Sweeps& sweeps, Notices& notices);

}  // namespace wardcheck
