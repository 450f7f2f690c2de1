#include "analyses/measurements.h"

namespace wardcheck {

Measurements::Measurements(const Study& study, const ScoredCohort& cohort, const std::string& name)
    : models_(study.models.size()) {
  const Metrics& label_metrics = study.kind().metrics().by_label;
  Resampler& overall = resamplers_.emplace_back(study.design(cohort, name));
  for (size_t model = 0; model < models_.size(); ++model) {
    const SharedScored& scored = cohort.scored[model];
    models_[model].overall = &overall.measure({.scored = scored, .metrics = study.metrics, .paired = true});
    for (size_t label = 0; study.kind().has_several_outputs && label < scored->labels(); ++label) {
      models_[model].by_label.push_back(&overall.measure({.scored = scored, .metrics = label_metrics, .label = label}));
    }
  }

  for (const Grouping& grouping : cohort.groupings) {
    Design design = study.design(cohort, concat(name, " by ", grouping.name));
    design.group_of = grouping.group_of;
    design.options.enabled = design.options.enabled && study.settings.slice_uncertainty;
    Resampler& resampler = resamplers_.emplace_back(std::move(design));
    const std::vector<Rows> members = grouping.members();
    for (size_t model = 0; model < models_.size(); ++model) {
      Request request{.scored = cohort.scored[model], .metrics = {study.primary}, .paired = true};
      models_[model].overall_beside_groups.push_back(&cohort == &study.current ? &resampler.measure(request) : nullptr);
      request.metrics = study.metrics;
      auto& groups = models_[model].by_group.emplace_back();
      for (size_t group = 0; group < members.size(); ++group) {
        request.group = group;
        groups.push_back(members[group].size() < whole(study.settings.min_slice_size) ? nullptr
                                                                                      : &resampler.measure(request));
      }
    }
  }
}

void Measurements::schedule(Steps& steps) { schedule_all(resamplers_, steps); }

void schedule_all(std::deque<Resampler>& resamplers, Steps& steps) {
  for (Resampler& resampler : resamplers) steps.then("", resampler.work(), [&] { resampler.schedule(steps); });
}

}  // namespace wardcheck
