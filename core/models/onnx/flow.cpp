#include "models/onnx/flow.h"

#include <cmath>
#include <map>
#include <set>

#include "base/json.h"
#include "base/limits.h"

namespace wardcheck {
namespace {

// What is known of one value in the graph.
struct Flow {
  // The input column that each of its own columns still comes from. Empty once the columns have been mixed.
  std::vector<ColumnFate*> layout;
  std::set<ColumnFate*> may_be_missing;  // the input columns whose missing values can be in it
  bool is_test_for_missing = false;
  bool is_rescaled = false;  // its columns no longer hold the inputs' own values
};

bool keeps_layout(std::string_view operation) {
  static const Strings kOperations{"Identity", "Cast", "Reshape", "Flatten", "Squeeze", "Unsqueeze"};
  return includes(kOperations, operation);
}

// These change each value and leave it in its column.
bool keeps_columns(std::string_view operation) {
  static const Strings kOperations{"Scaler", "Add", "Sub", "Mul", "Div", "Clip", "Log", "Abs"};
  return includes(kOperations, operation);
}

class Tracer {
 public:
  Tracer(std::vector<TensorFacts>& inputs, bool loses_routing) : loses_routing_(loses_routing) {
    for (TensorFacts& input : inputs) {
      const bool has_width = input.shape && (input.shape->size() == 1 || input.shape->back() <= limits::kColumns);
      input.columns.resize(has_width && input.shape->size() == 2 ? whole(input.shape->back()) : 1);
      Flow& flow = flows_[input.name];
      for (ColumnFate& column : input.columns) flow.may_be_missing.insert(&column);
      if (has_width)
        flow.layout = collect(all_rows(input.columns.size()), [&](uint32_t i) { return &input.columns[i]; });
    }
  }

  void pass(const Json& node) {
    const std::string operation = text_at(node, "operator");
    const Strings inputs = texts_at(node, "inputs");
    if (inputs.empty()) return;
    const Flow flow = flow_after(operation, inputs, node);
    for (const auto& output : texts_at(node, "outputs")) flows_[output] = flow;
  }

  void reach_output(const std::string& name) {
    for (ColumnFate* column : flows_[name].may_be_missing)
      column->missing = std::max(column->missing, MissingFate::unhandled);
  }

 private:
  Flow flow_after(const std::string& operation, const Strings& inputs, const Json& node) {
    const Flow& first = flows_[inputs.front()];
    const Strings categories = texts_at(node, "categories");
    const bool tests =
        operation == "IsNaN" || (operation == "Equal" && inputs.front() == inputs.back()) || categories == Strings{""};
    if (tests || operation == "Shape") return {.is_test_for_missing = tests};
    if (operation == "Imputer")
      return {first.layout, node.value("fills_nan", true) ? std::set<ColumnFate*>{} : first.may_be_missing};
    if (operation == "Where" && first.is_test_for_missing) {
      const Flow& last = flows_[inputs.back()];
      return {last.layout.empty() ? flows_[inputs[inputs.size() / 2]].layout : last.layout};
    }
    if (!categories.empty()) note_categories(first, categories, node.value("refuses_others", false));
    if (operation.starts_with("TreeEnsemble")) {
      if (!loses_routing_ || node.value("routes_missing", false)) return {};
      for (ColumnFate* column : first.may_be_missing) column->missing = MissingFate::routing_lost;
      return {};
    }
    if (const Json& picked = at_path(node, "picks"); picked.is_array() && !first.layout.empty())
      return pick(first, picked.get<Doubles>());
    Flow flow = mix(inputs);
    // Arithmetic with a constant keeps the columns apart, and arithmetic on two values mixes them.
    const bool is_alone = flow.may_be_missing == first.may_be_missing;
    if (keeps_layout(operation) || (keeps_columns(operation) && is_alone)) flow.layout = first.layout;
    flow.is_rescaled = flow.is_rescaled || keeps_columns(operation);
    if (operation == "Concat") flow.layout = side_by_side(inputs);
    return flow;
  }

  Flow mix(const Strings& inputs) {
    Flow mixed;
    for (const auto& input : inputs) {
      const Flow& flow = flows_[input];
      mixed.may_be_missing.insert(flow.may_be_missing.begin(), flow.may_be_missing.end());
      mixed.is_test_for_missing = mixed.is_test_for_missing || flow.is_test_for_missing;
      mixed.is_rescaled = mixed.is_rescaled || flow.is_rescaled;
    }
    return mixed;
  }

  std::vector<ColumnFate*> side_by_side(const Strings& inputs) {
    std::vector<ColumnFate*> layout;
    for (const auto& input : inputs) {
      if (flows_[input].layout.empty() || layout.size() > limits::kColumns) return {};
      append(layout, flows_[input].layout);
    }
    return layout;
  }

  static Flow pick(const Flow& from, const Doubles& positions) {
    Flow picked{.is_rescaled = from.is_rescaled};
    for (const double position : positions) {
      if (!(position >= 0 && position < static_cast<double>(from.layout.size())))
        return {.may_be_missing = from.may_be_missing};
      ColumnFate* const column = picked.layout.emplace_back(from.layout[whole(position)]);
      if (from.may_be_missing.contains(column)) picked.may_be_missing.insert(column);
    }
    return picked;
  }

  static void note_categories(const Flow& encoded, const Strings& categories, bool refuses_others) {
    if (encoded.is_rescaled) return;
    for (ColumnFate* column : encoded.layout) {
      append(column->categories, categories);
      column->refuses_others = column->refuses_others || refuses_others;
      column->encodes_missing = column->encodes_missing || encoded.may_be_missing.contains(column);
    }
  }

  bool loses_routing_;
  std::map<std::string, Flow> flows_;
};

}  // namespace

void trace_columns(const Json& graph, std::vector<TensorFacts>& inputs, const std::vector<TensorFacts>& outputs) {
  Tracer tracer(inputs, text_at(graph, "producer") == "skl2onnx");
  for (const Json& node : graph.at("nodes")) tracer.pass(node);
  for (const TensorFacts& output : outputs) tracer.reach_output(output.name);
}

}  // namespace wardcheck
