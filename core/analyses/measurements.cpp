#include "analyses/measurements.h"

namespace wardcheck {

Measurements::Measurements(const Study& study, const ScoredCohort& cohort) : models_(study.models.size()) {
  const std::string& name = name_of(cohort.role);
  const Metrics& label_metrics = study.kind().metrics().by_label;
  Resampler& overall = resamplers_.emplace_back(study.design(cohort, name));
  for (size_t model = 0; model < models_.size(); ++model) {
    const SharedScored& scored = cohort.scored[model];
    models_[model].overall = &overall.measure({.scored = scored, .metrics = study.metrics, .paired = true});
    for (size_t label = 0; !label_metrics.empty() && label < scored->labels(); ++label) {
      models_[model].by_label.push_back(&overall.measure({.scored = scored, .metrics = label_metrics, .label = label}));
    }
  }

  for (const Grouping& grouping : cohort.groupings) {
    Design design = study.design(cohort, concat(name, " by ", grouping.name));
    design.group_of = grouping.group_of;
    design.options.enabled = design.options.enabled && study.intervals.include_slices;
    Resampler& resampler = resamplers_.emplace_back(std::move(design));
    const std::vector<Rows> members = grouping.members();
    for (size_t model = 0; model < models_.size(); ++model) {
      Request request{
          .scored = cohort.scored[model], .metrics = study.judged_metrics(study.models[model]), .paired = true};
      models_[model].overall_beside_groups.push_back(cohort.role == CohortRole::current ? &resampler.measure(request)
                                                                                        : nullptr);
      request.metrics = study.metrics;
      auto& groups = models_[model].by_group.emplace_back();
      for (size_t group = 0; group < members.size(); ++group) {
        request.group = group;
        groups.push_back(cohort.count_patients(members[group]) < study.subgroups.min_slice_size
                             ? nullptr
                             : &resampler.measure(request));
      }
    }
  }
}

void Measurements::schedule(Steps& steps) { schedule_all(resamplers_, steps); }

Resampling::Resampling(const Study& study) : current(study, study.current) {
  if (study.reference) reference = std::make_unique<Measurements>(study, *study.reference);
}

void Resampling::schedule(Steps& steps) {
  current.schedule(steps);
  if (reference) reference->schedule(steps);
  schedule_all(others, steps);
}

Estimates estimates(const Setup& study, const Measured& measured) {
  Estimates all;
  for (const auto& [name, statistic] : measured) all.add(name, study.estimate(statistic));
  return all;
}

void schedule_all(std::deque<Resampler>& resamplers, Steps& steps) {
  for (Resampler& resampler : resamplers) steps.then("", resampler.work(), [&] { resampler.schedule(steps); });
}

}  // namespace wardcheck
