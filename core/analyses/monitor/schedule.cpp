#include "analyses/monitor/schedule.h"

#include "base/limits.h"
#include "metrics/describe.h"
#include "outcomes/outcome_kind.h"

namespace wardcheck {
namespace {

double share_awaited(const Cohort& cohort, const Rows& rows) {
  return share(std::ranges::count_if(rows, [&](uint32_t row) { return !cohort.has_outcome(row); }), rows.size());
}

// The first outcomes to come in are mostly events, so a period is judged on them only once it has about as many as
// usual.
bool awaits_outcomes(const Period& period, double usually_awaited) {
  constexpr double kSlack = 0.05;
  const double by_chance = 3 * std::sqrt(usually_awaited * (1 - usually_awaited) / static_cast<double>(period.n));
  return period.with_outcome == 0 || 1 - share(period.with_outcome, period.n) > usually_awaited + kSlack + by_chance;
}

// A few days of the week or month may have a mix of patients of their own. The rows are counted too, because some
// extracts give every row the first day of its month.
bool is_partial(const Schedule& schedule, size_t period, double share_of_days) {
  constexpr double kEnough = 2.0 / 3;
  Doubles sizes;
  for (size_t before = 0; before < period; ++before) sizes.push_back(static_cast<double>(schedule.periods[before].n));
  const double usual = sizes.empty() ? HUGE_VAL : quantile(sorted_observed(sizes), 0.5);
  return share_of_days < kEnough && static_cast<double>(schedule.periods[period].n) < kEnough * usual;
}

}  // namespace

Schedule schedule_of(const Cohort& cohort, const Cohort* reference, const Calendar& calendar,
                     std::optional<Day> baseline_end) {
  std::vector<Day> days = cohort.days;
  append(days, cohort.unscored_days);
  const auto [first_day, last_day] = std::ranges::minmax(days);
  const int first = calendar.period_of(first_day);
  const size_t count = calendar.period_of(last_day) - first + 1;
  if (count > limits::kPeriods) {
    refuse({Cause::past_limit, "monitor.by", cohort.table->name()}, "The dates of ", cohort.table->name(), " run from ",
           day_text(first_day), " to ", day_text(last_day), ", which is more than the limit of ", limits::kPeriods,
           " periods. Leave out any stray date (--where), or monitor by a longer period (--monitor).");
  }
  const Day end = baseline_end.value_or(first_day - 1);
  Schedule schedule{.first_watched = static_cast<size_t>(
                        std::clamp(calendar.period_of(end + 1) - first, 0, static_cast<int>(count)))};
  schedule.spans = calendar.length == PeriodLength::week ? Rows{1, 3, 6, 13, 26} : Rows{1, 3, 6};
  schedule.last_day = last_day;
  std::vector<Rows> members(count);
  Rows in_baseline;
  for (uint32_t row = 0; row < cohort.size(); ++row) {
    const auto period = static_cast<uint32_t>(calendar.period_of(cohort.days[row]) - first);
    const bool is_apart = cohort.days[row] <= end && period >= schedule.first_watched;
    schedule.period_of.push_back(is_apart ? Schedule::kNoPeriod : period);
    if (!is_apart) members[period].push_back(row);
    if (cohort.days[row] <= end) in_baseline.push_back(row);
  }
  const bool by_reference = !baseline_end && reference != nullptr;
  std::vector<size_t> unscored(count);
  for (const Day day : cohort.unscored_days) {
    const size_t period = calendar.period_of(day) - first;
    schedule.unscored_in_baseline += day <= end ? 1 : 0;
    unscored[period] += day > end || period < schedule.first_watched ? 1 : 0;
  }
  if (by_reference) schedule.unscored_in_baseline = reference->unscored_days.size();
  const double usually_awaited =
      by_reference ? share_awaited(*reference, all_rows(reference->size())) : share_awaited(cohort, in_baseline);
  for (size_t i = 0; i < count; ++i) {
    const int number = first + static_cast<int>(i);
    Rows known = members[i];
    std::erase_if(known, [&](uint32_t row) { return !cohort.has_outcome(row); });
    Period& period = schedule.periods.emplace_back(
        Period{calendar.label(number), day_text(calendar.last_day(number)), members[i].size(), known.size(),
               cohort.outcome.kind->count_events(cohort.outcome, known).events});
    period.unscored = unscored[i];
    const Day start = std::max(calendar.first_day(number), baseline_end ? end + 1 : calendar.first_day(number));
    const double share_of_days = (std::min(calendar.last_day(number), last_day) - start + 1.0) /
                                 (calendar.first_day(number + 1) - calendar.first_day(number));
    if (i < schedule.first_watched) {
      period.status = PeriodStatus::baseline;
    } else if (period.n == 0) {
      period.status = PeriodStatus::empty;
    } else if (is_partial(schedule, i, share_of_days)) {
      period.status = PeriodStatus::partial;
    } else {
      period.status = awaits_outcomes(period, usually_awaited) ? PeriodStatus::outcomes_awaited : PeriodStatus::judged;
    }
  }
  return schedule;
}

Day likely_baseline_end(Day first, Day last, const Calendar& calendar) {
  const int start = calendar.period_of(first);
  const int half = (calendar.period_of(last) - start + 1) / 2;
  return calendar.last_day(start + std::clamp(half, 1, calendar.periods_a_year()) - 1);
}

}  // namespace wardcheck
