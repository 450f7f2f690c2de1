#include "models/columns/columns.h"

#include "cohort/options.h"
#include "formula/recalibrated.h"
#include "models/score_columns.h"
#include "outcomes/classes.h"
#include "table/number.h"

namespace wardcheck {
namespace {

class ColumnScorer final : public Scorer {
 public:
  ColumnScorer(Strings columns, double scale, std::optional<Variant> own_rows = {})
      : columns_(std::move(columns)), scale_(scale), own_rows_(std::move(own_rows)) {}

  [[nodiscard]] Claims claims() const override { return {.score_columns = columns_}; }

  [[nodiscard]] std::vector<Feed> choose_inputs(const Model& /*model*/, const Cohorts& /*cohorts*/,
                                                Notices& /*notices*/) const override {
    return {};
  }

  // Columns are matched to classes by position. Names that suggest another order most likely mean a mistake.
  void check_outputs(const Model& model, const Strings& labels, Notices& notices) const override {
    const Strings named = classes_named_by(columns_, labels);
    if (named.size() < 2 || named.size() != labels.size()) return;
    if (gather(named, model.outputs.output_of) == model.kind->output_names(labels)) return;
    const std::string message = concat("The score columns ", quoted_list(columns_), " are taken for ",
                                       quoted_list(labels), ", in that order, but their names say otherwise. ",
                                       "List the columns (--prediction-columns) in the order of the classes.");
    // Only words are conclusive, since the 0 of p_0 may be a position and not a class.
    if (std::ranges::any_of(named, [](const auto& label) { return std::isnan(plain_number(label)); }))
      refuse({Cause::mismatch, "input.prediction_columns"}, message);
    notify(notices, OutcomeNotice::class_order_assumed, message);
  }

  [[nodiscard]] Rows unscorable(const Model& /*model*/, const Variant& /*rows*/) const override { return {}; }

  [[nodiscard]] UpdatedModel updated(const Model& model, const Recalibration& update) const override {
    return {.formula = recalibrated(columns_[model.layout(columns_.size()).positions.front()], scale_, update,
                                    model.gives_survival)};
  }

  [[nodiscard]] Scoring score(const Model& model, std::vector<const Variant*> variants,
                              Notices& notices) const override {
    return {.take = [this, &model, variants, &notices](size_t i) {
      return read_score_columns(model, columns_, own_rows_.value_or(*variants[i]), scale_, notices);
    }};
  }

 private:
  Strings columns_;
  double scale_;
  std::optional<Variant> own_rows_;
};

Model column_model(const Settings& settings, std::string name, Strings columns) {
  const auto options = settings.get<ColumnOptions>();
  Model model{.scorer = std::make_shared<ColumnScorer>(std::move(columns), options.score_scale),
              .name = std::move(name),
              .source = &column_scorer()};
  model.threshold_setting = SettingPlace{"evaluation.column_thresholds", model.name};
  model.options.positive_class_index = settings.model_defaults.get<ModelOptions>().positive_class_index;
  if (const double* own = options.column_thresholds.find(model.name)) model.options.threshold = *own;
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

std::vector<Model> gather_columns(const Settings& settings, const Workspace& /*workspace*/) {
  const auto options = settings.get<ColumnOptions>();
  std::vector<Model> models;
  for (const auto& column : options.score_columns) models.push_back(column_model(settings, column, {column}));
  if (const Strings& columns = options.class_score_columns; !columns.empty())
    models.push_back(column_model(settings, shared_name(columns), columns));
  return models;
}

}  // namespace

SettingTable ColumnOptions::settings() {
  return {
      {"input.prediction_column",
       "--prediction-column <column>",
       &ColumnOptions::score_columns,
       "Score columns",
       "Each is one model. Default: prediction, when no model is given.",
       {.use = SettingUse::models}},
      {"input.prediction_columns", "--prediction-columns <column...>", &ColumnOptions::class_score_columns,
       "Score columns by class", "One model, with a column for each class or label."},
      {"input.score_scale", "--score-scale <number>", &ColumnOptions::score_scale, "Divide scores by",
       "100 for a score from 0 to 100. A threshold applies after dividing.", kPositive},
      {"evaluation.column_thresholds", "", &ColumnOptions::column_thresholds, "Thresholds by score column",
       "A score column's own threshold."},
  };
}

void ColumnOptions::check(const Settings& /*settings*/) const {
  check_class_count(class_score_columns);
  check_distinct(score_columns, "input.prediction_column");
  check_distinct(class_score_columns, "input.prediction_columns");
}

const ScorerKind& column_scorer() {
  static const ScorerKind kKind{.name = "columns",
                                .can_be_stressed = false,
                                .options = option_group<ColumnOptions>(),
                                .needs = [](const Settings& /*settings*/) { return std::vector<Need>{}; },
                                .gather = gather_columns};
  return kKind;
}

Model default_column_model(const Settings& settings) {
  return column_model(settings, std::string(kUsualScores), {std::string(kUsualScores)});
}

void check_column_thresholds(const Settings& settings, const std::vector<Model>& models) {
  for (const auto& [name, threshold] : settings.get<ColumnOptions>().column_thresholds) {
    if (std::ranges::none_of(
            models, [&](const Model& model) { return model.name == name && model.source == &column_scorer(); }))
      refuse({Cause::invalid_setting, "evaluation.column_thresholds"}, "There is a threshold for ", in_quotes(name),
             ", which is not a score column.");
  }
}

Model in_second_table(Model model, const Settings& settings, Variant rows) {
  model.scorer = std::make_shared<ColumnScorer>(model.scorer->claims().score_columns,
                                                settings.get<ColumnOptions>().score_scale, std::move(rows));
  return model;
}

}  // namespace wardcheck
