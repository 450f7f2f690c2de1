#include "models/onnx/facts.h"

#include <cmath>
#include <set>

#include "base/json.h"
#include "outcomes/kinds.h"

namespace wardcheck {
namespace {

Strings texts_at(const Json& json, std::string_view path) {
  return scalar_texts(at_path(json, path)).value_or(Strings{});
}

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

// Python writes a sentinel of NaN bare, which is no JSON.
std::string with_nan_quoted(std::string_view contract) {
  constexpr std::string_view kKey = "\"absent_sentinel\"";
  std::string text(contract);
  const size_t key = text.find(kKey);
  const size_t value = key == std::string::npos ? key : text.find_first_not_of(": \t\r\n", key + kKey.size());
  if (value != std::string::npos && text.compare(value, 3, "NaN") == 0) text.replace(value, 3, "\"NaN\"");
  return text;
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

Contract read_contract(std::string file, std::string_view text) {
  const Json json = parse_json(with_nan_quoted(text), file);
  Contract contract{.file = std::move(file)};
  if (!json.is_object())
    refuse({Cause::invalid_document, "", contract.file}, contract.file,
           " is not a model's contract: it must be a JSON object.");
  const std::string task = fold(text_at(json, "task_type"));
  contract.kind = kind_named(task == "binary_classification" ? "binary" : task);
  const auto given = [&](std::string_view path, std::string_view kind, auto fits) -> const Json& {
    const Json& value = at_path(json, path);
    if (!value.is_null() && !fits(value))
      refuse({Cause::invalid_document, "", contract.file}, contract.file, ": ", path, " must be ", kind, ".");
    return value;
  };
  const auto is_names = [](const Json& value) { return scalar_texts(value).has_value(); };

  const auto is_number = [](const Json& value) { return value.is_number(); };

  given("task_type", "binary, multiclass, multilabel or regression",
        [&](const Json& /*value*/) { return contract.kind != nullptr; });
  given("input.feature_order", "a list of column names", is_names);
  given("output.classes", "a list of class names", is_names);
  given("output.name", "an output's name", [](const Json& value) { return value.is_string(); });
  given("input.absent_sentinel", "a number",
        [](const Json& value) { return value.is_number() || value == "NaN" || value == "nan"; });
  contract.feature_order = texts_at(json, "input.feature_order");
  contract.absent_sentinel = number_at(json, "input.absent_sentinel");
  contract.output_name = text_at(json, "output.name");
  contract.classes = texts_at(json, "output.classes");
  if (task == "classification" && contract.classes.size() > 2)
    contract.kind = kind_with_classes(contract.classes.size());

  const Json& thresholds = given("output.thresholds", "a number from 0 to 1 for each label", [&](const Json& value) {
    if (value.is_object() &&
        !std::ranges::all_of(contract.classes, [&](const auto& name) { return value.contains(name); }))
      return false;
    return value.is_structured() &&
           std::ranges::all_of(value, [&](const Json& item) { return is_number(item) && item >= 0 && item <= 1; });
  });
  if (thresholds.is_object() && !thresholds.empty() && contract.classes.empty()) {
    refuse({Cause::invalid_document, "", contract.file}, contract.file,
           ": output.thresholds names its labels, so output.classes must list them in the order of the outputs.");
  }
  if (thresholds.is_array()) contract.thresholds = thresholds.get<Doubles>();
  for (const auto& name : thresholds.is_object() ? contract.classes : Strings{})
    contract.thresholds.push_back(thresholds[name].get<double>());
  return contract;
}

}  // namespace wardcheck
