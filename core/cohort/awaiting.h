// The rows of a monitored cohort that have no outcome yet. Their inputs and scores are watched, and nothing else uses
// them. Until they are left out, they hold another row's outcome in place of their own.
#pragma once

#include "cohort/cohort.h"

namespace wardcheck {

// `missing` are positions, and some other row has an outcome.
void await_outcomes(Cohort& cohort, OutcomeCells& cells, const Rows& missing);

// Marks the rows within the outcome lag of the cohort's last day.
void await_recent_outcomes(Cohort& cohort, const PeriodOptions& options);

// Leaves those rows out, and gives the positions kept.
Rows keep_known_outcomes(Cohort& cohort);

}  // namespace wardcheck
