// Outcomes from a second table, joined by ID.
#pragma once

#include "cohort/listing.h"

namespace wardcheck {

// Without an absent outcome, a patient who is not in the outcomes table is refused, unless incomplete rows are left
// out.
std::vector<OutcomeCells> join_outcomes(const Cohort& cohort, const CohortSource& source, const CohortOptions& options,
                                        Notices& notices);

// An outcome of 0 for each row that is absent and 1 for the others, as a table of one cell that is named after `table`.
OutcomeCells being_listed(const Table& table, const Rows& rows);

// Whether a column holds words such as "Fall" and "Death", and no yes or no.
bool names_kinds(const Table& outcomes, const Column& column);

}  // namespace wardcheck
