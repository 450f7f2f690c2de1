// Outcomes from a second table, joined by ID as text.
#pragma once

#include "cohort/cohort.h"

namespace wardcheck {

// Without an absent outcome, a patient who is not in `outcomes` is refused, unless incomplete rows are left out.
// `their_id` names the ID column of `outcomes` if it is not called as the cohort's is.
std::vector<OutcomeCells> join_outcomes(const Cohort& cohort, const Table& outcomes, const Strings& targets,
                                        const CohortOptions& options, Notices& notices, std::string_view their_id = "");

}  // namespace wardcheck
