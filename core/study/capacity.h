// Thresholds that are chosen to fill a ward's capacity, and so are not known until the patients have been scored.
#pragma once

#include "study/study.h"

namespace wardcheck {

WARDCHECK_ENUM(CapacityNotice, threshold_from_capacity, capacity_unfilled)

// Takes the threshold from each model that has none of its own. Refuses a task that has no single score to flag by.
void await_capacity(Setup& study);
// Gives those models their thresholds from the current cohort, and flags every cohort's patients by them.
void fill_capacity(Study& study, Notices& notices);

}  // namespace wardcheck
