#include "models/supplied/supplied.h"

#include <unordered_map>
#include "formula/recalibrated.h"

#include "models/score_columns.h"

namespace wardcheck {
namespace {

class SuppliedScorer final : public Scorer {
 public:
  SuppliedScorer(const Table& table, Strings columns) : table_(&table), columns_(std::move(columns)) {}

  [[nodiscard]] Claims claims() const override { return {}; }

  [[nodiscard]] std::vector<Feed> choose_inputs(const Model& /*model*/, const Cohorts& /*cohorts*/,
                                                Notices& /*notices*/) const override {
    return {};
  }

  void check_outputs(const Model& model, const Strings& /*labels*/, Notices& /*notices*/) const override {
    if (model.kind->has_several_outputs || model.kind->layout(model.outputs, columns_.size())) return;
    refuse({Cause::ambiguous, "bundle.predictions", table_->name()}, table_->name(), " has the score columns ",
           quoted_list(columns_), ". Pick one with NAME=FILE (--predictions).");
  }

  [[nodiscard]] Rows unscorable(const Model& /*model*/, const Variant& /*rows*/) const override { return {}; }

  [[nodiscard]] UpdatedModel updated(const Model& model, const Recalibration& update) const override {
    return {.formula = recalibrated(columns_[model.layout(columns_.size()).positions.front()], 1, update,
                                    model.gives_survival)};
  }

  [[nodiscard]] Scoring score(const Model& model, std::vector<const Variant*> variants,
                              Notices& /*notices*/) const override {
    return {.take = [this, &model, variants](size_t i) { return look_up(model, *variants[i]); }};
  }

 private:
  // Finds the variant's rows in a table of predictions, by variant_name and source_row_id.
  [[nodiscard]] Columns look_up(const Model& model, const Variant& variant) const {
    const Table& table = *table_;
    const Column& variants = table.column("variant_name", "bundle.predictions");
    const Column& ids = table.column("source_row_id", "bundle.predictions");
    std::unordered_map<std::string_view, uint32_t> row_of;
    for (uint32_t row = 0; row < table.size(); ++row) {
      if (variants.text(row) != variant.name || row_of.emplace(ids.text(row), row).second) continue;
      refuse({Cause::repeated_id, "", table.name()}, table.name(), ", ", table.place(row), " repeats ",
             in_quotes(ids.text(row)), " of variant ", variant.name, ". Keep one row for each.");
    }
    Rows rows;
    for (const uint32_t row : *variant.rows) {
      const auto id = variant.id_column->text(row);
      auto found = row_of.find(id);
      // Our own CSV files put an apostrophe before an ID that a spreadsheet would run as a formula.
      if (found == row_of.end()) found = row_of.find(concat("'", id));
      if (found == row_of.end())
        refuse({Cause::incomplete_rows, "", table.name()}, table.name(), " is missing the row for ", in_quotes(id),
               " of variant ", variant.name, ". Score every row of the bundle.");
      rows.push_back(found->second);
    }
    const Variant found{.table = &table, .id_column = &ids, .rows = std::make_shared<Rows>(std::move(rows))};
    Notices superseded;
    Columns read = read_score_columns(model, columns_, found, 1, superseded);
    if (model.kind->predicts_risks && !are_probabilities(read))
      refuse(
          {Cause::bad_scores, "", table.name()}, table.name(),
          " has scores outside 0 to 1. Stress scores need probabilities; for a measurement, set the task (--task) to "
          "regression.");
    return read;
  }

  const Table* table_;
  Strings columns_;
};

// The name may be empty.
std::pair<std::string, std::string> split_supplied(const std::string& entry) {
  const size_t equals = entry.find_first_of("=/\\");
  if (equals == std::string::npos || entry[equals] != '=') return {"", entry};
  return {entry.substr(0, equals), entry.substr(equals + 1)};
}

Model supplied_model(const Workspace& workspace, const Settings& settings, const std::string& entry) {
  const auto [name, path] = split_supplied(entry);
  const auto defaults = settings.model_defaults.get<ModelOptions>();
  Model model{.name = name.empty() ? file_stem(path) : name,
              .options = defaults,
              .contract = find_contract(workspace, defaults)};
  // There is no export to check against an original.
  model.options.parity_column.clear();
  const Table& table = workspace.table(path);
  Strings columns;
  Strings all;
  for (const Column& column : table.columns()) {
    if (column.unnamed() || !holds_predictions(column.name())) continue;
    all.push_back(column.name());
    if (column.name() == name || column.name().starts_with(name + "__")) columns.push_back(column.name());
  }
  if (columns.empty()) columns = all;
  Strings stems;
  Strings classes;
  for (const auto& column : columns) {
    if (const size_t mark = column.rfind("__"); mark != std::string::npos) {
      stems.push_back(column.substr(0, mark));
      classes.push_back(column.substr(mark + 2));
    }
  }
  if (all.empty() || count_distinct(stems) > 1) {
    refuse({Cause::ambiguous, "bundle.predictions", table.name()}, table.name(),
           " needs the score columns of one model, and has ", all.empty() ? "none" : quoted_list(all),
           ". Pick one model with NAME=FILE (--predictions).");
  }
  if (model.contract.classes.empty() && classes.size() == columns.size()) model.contract.classes = classes;
  // The contract's order is that of its thresholds, so the columns follow it.
  if (std::ranges::is_permutation(classes, model.contract.classes) && classes.size() == columns.size()) {
    for (size_t i = 0; i < classes.size(); ++i) columns[i] = concat(stems[i], "__", model.contract.classes[i]);
  }
  model.scorer = std::make_shared<SuppliedScorer>(table, columns);
  return model;
}

std::vector<Need> supplied_needs(const Settings& settings) {
  std::vector<Need> needs;
  for (const auto& entry : settings.get<SuppliedOptions>().predictions)
    needs.push_back({split_supplied(entry).second, "predictions", "bundle.predictions"});
  if (!needs.empty()) append(needs, contract_needs(settings.model_defaults.get<ModelOptions>(), "model_defaults."));
  return needs;
}

std::vector<Model> gather_supplied(const Settings& settings, const Workspace& workspace) {
  return collect(settings.get<SuppliedOptions>().predictions,
                 [&](const auto& entry) { return supplied_model(workspace, settings, entry); });
}

}  // namespace

SettingTable SuppliedOptions::settings() {
  return {
      {"bundle.predictions",
       "--predictions <[name=]file>",
       &SuppliedOptions::predictions,
       "Scores of the bundle's rows",
       "Stands in for a model that is not ONNX.",
       {.use = SettingUse::models}},
  };
}

const ScorerKind& supplied_scorer() {
  static const ScorerKind kKind{.name = "supplied",
                                .can_be_stressed = true,
                                .options = option_group<SuppliedOptions>(),
                                .needs = supplied_needs,
                                .gather = gather_supplied};
  return kKind;
}

bool holds_predictions(std::string_view column) {
  static const Strings kOthers{"source_row_id", "row_ordinal", "variant_name", "target", "all_agree"};
  return !includes(kOthers, column) && !column.starts_with("label");
}

}  // namespace wardcheck
