// What an ONNX file says of its model, before it meets any cohort.
#pragma once

#include <optional>

#include "base/json_fwd.h"

#include "base/text.h"
#include "base/types.h"

namespace wardcheck {

struct TensorFacts {
  std::string name;
  std::string type;  // "float32", "float64", "int64", "int32", "bool", "string", or another that is not supported
  std::optional<Doubles> shape;  // kMissing for a dimension that is not fixed
  Strings classes;               // the names that a classifier gives this output's columns
  size_t parts = 1;              // of a sequence, with one tensor per label
};

struct ModelFacts {
  std::string file;
  std::vector<TensorFacts> inputs;
  std::vector<TensorFacts> outputs;
  Strings operators;
  // skl2onnx drops the way that trees learnt to route missing values. NaN in these inputs reaches such trees.
  Strings inputs_with_lost_routing;
};

// From the engine's account of the graph. Refuses a model whose inputs are not a table's rows.
ModelFacts read_model_facts(std::string file, const Json& graph);

}  // namespace wardcheck
