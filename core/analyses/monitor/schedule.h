// A monitored cohort's periods: how many rows each has, and whether it can be judged.
#pragma once

#include "analyses/monitor/result.h"
#include "cohort/cohort.h"

namespace wardcheck {

struct Schedule {
  std::vector<Period> periods;  // from the first row's to the last's, with no gap
  size_t first_watched = 0;     // those before it lie wholly in the baseline
  Rows period_of;               // for each row; kNoPeriod for a row of the baseline in a period that outlasts it
  static constexpr uint32_t kNoPeriod = UINT32_MAX;
  size_t unscored_in_baseline = 0;
  Day last_day = 0;
  // The lengths of the stretches that are tested. A sudden change shows in one period, and a slight one only in half a
  // year.
  Rows spans;
};

// With no `baseline_end`, every period is watched, and `reference` is the baseline. Refuses too many periods.
Schedule schedule_of(const Cohort& cohort, const Cohort* reference, const Calendar& calendar,
                     std::optional<Day> baseline_end);

// The end of the first year or, with under two years of rows, of the first half of the periods.
Day likely_baseline_end(Day first, Day last, const Calendar& calendar);

}  // namespace wardcheck
