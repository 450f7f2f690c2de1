// Every metric of every model on one cohort: overall, by label and by subgroup. All models share the resamples.
#pragma once

#include "study/study.h"

namespace wardcheck {

struct ModelMeasurements {
  const Measured* overall = nullptr;
  std::vector<const Measured*> by_label;               // for a task with several outputs
  std::vector<std::vector<const Measured*>> by_group;  // for each grouping; null for a group that is too small
  std::vector<const Measured*> overall_beside_groups;  // the judged metrics, on each grouping's resamples
};

class Measurements {
 public:
  // Cohorts with different roles are resampled independently.
  Measurements(const Study& study, const ScoredCohort& cohort);

  [[nodiscard]] const ModelMeasurements& of(size_t model) const { return models_[model]; }

  // For more that is to be paired with the overall metrics.
  Resampler& resampler() { return resamplers_.front(); }

  void schedule(Steps& steps);

 private:
  std::deque<Resampler> resamplers_;
  std::vector<ModelMeasurements> models_;
};

// All the resampling of a study. Analyses add to it, and it is then run once.
struct Resampling {
  explicit Resampling(const Study& study);
  Measurements& of(const ScoredCohort& cohort) { return cohort.role == CohortRole::current ? current : *reference; }
  void schedule(Steps& steps);

  Measurements current;
  std::unique_ptr<Measurements> reference;  // null if the study has none
  std::deque<Resampler> others;             // of anything but one cohort's patients
};

// What is asked of a resampler can be read only once it has run. This does the reading.
template <typename Result>
using Pending = std::function<Result()>;

using Estimates = Named<Estimate>;
Estimates estimates(const Setup& study, const Measured& measured);

// Runs each resampler's steps, with progress in step with its work.
void schedule_all(std::deque<Resampler>& resamplers, Steps& steps);

}  // namespace wardcheck
