// An event that happened or did not. The labels are the negative class and then the positive one, and a model gives
// one risk.
#pragma once

#include "outcomes/outcome_kind.h"

namespace wardcheck {

const OutcomeKind& binary_kind();

}  // namespace wardcheck
