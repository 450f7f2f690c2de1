// What an ONNX file says of its model, before it meets any cohort.
#pragma once

#include <optional>

#include "base/json_fwd.h"

#include "base/text.h"
#include "base/types.h"

namespace wardcheck {

// From the best to the worst.
enum class MissingFate : uint8_t {
  handled,       // it is imputed, or trees route it
  unhandled,     // it reaches the answer, which may be NaN or may be a plausible constant
  routing_lost,  // it reaches trees whose way with missing values skl2onnx has dropped
};

// What the graph does with one input column.
struct ColumnFate {
  MissingFate missing = MissingFate::handled;
  Strings categories;            // those that its encoder knows; empty if it has none
  bool encodes_missing = false;  // no imputer comes before the encoder
  bool refuses_others = false;   // the encoder fails on a category that it does not know
};

struct TensorFacts {
  std::string name;
  std::string type;  // "float32", "float64", "int64", "int32", "bool", "string", or another that is not supported
  std::optional<Doubles> shape;     // kMissing for a dimension that is not fixed
  Strings classes;                  // the names that a classifier gives this output's columns
  size_t parts = 1;                 // of a sequence, with one tensor per label
  bool joins_outputs = false;       // the engine made it from several outputs of one column, which `classes` names
  std::vector<ColumnFate> columns;  // of an input; just one if its width is not declared

  [[nodiscard]] const ColumnFate& fate_of(size_t column) const;
};

struct ModelFacts {
  std::string file;
  std::vector<TensorFacts> inputs;
  std::vector<TensorFacts> outputs;
  Strings operators;
};

// From the engine's account of the graph. Refuses a model whose inputs are not a table's rows.
ModelFacts read_model_facts(std::string file, const Json& graph);

}  // namespace wardcheck
