// A study once its files are understood and its patients scored: what every analysis starts from.
#pragma once

#include "cohort/grouping.h"
#include "models/model.h"
#include "uncertainty/resampler.h"

namespace wardcheck {

// What a draft and a finished study have in common.
struct Setup {
  Workspace files;  // which the models and the cohorts point into
  std::vector<Model> models;
  const OutcomeKind* outcome_kind = nullptr;
  std::string task_source;
  Metrics metrics;
  const Metric* primary = nullptr;
  std::optional<double> threshold;  // a model may have its own instead
  std::optional<double> capacity;   // the share of patients to flag, in place of a threshold
  IntervalOptions intervals;
  SubgroupOptions subgroups;

  [[nodiscard]] const OutcomeKind& kind() const { return *outcome_kind; }
  [[nodiscard]] uint64_t seed() const { return intervals.seed; }
  [[nodiscard]] Estimate estimate(const Statistic& statistic) const { return to_estimate(statistic, intervals.level); }
  [[nodiscard]] Design design(const Cohort& cohort, std::string purpose) const;
  // Every column that feeds a model, once.
  [[nodiscard]] Strings input_columns() const;
  [[nodiscard]] bool can_be_stressed() const { return std::ranges::any_of(models, &Model::can_be_stressed); }
  // What subgroups, drift and stress are judged on: the primary metric first, then calibration and the decisions, as
  // far as the study measures them.
  [[nodiscard]] Metrics judged_metrics(const Model& model) const;
  // What is measured on changed rows: the primary metric, and for a lone output its skill and its calibration.
  [[nodiscard]] Metrics stress_metrics() const;
  // Refuses a name that is none of the task's metrics, blaming `setting`.
  [[nodiscard]] const Metric& metric_named(const std::string& name, std::string_view setting) const;
};

WARDCHECK_ENUM(CohortRole, current, reference)

struct ScoredCohort : Cohort {
  CohortRole role = CohortRole::current;
  std::vector<SharedScored> scored;  // by model
  std::vector<Grouping> groupings;
  // Every score that was kept, before one was picked for each stay. Empty unless the scores have times.
  struct Log {
    Timeline timeline;
    Rows cluster_of;
    std::vector<SharedScored> scored;
  } log;
  // If it is monitored, the same cohort with the rows that have no outcome yet.
  std::shared_ptr<const ScoredCohort> watched;
  // By model, the training rows, which have been set aside. Only a current cohort with such rows has any.
  std::vector<SharedScored> training;
};

// It is only ever reached as a constant: no analysis can change what another sees.
struct Study : Setup {
  ScoredCohort current;
  std::optional<ScoredCohort> reference;
};

// A cohort's rows as they are, for a model to score.
Variant unaltered(const Cohort& cohort);

}  // namespace wardcheck
