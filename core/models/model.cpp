#include "models/model.h"

#include <cmath>

#include "outcomes/classes.h"
#include "outcomes/multilabel/multilabel.h"
#include "table/number.h"

namespace wardcheck {
namespace {

bool holds_scores(const TensorFacts& output) { return output.type == "float32" || output.type == "float64"; }

const TensorFacts& choose_output(const ModelFacts& facts, const Contract& contract) {
  Strings names;
  std::vector<const TensorFacts*> candidates;
  for (const TensorFacts& output : facts.outputs) {
    names.push_back(output.name);
    if (holds_scores(output) && (contract.output_name.empty() || contract.output_name == output.name))
      candidates.push_back(&output);
  }
  if (candidates.size() > 1)
    std::erase_if(candidates, [](const auto* output) { return !fold(output->name).contains("prob"); });
  if (candidates.size() == 1) return *candidates.front();
  if (!contract.output_name.empty()) {
    refuse({Cause::mismatch, "", contract.file}, contract.file, " names the output ", in_quotes(contract.output_name),
           ", but ", facts.file, " has no scores by that name. Its outputs are ", quoted_list(names), ".");
  }
  if (std::ranges::none_of(facts.outputs, holds_scores)) {
    refuse({Cause::unfit_model, "", facts.file}, facts.file, " gives only labels (", quoted_list(names),
           "), and no scores. Export it with its probabilities.");
  }
  refuse({Cause::ambiguous, "", facts.file}, facts.file, " has several outputs: ", quoted_list(names),
         ". Name the one with the scores as output.name in a contract (--contract).");
}

bool uses_operator(const ModelFacts& facts, std::string_view ending) {
  return std::ranges::any_of(facts.operators, [&](const auto& name) { return name.ends_with(ending); });
}

// As far as the graph tells. A lone column may be a risk or a measurement.
const OutcomeKind* task_of_graph(const Model& model) {
  if (model.output->parts > 1) return &multilabel_kind();
  size_t classes = std::max(model.output->classes.size(), model.contract.classes.size());
  if (const auto& shape = model.output->shape; classes == 0 && shape && shape->size() == 2 && shape->back() > 1) {
    classes = static_cast<size_t>(shape->back());
  }
  return kind_with_classes(classes);
}

DeclaredOutputs declared_outputs(const Model& model) {
  const double index = model.settings.positive_class_index;
  return {model.name, model.output == nullptr ? Strings{} : model.output->classes, model.contract.classes,
          std::isnan(index) ? std::nullopt : std::optional(static_cast<uint32_t>(index)),
          model.source == Model::Source::onnx};
}

// Columns go by position. Their names, where they are those of the classes, had better agree.
void check_column_order(const Model& model, const Outcome& outcome, Notices& notices) {
  const Strings named = classes_named_by(model.score_columns, outcome.labels);
  if (named.size() < 2 || named.size() != outcome.labels.size()) return;
  if (gather(named, model.outputs.output_of) == outcome.kind->output_names(outcome.labels)) return;
  const std::string message = concat("The score columns ", quoted_list(model.score_columns), " are taken for ",
                                     quoted_list(outcome.labels), ", in that order, but their names say otherwise. ",
                                     "List the columns (--prediction-columns) in the order of the classes.");
  // The 0 of p_0 may be a position.
  if (std::ranges::any_of(named, [](const auto& label) { return std::isnan(plain_number(label)); }))
    refuse({Cause::mismatch, "input.prediction_columns"}, message);
  notify(notices, OutcomeNotice::class_order_assumed, message);
}

void settle_thresholds(Model& model, const Outcome& outcome, const Settings& settings) {
  double threshold = std::isnan(model.settings.threshold) ? settings.threshold : model.settings.threshold;
  model.threshold_is_default =
      std::isnan(threshold) && outcome.kind->predicts_risks && outcome.kind->decides_by_threshold;
  if (model.threshold_is_default) threshold = 0.5;
  model.thresholds.assign(outcome.truth.size(), outcome.kind->decides_by_threshold ? threshold : kMissing);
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

Model onnx_model(const ModelFacts& facts, Contract contract, ModelSettings settings, std::string setting) {
  Model model{.name = settings.name.empty() ? file_stem(settings.path) : settings.name,
              .setting = std::move(setting),
              .settings = std::move(settings),
              .contract = std::move(contract),
              .facts = &facts};
  model.output = &choose_output(facts, model.contract);
  model.fill = std::isnan(model.settings.null_fill) ? model.contract.absent_sentinel : model.settings.null_fill;
  return model;
}

TaskHints task_hints(const std::vector<Model>& models) {
  TaskHints hints;
  const Model* declaring = nullptr;
  for (const Model& model : models) {
    if (model.source != Model::Source::onnx) continue;
    if (const Strings names = declared_outputs(model).classes(); !names.empty())
      hints.classes.of_models.push_back(names);
    hints.predicts_values = hints.predicts_values || uses_operator(*model.facts, "Regressor");
    if (model.contract.kind && declaring != nullptr && model.contract.kind != declaring->contract.kind) {
      refuse({Cause::mismatch, "models"}, "The contracts of ", declaring->name, " and ", model.name,
             " name different tasks. Check them in separate studies.");
    }
    if (model.contract.kind) {
      declaring = &model;
      hints.declared = model.contract.kind;
      hints.declared_by = "the contract";
    } else if (!hints.declared) {
      hints.declared = task_of_graph(model);
      hints.declared_by = "the model";
    }
  }
  return hints;
}

void bind_outputs(Model& model, const Outcome& outcome, const Settings& settings, Notices& notices) {
  const OutcomeKind& kind = *outcome.kind;
  const OutcomeKind& declared = model.contract.kind == nullptr ? kind : *model.contract.kind;
  const bool two_classes = outcome.labels.size() == 2 && kind.has_strata && declared.has_strata;
  if (&declared != &kind && !two_classes) {
    refuse({Cause::mismatch, "input.task_type"}, model.name, " is a ", declared.name, " model, but the task is ",
           kind.name, ". Change the task (--task) or the model.");
  }
  LabelOrder order = settings.class_labels.empty() ? LabelOrder::not_at_all : LabelOrder::by_name;
  if (!settings.group_ids.empty()) order = LabelOrder::by_output;
  model.outputs = kind.match_outputs(declared_outputs(model), outcome.labels, order, notices);
  if (model.source == Model::Source::columns) check_column_order(model, outcome, notices);
  settle_thresholds(model, outcome, settings);
}

}  // namespace wardcheck
