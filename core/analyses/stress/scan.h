// Every input in turn, blacked out for everyone and jittered, on a sample of the cohort.
#pragma once

#include "analyses/stress/resiliency.h"
#include "analyses/stress/stress_plan.h"
#include "outcomes/curves.h"

namespace wardcheck {

constexpr size_t kScanRows = 20'000;

struct ScannedInput {
  size_t rank = 0;  // 1 costs the primary metric most
  Estimate resiliency;
  Estimate skill_kept;
  Estimate jitter_stability;
  Estimate decision_flip_rate;
  Effect effect;
  std::vector<BandPoint> by_rate;   // resiliency; the band is over patients and masks
  std::vector<BandPoint> by_scale;  // jitter stability, for one input
  WARDCHECK_FIELDS(ScannedInput, rank, resiliency, skill_kept, jitter_stability, decision_flip_rate, effect, by_rate,
                   by_scale)
};

// By model, in the order of harm.
using ScanResults = std::vector<Named<ScannedInput>>;

// Jitter is drawn against scale for `chosen`, or if that is empty for the input whose noise moves scores most.
void schedule_scan(const Study& study, const StressRequest& request, const std::string& chosen, Steps& steps,
                   ScanResults& results);

}  // namespace wardcheck
