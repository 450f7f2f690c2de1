// An event by a horizon, where some patients leave earlier and some have another event first. The labels are censored,
// the event, and any competing events. A model gives one risk.
#pragma once

#include "outcomes/outcome_kind.h"

namespace wardcheck {

const OutcomeKind& survival_kind();

}  // namespace wardcheck
