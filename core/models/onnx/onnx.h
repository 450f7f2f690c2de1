// An ONNX model, which the engine runs. The core makes its input tensors and checks its answers.
#pragma once

#include "models/model.h"
#include "models/onnx/facts.h"

namespace wardcheck {

WARDCHECK_ENUM(OnnxNotice, feature_order_assumed, features_not_used, nan_reached_trees, sentinel_in_input,
               input_always_missing, nan_unhandled, category_unknown_to_model)

const ScorerKind& onnx_scorer();

// Chooses the output that holds the scores, or refuses. `facts` must outlive the model.
Model onnx_model(const ModelFacts& facts, Contract contract, ModelOptions options, const std::string& setting,
                 std::string sha256 = "");

}  // namespace wardcheck
