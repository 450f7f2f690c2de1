#include "models/onnx/facts.h"

#include <cmath>

#include "base/json.h"
#include "models/onnx/flow.h"

namespace wardcheck {
namespace {

TensorFacts read_tensor(const Json& json) {
  TensorFacts tensor{text_at(json, "name"),     text_at(json, "type"),   std::nullopt,
                     texts_at(json, "classes"), json.value("parts", 1U), json.value("joins_outputs", false)};
  if (const Json& shape = at_path(json, "shape"); shape.is_array()) {
    tensor.shape.emplace();
    for (const Json& size : shape)
      tensor.shape->push_back(size.is_number() && size > 0 ? size.get<double>() : kMissing);
  }
  return tensor;
}

void check_input(const std::string& file, const TensorFacts& input) {
  const Strings supported{"float32", "float64", "int64", "int32", "bool", "string"};
  if (std::ranges::count(supported, input.type) == 0) {
    refuse({Cause::unfit_model, "", file}, file, " has an input ", in_quotes(input.name), " of type ", input.type,
           ", which is not supported. ", "Export it with float32, float64, int64 or string inputs.");
  }
  if (input.shape && input.shape->empty()) {
    refuse({Cause::unfit_model, "", file}, file, " has an input ", in_quotes(input.name),
           " that is a single value, with no batch dimension. Export it with inputs of shape [N, 1].");
  }
  if (input.shape && input.shape->size() > 2) {
    refuse({Cause::unfit_model, "", file}, file, " has an input ", in_quotes(input.name), " of ",
           counted(input.shape->size(), "dimension"),
           ", as a model of images or sequences has. Wardcheck takes models of one row per patient; use a column of "
           "this one's scores.");
  }
}

}  // namespace

const ColumnFate& TensorFacts::fate_of(size_t column) const {
  static const ColumnFate kUntraced;
  return columns.empty() ? kUntraced : columns[std::min(column, columns.size() - 1)];
}

ModelFacts read_model_facts(std::string file, const Json& graph) {
  ModelFacts facts{.file = std::move(file)};
  for (const Json& input : graph.at("inputs")) check_input(facts.file, facts.inputs.emplace_back(read_tensor(input)));
  for (const Json& output : graph.at("outputs")) facts.outputs.push_back(read_tensor(output));
  if (facts.inputs.empty() || facts.outputs.empty()) {
    refuse({Cause::unreadable_file, "", facts.file}, facts.file,
           " has no inputs or no outputs. It may be cut off or damaged: copy or export it again.");
  }
  for (const Json& node : graph.at("nodes")) facts.operators.push_back(text_at(node, "operator"));
  trace_columns(graph, facts.inputs, facts.outputs);
  return facts;
}

}  // namespace wardcheck
