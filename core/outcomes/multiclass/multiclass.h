// Each patient is in one of several classes. A model gives a chance for each, and decides on the likeliest.
#pragma once

#include "outcomes/outcome_kind.h"

namespace wardcheck {

const OutcomeKind& multiclass_kind();

}  // namespace wardcheck
