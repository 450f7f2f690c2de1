// Has a model changed since the reference, where, and by more than chance?
#pragma once

#include "analyses/drift/case_mix.h"
#include "analyses/drift/degradation.h"
#include "analyses/drift/pairs.h"
#include "analyses/performance/performance.h"

namespace wardcheck {

WARDCHECK_ENUM(DriftFinding, drift_better, drift_worse, drift_inconclusive, drift_without_interval, group_worse,
               hidden_group_worse, mostly_case_mix, new_groups, missing_share_changed, drift_moved, drift_unclear,
               drift_of_primary, group_moved, group_changes_not_judged)
WARDCHECK_ENUM(DriftNotice, ids_nearly_match)

// A degradation with the interval that applies to it, and what that interval allows us to say.
struct JudgedChange : Estimate {
  Verdict verdict = Verdict::inconclusive;
  bool few_events = false;
  bool concern = false;  // unlike the verdict, this allows for how much was looked at
  WARDCHECK_FIELDS(JudgedChange, estimate, lower, upper, method, status, interval_status, verdict, few_events, concern)
};

// In both, `slices` goes by column, then label, then metric.
struct JointIntervals {
  Estimates overall;
  Named<Named<Estimates>> slices;
  WARDCHECK_FIELDS(JointIntervals, overall, slices)
};

struct JudgedChanges {
  Named<JudgedChange> overall;
  Named<Named<Named<JudgedChange>>> slices;
  WARDCHECK_FIELDS(JudgedChanges, overall, slices)
};

struct Drift {
  DegradationSummary degradation_summary;
  Named<CaseMix> case_mix;
  // If some patients are in both cohorts, their rows in the two are resampled together, and these intervals apply.
  Omittable<JointIntervals> joint_intervals;
  JudgedChanges changes;
  Named<Overlay> overlays;
  Performance reference;
  WARDCHECK_FIELDS(Drift, degradation_summary, case_mix, joint_intervals, changes, overlays, reference)
};

// It also marks the concerns in `drift`.
void find_in_drift(const Study& study, size_t model, const CohortPairs& pairs, Drift& drift, Conclusions& conclusions);

AnalysisKind drift_analysis();

}  // namespace wardcheck
