#include <map>

#include "analyses/performance/performance.h"

namespace wardcheck {
namespace {

// Each subgroup against the whole cohort, on each of `metrics`.
Family suspect_subgroups(const Study& study, const Metrics& metrics, const ModelMeasurements& measured) {
  Family family;
  for (size_t i = 0; i < study.current.groupings.size(); ++i) {
    const Grouping& grouping = study.current.groupings[i];
    for (size_t group = 0; group < grouping.labels.size(); ++group) {
      const Measured* const own = measured.by_group[i][group];
      for (const Metric* metric : own == nullptr ? Metrics{} : metrics) {
        const Statistic& whole = measured.overall_beside_groups[i]->at(metric->name);
        family.push_back(
            suspect_shift(study, *metric, whole, own->at(metric->name)).at(grouping.name, grouping.labels[group]));
      }
    }
  }
  judge_together(study, family);
  return family;
}

// Concerns come first, then the other groups that could be judged, and last those whose estimates are mostly noise.
void mark_slices(const Family& family, Named<Named<Slice>>& slices) {
  auto order = collect(family, [](const Suspicion& member) { return &member; });
  std::ranges::stable_sort(order, std::greater{}, [](const Suspicion* member) {
    return std::tuple{member->is_concern(), !std::isnan(member->p), std::fmax(member->harm, -HUGE_VAL)};
  });
  std::map<std::pair<std::string_view, const Metric*>, size_t> ranked;
  for (const Suspicion* member : order) {
    Slice& slice = slices.get_or_add(member->subject).get_or_add(member->detail);
    slice.rank.add(member->metric->name, ++ranked[{member->subject, member->metric}]);
    if (member->is_concern()) slice.concerns.push_back(member->shift.metric);
  }
}

// A report that is silent about subgroups must not pass for one that found them sound.
void about_unjudged(const Study& study, const Family& family, Conclusions& conclusions) {
  size_t unjudged = 0;
  for (const Grouping& grouping : study.current.groupings) unjudged += grouping.labels.size();
  for (const Suspicion& member : family) unjudged -= member.metric == study.primary && !std::isnan(member.p) ? 1 : 0;
  if (unjudged == 0) return;
  const bool resampled = study.intervals.enabled && study.intervals.include_slices;
  conclusions.find({.question = Question::good,
                    .code = PerformanceFinding::subgroups_not_judged,
                    .tone = Tone::plain,
                    .subject = std::string(study.primary->name),
                    .detail = resampled ? "few_events" : "disabled",
                    .more = unjudged});
}

}  // namespace

void find_in_subgroups(const Study& study, size_t model, const ModelMeasurements& measured, Performance& performance,
                       Conclusions& conclusions) {
  const Metrics metrics = study.judged_metrics(study.models[model]);
  const Family family = suspect_subgroups(study, metrics, measured);
  mark_slices(family, performance.slices);
  for (const Metric* metric : metrics) {
    // Sicker groups are rightly flagged more often, so a flag rate that differs is noted and not held against the
    // model.
    const bool describes = metric->better == Better::neither;
    const auto [member, more] = worst_of(family, *metric, describes ? &Suspicion::is_shown : &Suspicion::is_concern);
    if (member == nullptr) continue;
    const Estimate& value = performance.slices.at(member->subject).at(member->detail).metrics.at(metric->name);
    conclusions
        .find(member->finding(
            Question::good, describes ? PerformanceFinding::subgroup_flags_differ : PerformanceFinding::subgroup_worse,
            describes ? Tone::plain : Tone::bad, value))
        .more = more;
  }
  // The groups are the same for every model, so this is said once.
  if (model == 0) about_unjudged(study, family, conclusions);
}

}  // namespace wardcheck
