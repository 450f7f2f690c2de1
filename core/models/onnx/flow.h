// Follows each input column through a model's graph, to see what becomes of a missing value or a category.
#pragma once

#include "models/onnx/facts.h"

namespace wardcheck {

// Fills in the `columns` of each input. The graph's nodes are in the order that they run.
void trace_columns(const Json& graph, std::vector<TensorFacts>& inputs, const std::vector<TensorFacts>& outputs);

}  // namespace wardcheck
