// A study once its files are understood: what every analysis starts from.
#pragma once

#include "cohort/grouping.h"
#include "models/model.h"
#include "models/variant.h"
#include "uncertainty/resampler.h"

namespace wardcheck {

WARDCHECK_ENUM(StudyNotice, default_threshold, threshold_out_of_range)

struct ScoredCohort : Cohort {
  std::vector<SharedScored> scored;  // by model
  std::vector<Grouping> groupings;

  // Its rows as they are, for a model to score.
  [[nodiscard]] Variant unaltered() const;
};

struct Study {
  Settings settings;
  std::vector<Model> models;
  std::string task_source;
  ScoredCohort current;
  std::optional<ScoredCohort> reference;
  Metrics metrics;
  const Metric* primary = nullptr;
  Notices notices;

  [[nodiscard]] const OutcomeKind& kind() const { return *current.outcome.kind; }
  [[nodiscard]] uint64_t seed() const { return static_cast<uint64_t>(settings.seed); }
  [[nodiscard]] Estimate estimate(const Statistic& statistic) const {
    return to_estimate(statistic, settings.confidence_level);
  }
  [[nodiscard]] IntervalOptions interval_options() const;
  [[nodiscard]] Design design(const Cohort& cohort, std::string purpose) const;

  // Every column that feeds a model, once.
  [[nodiscard]] Strings input_columns() const;
};

// An analysis asks its resamplers first. What it returns may be called once they have run.
template <typename Result>
using Pending = std::function<Result()>;

// How much better `first` is than `second`, in the metric's own units.
Statistic improvement(const Metric& metric, const Statistic& first, const Statistic& second);

// "better" or "worse" if the whole interval of an improvement lies beyond `margin`, else "inconclusive".
std::string verdict_on(const Estimate& gain, double margin = 0);

}  // namespace wardcheck
