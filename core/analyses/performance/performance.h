// How good one model is on one cohort.
#pragma once

#include "analyses/analysis.h"
#include "analyses/suspicions.h"

namespace wardcheck {

WARDCHECK_ENUM(PerformanceFinding, primary_metric, no_primary_metric, not_shown_above_chance, worse_than_chance,
               risks_too_high, risks_too_low, predictions_too_high, predictions_too_low, average_not_shown_off,
               too_extreme, too_timid, runs_backwards, weakest_label, label_miscalibrated, at_threshold,
               net_benefit_better, net_benefit_worse, net_benefit_inconclusive, subgroup_worse, cohort_too_small,
               average_near_target, curve_is_bent, subgroup_flags_differ, subgroups_not_judged)
WARDCHECK_ENUM(PerformanceNotice, labels_excluded)

struct Slice {
  size_t n = 0;
  std::string status;
  Estimates metrics;
  double events = kMissing;
  size_t missing_an_input = 0;
  bool few_events = false;  // under 20 events or non-events, in some class
  Estimate gap;             // how much better the primary metric is here than in the whole cohort
  Verdict verdict = Verdict::inconclusive;
  // Unlike the verdict, these allow for the number of subgroups.
  Strings concerns;         // the metrics on which it is shown to be worse than the whole cohort
  Named<size_t> rank;       // by each judged metric, among the column's subgroups: 1 is the worst
  Omittable<size_t> stays;  // if the rows are timed scores
  WARDCHECK_FIELDS(Slice, n, status, metrics, events, missing_an_input, few_events, gap, verdict, concerns, rank, stays)
};

// Net benefit beyond the better of treating everyone and treating no one.
struct Benefit {
  std::string best_without_model;
  double treat_all = 0;
  Estimate gain;
  WARDCHECK_FIELDS(Benefit, best_without_model, treat_all, gain)
};

struct Performance : Figures {
  Estimates metrics;
  Omittable<Named<Estimates>> per_label;  // if there are several outputs
  Strings excluded_labels;
  Omittable<Strings> labels_worst_first;  // the lowest AUROC, then any with a concern, then the rest by AUROC
  Named<Named<Slice>> slices;

  std::optional<Benefit> benefit;
  WARDCHECK_FIELDS(Performance, metrics, per_label, excluded_labels, labels_worst_first, slices, at_threshold, benefit,
                   sample_size, confusion, risk_curves, value_curves)
};

Pending<Performance> measure_performance(const Study& study, const ScoredCohort& cohort, size_t model,
                                         Measurements& measurements, Notices& notices);

// These also mark the concerns in `performance`, and rank its labels and subgroups.
void find_in_performance(const Study& study, size_t model, const ModelMeasurements& measured, Performance& performance,
                         Conclusions& conclusions);
void find_in_subgroups(const Study& study, size_t model, const ModelMeasurements& measured, Performance& performance,
                       Conclusions& conclusions);

AnalysisKind performance_analysis();

}  // namespace wardcheck
