// A log of scores as a cohort: its rows in order of stay and time, and their outcomes from timed events.
#pragma once

#include "cohort/cohort.h"

namespace wardcheck {

// The timeline has a time for each row. This orders the rows by ID and then by time, and numbers the stays.
void order_by_stay(Cohort& cohort, Notices& notices);

// Gives the rows their outcome, and leaves out those that can have none. `table` may be the cohort's own.
void label_by_events(Cohort& cohort, const Table& table, const CohortOptions& options, TimeReader& reader,
                     Notices& notices);

}  // namespace wardcheck
