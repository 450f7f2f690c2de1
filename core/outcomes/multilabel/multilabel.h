// Several events, of which a patient may have any number. Each has a column, a risk and a threshold of its own.
#pragma once

#include "outcomes/outcome_kind.h"

namespace wardcheck {

const OutcomeKind& multilabel_kind();

}  // namespace wardcheck
