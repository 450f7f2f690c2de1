// Matching a table's columns to a model's inputs.
#pragma once

#include "models/onnx/onnx.h"

namespace wardcheck {

std::vector<Feed> match_inputs(const Model& model, const ModelFacts& facts, const Cohorts& cohorts, Notices& notices);

}  // namespace wardcheck
