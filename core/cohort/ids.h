// A cohort's IDs: their order, and what becomes of one that repeats.
#pragma once

#include "cohort/cohort.h"

namespace wardcheck {

// Refuses an empty ID.
void require_ids(const Cohort& cohort);
void order_by_id(Cohort& cohort);

// Refuses the repeated ID at this position if it is rounded or only means missing. Such rows are different patients.
void refuse_false_twin(const Cohort& cohort, size_t i);

// Keeps the first or last row of each ID, or all of them for the highest. With no rule, refuses a repeat.
void settle_repeated_ids(Cohort& cohort, std::optional<PerId> per_id);

// Keeps one row of each ID, once the rows have been scored, and gives the positions kept.
Rows keep_one_per_id(Cohort& cohort, const CohortOptions& options, std::span<const double> scores);

}  // namespace wardcheck
