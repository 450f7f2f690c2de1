// A measurement, which a model predicts in its own units. It makes decisions only if it is given a cutoff.
#pragma once

#include "outcomes/outcome_kind.h"

namespace wardcheck {

const OutcomeKind& regression_kind();

}  // namespace wardcheck
