// Has a model changed since the reference, where, and by more than chance?
#pragma once

#include "analyses/drift/case_mix.h"
#include "analyses/drift/degradation.h"
#include "analyses/performance/performance.h"

namespace wardcheck {

WARDCHECK_ENUM(DriftNotice, ids_nearly_match)

// A degradation with the interval that applies to it, and what that interval allows us to say.
struct JudgedChange : Estimate {
  std::string verdict = "inconclusive";
  bool few_events = false;
};

template <typename Value>
struct ByMetricAndSlice {
  Named<Value> overall;
  Named<Named<Named<Value>>> slices;  // column, label, metric
};

struct Drift {
  DegradationSummary degradation_summary;
  Named<CaseMix> case_mix;
  // When patients return, their clusters are resampled in both cohorts at once.
  std::optional<ByMetricAndSlice<Estimate>> joint_intervals;
  ByMetricAndSlice<JudgedChange> changes;
  Named<Overlay> overlays;
  Performance reference;
};

// The result takes the model's performance on the current cohort. Joint intervals add to `resamplers`.
std::function<Drift(const Performance&)> diagnose_drift(Study& study, const ScoredCohort& reference, size_t model,
                                                        Measurements& before, const Measurements& after,
                                                        std::deque<Resampler>& resamplers);

}  // namespace wardcheck
