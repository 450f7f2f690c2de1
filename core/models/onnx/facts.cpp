#include "models/onnx/facts.h"

#include <cmath>
#include <set>

#include "base/json.h"

namespace wardcheck {
namespace {

TensorFacts read_tensor(const Json& json) {
  TensorFacts tensor{text_at(json, "name"), text_at(json, "type"), std::nullopt, texts_at(json, "classes"),
                     json.value("parts", 1U)};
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
  if (input.shape && (input.shape->size() > 2 || input.shape->empty())) {
    refuse({Cause::unfit_model, "", file}, file, " has an input ", in_quotes(input.name), " of ",
           counted(input.shape->size(), "dimension"),
           ", as a model of images or sequences has. Wardcheck takes models of one row per patient; use a column of "
           "this one's scores.");
  }
}

// Follows each input through the graph, which is in topological order, until something fills in its missing values.
bool reaches_unrouted_trees(const std::string& input, const Json& nodes) {
  std::set<std::string> may_be_nan{input};
  std::set<std::string> nan_tests;
  for (const Json& node : nodes) {
    const std::string operation = text_at(node, "operator");
    const Strings inputs = texts_at(node, "inputs");
    const Strings outputs = texts_at(node, "outputs");
    const auto any_in = [&](const std::set<std::string>& names) {
      return std::ranges::any_of(inputs, [&](const auto& name) { return names.contains(name); });
    };
    const bool fills = operation == "Imputer" || (operation == "Where" && any_in(nan_tests));
    if (operation == "IsNaN" || (any_in(nan_tests) && !fills)) nan_tests.insert(outputs.begin(), outputs.end());
    if (operation != "IsNaN" && any_in(may_be_nan) && !fills) {
      if (operation.starts_with("TreeEnsemble") && !node.value("routes_missing", false)) return true;
      may_be_nan.insert(outputs.begin(), outputs.end());
    }
  }
  return false;
}

}  // namespace

ModelFacts read_model_facts(std::string file, const Json& graph) {
  ModelFacts facts{.file = std::move(file)};
  for (const Json& input : graph.at("inputs")) check_input(facts.file, facts.inputs.emplace_back(read_tensor(input)));
  for (const Json& output : graph.at("outputs")) facts.outputs.push_back(read_tensor(output));
  if (facts.inputs.empty() || facts.outputs.empty()) {
    refuse({Cause::unreadable_file, "", facts.file}, facts.file,
           " has no inputs or no outputs. It may be cut off or damaged: copy or export it again.");
  }
  for (const Json& node : graph.at("nodes")) facts.operators.push_back(text_at(node, "operator"));
  for (const TensorFacts& input : facts.inputs) {
    if (text_at(graph, "producer") == "skl2onnx" && input.type != "string" &&
        reaches_unrouted_trees(input.name, graph.at("nodes"))) {
      facts.inputs_with_lost_routing.push_back(input.name);
    }
  }
  return facts;
}

}  // namespace wardcheck
