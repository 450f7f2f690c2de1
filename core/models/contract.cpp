#include "models/contract.h"

#include "base/json.h"
#include "outcomes/kinds.h"

namespace wardcheck {
namespace {

// Python writes a sentinel of NaN without quotes, which is not valid JSON.
std::string with_nan_quoted(std::string_view contract) {
  constexpr std::string_view kKey = "\"absent_sentinel\"";
  std::string text(contract);
  const size_t key = text.find(kKey);
  const size_t value = key == std::string::npos ? key : text.find_first_not_of(": \t\r\n", key + kKey.size());
  if (value != std::string::npos && text.compare(value, 3, "NaN") == 0) text.replace(value, 3, "\"NaN\"");
  return text;
}

// In order of preference.
Strings contract_paths(const ModelOptions& model) {
  if (format_of(model) == ModelFormat::formula) return {};
  if (!model.contract.empty()) return {model.contract};
  if (model.path.empty()) return {};
  const std::string folder = model.path.substr(0, model.path.size() - file_name(model.path).size());
  return {concat(folder, file_stem(model.path), ".metadata.json"), folder + "metadata.json"};
}

}  // namespace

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

Document write_contract(const Contract& contract) {
  Json json{{"task_type", contract.kind->name}};
  json["input"]["feature_order"] = contract.feature_order;
  if (!std::isnan(contract.absent_sentinel)) json["input"]["absent_sentinel"] = contract.absent_sentinel;
  if (!contract.output_name.empty()) json["output"]["name"] = contract.output_name;
  if (!contract.classes.empty()) json["output"]["classes"] = contract.classes;
  return {json_text(json)};
}

std::vector<Need> contract_needs(const ModelOptions& model, const std::string& setting) {
  return collect(contract_paths(model), [&](const std::string& path) {
    return Need{.path = path,
                .role = "contract",
                .setting = setting + "contract",
                .kind = NeedKind::document,
                .optional = model.contract.empty()};
  });
}

std::string contract_path(const Workspace& workspace, const ModelOptions& model) {
  for (const auto& path : contract_paths(model)) {
    if (workspace.find(path) != nullptr) return path;
  }
  return "";
}

Contract find_contract(const Workspace& workspace, const ModelOptions& model) {
  const std::string path = contract_path(workspace, model);
  return path.empty() ? Contract{} : read_contract(file_name(path), workspace.files.at(path).text);
}

}  // namespace wardcheck
