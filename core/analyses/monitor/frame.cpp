#include "analyses/monitor/frame.h"

namespace wardcheck {
namespace {

// Slot 0 holds the baseline's rows that lie in no period of the list, and each period has the next.
std::vector<Stretches> stretches_by(const Frame& frame, const Rows& slot_of, const Rows& group_of, size_t groups) {
  const size_t slots = frame.schedule.periods.size() + 1;
  std::vector<Stretches> all(groups, {.begins = Rows(slots), .first_watched = frame.schedule.first_watched});
  std::vector<Rows> in_slot(slots);
  for (uint32_t row = 0; row < slot_of.size(); ++row) in_slot[slot_of[row]].push_back(row);
  for (size_t slot = 0; slot < slots; ++slot) {
    for (const uint32_t row : in_slot[slot]) all[group_of[row]].rows.push_back(row);
    for (Stretches& one : all) one.begins[slot] = one.rows.size();
  }
  for (Stretches& one : all)
    one.in_baseline =
        frame.cluster_of.empty() ? one.baseline().size() : count_numbers(gather(frame.cluster_of, one.baseline()));
  return all;
}

}  // namespace

Frame::Frame(const Study& study, const Calendar& calendar, std::optional<Day> baseline_end) {
  const ScoredCohort& current = *study.current.watched;
  const ScoredCohort* const reference = baseline_end || !study.reference ? nullptr : study.reference->watched.get();
  if (reference != nullptr) cohorts.push_back(reference);
  cohorts.push_back(&current);
  schedule = schedule_of(current, reference, calendar, baseline_end);

  Rows slot_of(reference == nullptr ? 0 : reference->size());
  for (const uint32_t period : schedule.period_of) slot_of.push_back(period == Schedule::kNoPeriod ? 0 : period + 1);
  size_t clusters = 0;
  for (const ScoredCohort* cohort : cohorts) {
    for (size_t i = 0; i < cohort->size(); ++i) {
      const size_t slot = slot_of[counts_outcome.size()];
      const bool is_judged =
          slot <= schedule.first_watched || schedule.periods[slot - 1].status == PeriodStatus::judged;
      counts_outcome.push_back(is_judged && cohort->has_outcome(i) ? 1 : 0);
    }
    for (const uint32_t cluster : cohort->cluster_of) cluster_of.push_back(clusters + cluster);
    clusters += cohort->cluster_names.size();
  }

  places = stretches_by(*this, slot_of, Rows(slot_of.size()), 1);
  for (size_t i = 0; i < current.groupings.size(); ++i) {
    const Grouping& own = current.groupings[i];
    if (own.over_time) continue;
    const Grouping both{.labels = labels_of_both(cohorts.front()->groupings[i], own)};
    const Rows group_of = joined([&](const ScoredCohort& cohort) {
      const Grouping& grouping = cohort.groupings[i];
      return gather(collect(grouping.labels,
                            [&](const auto& label) { return static_cast<uint32_t>(both.find(label).value_or(0)); }),
                    grouping.group_of);
    });
    std::vector<Stretches> groups = stretches_by(*this, slot_of, group_of, both.labels.size());
    for (size_t group = 0; group < groups.size(); ++group) {
      groups[group].place = {own.name, both.labels[group]};
      places.push_back(std::move(groups[group]));
    }
  }
}

Rows Frame::with_outcomes(std::span<const uint32_t> rows) const {
  Rows kept(rows.begin(), rows.end());
  std::erase_if(kept, [&](uint32_t row) { return counts_outcome[row] == 0; });
  return kept;
}

Scored Frame::scored(size_t model) const {
  const Scored& current = *cohorts.back()->scored[model];
  return cohorts.size() == 1 ? current : concatenate(*cohorts.front()->scored[model], current);
}

}  // namespace wardcheck
