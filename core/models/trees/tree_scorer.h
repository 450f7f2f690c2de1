// An ONNX model of trees, which the core scores several times as fast as the runtime does. The runtime stays the
// authority: before each use both score a sample of the rows, and if they differ the runtime scores from then on.
#pragma once

#include "models/model.h"

namespace wardcheck {

WARDCHECK_ENUM(TreeNotice, trees_disagreed)

// Whether a graph of these operators is worth trying.
bool may_be_trees(const Strings& operators);

// `by_runtime` must take one input of float32, with any number of rows.
std::shared_ptr<const Scorer> with_own_trees(std::shared_ptr<const Scorer> by_runtime);

}  // namespace wardcheck
