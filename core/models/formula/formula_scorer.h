// A model that is a formula, which the core works out by itself.
#pragma once

#include "models/model.h"

namespace wardcheck {

const ScorerKind& formula_scorer();

}  // namespace wardcheck
