// Outcomes from a second table, joined by ID as text.
#pragma once

#include "cohort/cohort.h"

namespace wardcheck {

// A column of an outcomes table that seems to say which kind of event each row is.
struct EventKinds {
  std::string column;
  std::vector<Level> kinds;
  WARDCHECK_FIELDS(EventKinds, column, kinds)
};

// The text columns with a few values, other than the ID, the outcome and dates.
std::vector<EventKinds> find_event_kinds(const Table& outcomes, const Strings& other_roles);

// Without an absent outcome, a patient who is not in the outcomes table is refused, unless incomplete rows are left
// out.
std::vector<OutcomeCells> join_outcomes(const Cohort& cohort, const CohortSource& source, const CohortOptions& options,
                                        Notices& notices);

// Whether a column holds words such as "Fall" and "Death", and no yes or no.
bool names_kinds(const Table& outcomes, const Column& column);

}  // namespace wardcheck
