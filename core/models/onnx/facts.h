// What an ONNX file and its contract say of a model, before any cohort is in sight.
#pragma once

#include <optional>

#include "base/json_fwd.h"

#include "base/text.h"
#include "base/types.h"
#include "outcomes/outcome.h"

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
  // The inputs from which NaN gets to a scikit-learn tree ensemble that has lost its routing of missing values.
  Strings inputs_with_lost_routing;
};

// From the engine's account of the graph. Refuses a model whose inputs are not a table's rows.
ModelFacts read_model_facts(std::string file, const Json& graph);

struct Contract {
  std::string file;
  const OutcomeKind* kind = nullptr;
  Strings feature_order;
  double absent_sentinel = kMissing;
  std::string output_name;
  Strings classes;
  Doubles thresholds;
};

// Unknown keys are ignored; a known key of the wrong type is refused.
Contract read_contract(std::string file, std::string_view text);

}  // namespace wardcheck
