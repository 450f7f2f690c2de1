#include "models/model.h"

#include "outcomes/classes.h"

namespace wardcheck {
namespace {

DeclaredOutputs declared_outputs(const Model& model) {
  const Claims claims = model.scorer->claims();

  return {model.name, claims.classes, model.contract.classes, model.options.positive_class_index,
          claims.is_self_described};
}

void settle_thresholds(Model& model, const Outcome& outcome, std::optional<double> given) {
  if (model.options.threshold) given = model.options.threshold;
  model.threshold_is_default = !given && outcome.kind->predicts_risks && outcome.kind->decides_by_threshold;
  const double threshold = given.value_or(model.threshold_is_default ? 0.5 : kMissing);
  model.thresholds.assign(model.outputs.output_of.size(), outcome.kind->decides_by_threshold ? threshold : kMissing);
  if (!outcome.kind->has_column_per_label || model.contract.thresholds.empty()) return;
  if (model.contract.thresholds.size() != outcome.labels.size()) {
    refuse({Cause::mismatch, "", model.contract.file}, model.contract.file, " has ",
           counted(model.contract.thresholds.size(), "threshold"), " for ", counted(outcome.labels.size(), "label"),
           ". Give one for each.");
  }
  model.thresholds = gather(model.contract.thresholds, model.outputs.output_of);
  model.threshold_is_default = false;
}

}  // namespace

void Model::turn_to_risks(Doubles& scores) const {
  if (!gives_survival) return;
  // Unrounded, 1 - 0.9 would fall just short of a threshold of 0.1.
  for (double& score : scores) score = std::round((1 - score) * 1e15) / 1e15;
}

Strings Model::input_columns() const {
  Strings columns;
  for (const Feed& feed : feeds) append(columns, feed.columns);
  return columns;
}

const Feed* Model::feed_of(std::string_view column) const {
  const auto found =
      std::ranges::find_if(feeds, [&](const Feed& feed) { return std::ranges::count(feed.columns, column) > 0; });
  return found == feeds.end() ? nullptr : &*found;
}

AnswerLayout Model::layout(size_t width) const {
  if (auto found = kind->layout(outputs, width)) return std::move(*found);
  refuse({Cause::bad_scores, "input.task_type"}, name, " gives ", counted(width, "score"),
         " for each patient, but this ", kind->name, " study needs ",
         kind->gives_one_risk() ? "1 or 2" : concat(outputs.output_of.size()),
         ". Check the task (--task), the outcome and the classes (--class-labels).");
}

TaskHints task_hints(const std::vector<Model>& models) {
  TaskHints hints;
  const Model* declaring = nullptr;
  for (const Model& model : models) {
    const Claims claims = model.scorer->claims();
    if (!claims.is_self_described) continue;
    if (const Strings names = declared_outputs(model).classes(); !names.empty())
      hints.classes.of_models.push_back(names);
    hints.predicts_values = hints.predicts_values || claims.predicts_values;
    if (model.contract.kind && declaring != nullptr && model.contract.kind != declaring->contract.kind) {
      refuse({Cause::mismatch, "models"}, "The contracts of ", declaring->name, " and ", model.name,
             " name different tasks. Check them in separate studies.");
    }
    if (model.contract.kind) {
      declaring = &model;
      hints.declared = model.contract.kind;
      hints.declared_by = "the contract";
    } else if (!hints.declared) {
      hints.declared = claims.apparent_kind;
      hints.declared_by = "the model";
    }
  }
  return hints;
}

void fit_model(Model& model, const Cohorts& cohorts, const Outcome& outcome, LabelOrder order,
               std::optional<double> threshold, Notices& notices) {
  const OutcomeKind& kind = *(model.kind = outcome.kind);
  model.feeds = model.scorer->choose_inputs(model, cohorts, notices);
  const Table& table = *cohorts.rows.front().table;
  for (const auto& name : model.input_columns()) {
    if (std::ranges::any_of(cohorts.roles, [&](const auto& role) { return table.find(role) == table.find(name); })) {
      notify(notices, ModelNotice::outcome_is_input, "Column ", in_quotes(name),
             " is the ID or the outcome, and also an input of ", model.name, ".");
    }
  }
  const OutcomeKind& declared = model.contract.kind == nullptr ? kind : *model.contract.kind;
  if (!kind.takes_model_for(declared, outcome.labels)) {
    refuse({Cause::mismatch, "input.task_type"}, model.name, " is a ", declared.name, " model, but the task is ",
           kind.name, ". Change the task (--task) or the model.");
  }
  model.outputs = kind.match_outputs(declared_outputs(model), outcome.labels, order, notices);
  model.scorer->check_outputs(model, outcome.labels, notices);
  settle_thresholds(model, outcome, threshold);
}

bool clamp_probability(double& score) {
  constexpr double kRounding = 1e-5;
  if (score < -kRounding || score > 1 + kRounding) return false;
  score = std::clamp(score, 0.0, 1.0);
  return true;
}

}  // namespace wardcheck
