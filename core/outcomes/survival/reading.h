// From the cells of a status and of follow-up to how each patient stood at the horizon.
#pragma once

#include "outcomes/survival/options.h"

namespace wardcheck {

WARDCHECK_ENUM(FollowUpNotice, follow_up_ignored, no_one_censored, censoring_taken_for_event, event_date_ignored)

// Censored, then the event. Refuses any coding but 0 and 1 or the usual words.
Strings guess_statuses(const OutcomeCells& cells, const Strings& also_censored);

// `labels` are censored, the event, and any competing events. Refuses a negative time, and a horizon that no one
// reached.
FollowUp read_follow_up(const OutcomeColumns& outcome, const Strings& labels, const FollowUpOptions& options,
                        Notices& notices);

}  // namespace wardcheck
