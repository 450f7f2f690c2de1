#include "analyses/drift/pairs.h"

#include <unordered_map>

namespace wardcheck {
namespace {

// The reference's rows and then the current ones, with one number for a patient who is in both.
Design joint_design(const Study& study, const ScoredCohort& reference) {
  Design design{"both cohorts", reference.size() + study.current.size(), study.intervals};
  std::unordered_map<std::string_view, uint32_t> numbers;
  for (const Cohort* cohort : {&reference, &study.current}) {
    for (const uint32_t cluster : cohort->cluster_of) {
      design.cluster_of.push_back(numbers.try_emplace(cohort->cluster_names[cluster], numbers.size()).first->second);
    }
  }
  return design;
}

// `pair` is given a group's position in the reference and now.
Named<ThenAndNow> pair_groups(const Study& study, const Cohort& reference, const Grouping& old_groups,
                              const Grouping& new_groups, const std::function<ThenAndNow(size_t, size_t)>& pair) {
  const std::vector<Rows> old_members = old_groups.members();
  const std::vector<Rows> new_members = new_groups.members();
  Named<ThenAndNow> pairs;
  for (size_t now = 0; now < new_members.size(); ++now) {
    const auto then = old_groups.find(new_groups.labels[now]);
    if (then && std::min(reference.count_patients(old_members[*then]),
                         study.current.count_patients(new_members[now])) >= study.subgroups.min_slice_size)
      pairs.add(new_groups.labels[now], pair(*then, now));
  }
  return pairs;
}

}  // namespace

CohortPairs independent_pairs(const Study& study, const ScoredCohort& reference, const ModelMeasurements& then,
                              const ModelMeasurements& now) {
  CohortPairs pairs{{then.overall, now.overall}};
  for (size_t i = 0; study.intervals.include_slices && i < reference.groupings.size(); ++i) {
    const Grouping& new_groups = study.current.groupings[i];
    pairs.slices.add(
        new_groups.name,
        pair_groups(study, reference, reference.groupings[i], new_groups, [&](size_t old_group, size_t new_group) {
          return ThenAndNow{then.by_group[i][old_group], now.by_group[i][new_group]};
        }));
  }
  return pairs;
}

CohortPairs request_joint_pairs(const Study& study, const ScoredCohort& reference, size_t model,
                                std::deque<Resampler>& resamplers) {
  const auto both = std::make_shared<Scored>(concatenate(*reference.scored[model], *study.current.scored[model]));
  Metrics metrics = study.metrics;
  std::erase_if(metrics, [judged = study.judged_metrics(study.models[model])](const Metric* metric) {
    return !metric->comparable() && !includes(judged, metric);
  });
  const auto request = [&](size_t old_group, size_t new_group) {
    const auto measure = [&](size_t group) {
      return &resamplers.back().measure({.scored = both, .metrics = metrics, .group = group, .paired = true});
    };
    return ThenAndNow{measure(old_group), measure(new_group)};
  };
  Design design = joint_design(study, reference);
  design.group_of.assign(reference.size(), 0);
  design.group_of.resize(design.size, 1);
  resamplers.emplace_back(design);
  CohortPairs pairs{request(0, 1)};
  for (size_t i = 0; study.intervals.include_slices && i < reference.groupings.size(); ++i) {
    const Grouping& old_groups = reference.groupings[i];
    const Grouping& new_groups = study.current.groupings[i];
    const auto offset = static_cast<uint32_t>(old_groups.labels.size());
    design.group_of = old_groups.group_of;
    for (const uint32_t group : new_groups.group_of) design.group_of.push_back(offset + group);
    resamplers.emplace_back(design);
    pairs.slices.add(new_groups.name,
                     pair_groups(study, reference, old_groups, new_groups, [&](size_t old_group, size_t new_group) {
                       return request(old_group, offset + new_group);
                     }));
  }
  return pairs;
}

}  // namespace wardcheck
