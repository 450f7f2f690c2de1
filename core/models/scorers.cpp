#include "models/scorers.h"

#include "pasteur/predictions.h"

namespace wardcheck {
namespace {

Model column_model(const Settings& settings, std::string name, Strings columns) {
  Model model{.source = Model::Source::columns,
              .name = std::move(name),
              .setting = "model_defaults.",
              .score_columns = std::move(columns)};
  model.settings.positive_class_index = settings.model_defaults.positive_class_index;
  if (const double* own = settings.column_thresholds.find(model.name)) model.settings.threshold = *own;
  return model;
}

// p_low and p_high give "prediction"; forest_low and forest_high give "forest".
std::string shared_name(const Strings& columns) {
  std::string prefix = columns.front();
  for (const auto& column : columns) prefix.erase(std::ranges::mismatch(prefix, column).in1, prefix.end());
  prefix.resize(prefix.find_last_of("_- .") + 1);
  prefix.resize(prefix.find_last_not_of("_- .") + 1);
  return prefix.size() > 1 ? prefix : "prediction";
}

void add_column_models(const Settings& settings, std::vector<Model>& models) {
  for (const auto& column : settings.score_columns) models.push_back(column_model(settings, column, {column}));
  if (const Strings& columns = settings.class_score_columns; !columns.empty())
    models.push_back(column_model(settings, shared_name(columns), columns));
  if (models.empty() && settings.supplied_predictions.empty())
    models.push_back(column_model(settings, "prediction", {"prediction"}));
  for (const auto& [name, threshold] : settings.column_thresholds) {
    if (std::ranges::count(models, name, &Model::name) == 0)
      refuse({Cause::invalid_setting, "evaluation.column_thresholds"}, "There is a threshold for ", in_quotes(name),
             ", which is not a score column.");
  }
}

void add_second_table(const Workspace& workspace, const Settings& settings, std::vector<Model>& models) {
  if (models.size() != 1 || models.front().source != Model::Source::columns || !settings.reference_path.empty() ||
      settings.per_id == "max") {
    refuse({Cause::invalid_setting, "input.compare_path"},
           "Comparing two tables takes one model's scores from each, with no ONNX model, reference or highest score "
           "per ID. ",
           "For more, put the score columns in one table.");
  }
  models.push_back(models.front());
  models.front().name = file_stem(settings.path);
  models.back().name = file_stem(settings.compare_path);
  models.back().table = &workspace.table(settings.compare_path);
}

Model supplied_model(const Workspace& workspace, const Settings& settings, const std::string& entry) {
  if (settings.bundle_root.empty())
    refuse({Cause::invalid_setting, "bundle.predictions"},
           "Supplied predictions (--predictions) are scores of a bundle's rows, so they need its folder (--sim-root).");
  const auto [name, path] = split_supplied(entry);
  Model model{.source = Model::Source::supplied,
              .name = name.empty() ? file_stem(path) : name,
              .setting = "model_defaults.",
              .settings = settings.model_defaults,
              .contract = find_contract(workspace, settings.model_defaults),
              .table = &workspace.table(path)};
  Strings all;
  for (const Column& column : model.table->columns()) {
    if (column.unnamed() || !holds_predictions(column.name())) continue;
    all.push_back(column.name());
    if (column.name() == name || column.name().starts_with(name + "__")) model.score_columns.push_back(column.name());
  }
  if (model.score_columns.empty()) model.score_columns = all;
  Strings stems;
  Strings classes;
  for (const auto& column : model.score_columns) {
    if (const size_t mark = column.rfind("__"); mark != std::string::npos) {
      stems.push_back(column.substr(0, mark));
      classes.push_back(column.substr(mark + 2));
    }
  }
  if (all.empty() || count_distinct(stems) > 1) {
    refuse({Cause::ambiguous, "bundle.predictions", model.table->name()}, model.table->name(),
           " needs the score columns of one model, and has ", all.empty() ? "none" : quoted_list(all),
           ". Pick one model with NAME=FILE (--predictions).");
  }
  if (model.contract.classes.empty() && classes.size() == model.score_columns.size()) model.contract.classes = classes;
  // The contract's order is that of its thresholds, so the columns follow it.
  if (std::ranges::is_permutation(classes, model.contract.classes) && classes.size() == model.score_columns.size()) {
    for (size_t i = 0; i < classes.size(); ++i)
      model.score_columns[i] = concat(stems[i], "__", model.contract.classes[i]);
  }
  return model;
}

}  // namespace

Contract find_contract(const Workspace& workspace, const ModelSettings& model) {
  for (const auto& path : contract_paths(model)) {
    if (const File* file = workspace.find(path)) return read_contract(file_name(path), file->text);
  }
  return {};
}

std::vector<Model> gather_models(const Workspace& workspace, const Settings& settings) {
  std::vector<Model> models;
  for (const ModelSettings& own : settings.models) {
    models.push_back(onnx_model(workspace.model(own.path), find_contract(workspace, own), own,
                                concat("models.", models.size(), ".")));
  }
  add_column_models(settings, models);
  if (!settings.compare_path.empty()) add_second_table(workspace, settings, models);
  for (const auto& entry : settings.supplied_predictions) models.push_back(supplied_model(workspace, settings, entry));
  for (auto model = models.begin(); model != models.end(); ++model) {
    const std::string given = model->name;
    for (int copy = 2; std::ranges::count(models.begin(), model, model->name, &Model::name) > 0; ++copy)
      model->name = concat(given, " (", copy, ")");
  }
  return models;
}

}  // namespace wardcheck
