#include "models/model.h"

#include <cmath>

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
std::optional<Task> task_of_graph(const Model& model) {
  if (model.output->parts > 1) return Task::multilabel;
  size_t classes = std::max(model.output->classes.size(), model.contract.classes.size());
  if (const auto& shape = model.output->shape; classes == 0 && shape && shape->size() == 2 && shape->back() > 1) {
    classes = static_cast<size_t>(shape->back());
  }
  if (classes < 2) return std::nullopt;
  return classes == 2 ? Task::binary : Task::multiclass;
}

// The names of a model's outputs. A graph's 0, 1, 2 are placeholders if the contract has words for them.
const Strings& output_names(const Model& model, Task task) {
  const bool graph_names = model.output != nullptr && task != Task::multilabel && !model.output->classes.empty() &&
                           (model.contract.classes.empty() || !counts_from_zero(model.output->classes));
  return graph_names ? model.output->classes : model.contract.classes;
}

Rows positions_by_name(const Strings& names, const Strings& labels) {
  Rows positions;
  for (const auto& label : labels) {
    if (const auto found = find_class(names, label)) positions.push_back(*found);
  }
  return positions;
}

void bind_binary_output(Model& model, const Outcome& outcome, Notices& notices) {
  const Strings& names = output_names(model, outcome.task);
  Rows by_name = positions_by_name(names, outcome.labels);
  const double index = model.settings.positive_class_index;
  // One shared word settles both classes. A shared code does not: 1 is the event beside 0, and seldom beside 2.
  if (by_name.size() == 1 && names.size() == 2 && std::isnan(index) &&
      std::isnan(plain_number(class_key(names[by_name[0]])))) {
    const uint32_t positive = find_class(names, outcome.labels[1]) ? by_name[0] : 1 - by_name[0];
    by_name = {1 - positive, positive};
  }
  const bool named = by_name.size() == 2 && names.size() == 2 && (std::isnan(index) || !counts_from_zero(names));
  model.output_of = {named ? by_name[1] : static_cast<uint32_t>(std::isnan(index) ? 1 : index)};
  model.lone_output_is_negative = named && by_name[1] == 0;
  if (!named && std::isnan(index) && names.size() == 2 && !counts_from_zero(names)) {
    notify(notices, OutcomeNotice::positive_output_assumed, model.name, "'s classes ", quoted_list(names),
           " are not the outcome's, so its second, ", in_quotes(names[1]),
           ", is taken as the event. If that is wrong, set the positive output (--positive-class-index) to 0.");
  }
}

void bind_several_outputs(Model& model, const Outcome& outcome, const Settings& settings, Notices& notices) {
  const Strings& names = output_names(model, outcome.task);
  // Groups are listed in the order of the outputs, whatever their numbers.
  const bool by_position = !settings.group_ids.empty() && counts_from_zero(names);
  model.output_of = by_position ? Rows{} : positions_by_name(names, outcome.labels);
  if (model.output_of.size() == outcome.labels.size() && names.size() == outcome.labels.size()) return;
  const bool ordered_by_user =
      outcome.task == Task::multilabel || !settings.class_labels.empty() || !settings.group_ids.empty();
  const bool placeholders = counts_from_zero(names) || model.output_of.empty();
  if (!names.empty() && (names.size() != outcome.labels.size() || !placeholders || !ordered_by_user)) {
    refuse({Cause::mismatch, "input.class_labels"}, model.name, " has the classes ", quoted_list(names),
           ", but the study has ", quoted_list(outcome.labels), ". They must be the same.");
  }
  model.output_of = all_rows(outcome.labels.size());
  if (model.source == Model::Source::onnx && settings.group_ids.empty() &&
      (outcome.task == Task::multilabel || !counts_from_zero(names))) {
    notify(notices, OutcomeNotice::class_order_assumed, model.name, "'s outputs are taken to be ",
           quoted_list(outcome.labels), ", in that order. Nothing in the model or a contract confirms it.");
  }
}

// Columns go by position. Their names, where they are those of the classes, had better agree.
void check_column_order(const Model& model, const Outcome& outcome, Notices& notices) {
  const Strings named = classes_named_by(model.score_columns, outcome.labels);
  if (named.size() < 2 || named.size() != outcome.labels.size()) return;
  const bool binary = outcome.task == Task::binary;
  if (binary ? named[model.output_of.front()] == outcome.labels[1] : named == outcome.labels) return;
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
      std::isnan(threshold) && (outcome.task == Task::binary || outcome.task == Task::multilabel);
  if (model.threshold_is_default) threshold = 0.5;
  model.thresholds.assign(outcome.truth.size(), outcome.task == Task::multiclass ? kMissing : threshold);
  if (outcome.task != Task::multilabel || model.contract.thresholds.empty()) return;
  if (model.contract.thresholds.size() != outcome.labels.size()) {
    refuse({Cause::mismatch, "", model.contract.file}, model.contract.file, " has ",
           counted(model.contract.thresholds.size(), "threshold"), " for ", counted(outcome.labels.size(), "label"),
           ". Give one for each.");
  }
  model.thresholds = gather(model.contract.thresholds, model.output_of);
  model.threshold_is_default = false;
}

}  // namespace

bool counts_from_zero(const Strings& classes) {
  for (size_t i = 0; i < classes.size(); ++i) {
    if (class_key(classes[i]) != concat(i)) return false;
  }
  return true;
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
    if (const Strings& names = output_names(model, Task::multiclass); !names.empty())
      hints.class_lists.push_back(names);
    hints.predicts_values = hints.predicts_values || uses_operator(*model.facts, "Regressor");
    if (model.contract.task && declaring != nullptr && model.contract.task != declaring->contract.task) {
      refuse({Cause::mismatch, "models"}, "The contracts of ", declaring->name, " and ", model.name,
             " name different tasks. Check them in separate studies.");
    }
    if (model.contract.task) {
      declaring = &model;
      hints.task = model.contract.task;
      hints.source = "the contract";
    } else if (!hints.task) {
      hints.task = task_of_graph(model);
      hints.source = "the model";
    }
  }
  return hints;
}

void bind_outputs(Model& model, const Outcome& outcome, const Settings& settings, Notices& notices) {
  const bool classifies = model.output != nullptr && !model.output->classes.empty();
  // Two classes may be scored as multiclass.
  const auto declared = model.contract.task.value_or(outcome.task);
  const bool two_classes = outcome.labels.size() == 2 && outcome.task != Task::multilabel &&
                           (declared == Task::binary || declared == Task::multiclass);
  if ((declared != outcome.task && !two_classes) || (classifies && outcome.task == Task::regression)) {
    refuse({Cause::mismatch, "input.task_type"}, model.name, " is a ",
           declared == outcome.task ? "classification" : task_name(declared), " model, but the task is ",
           task_name(outcome.task), ". Change the task (--task) or the model.");
  }
  if (outcome.task == Task::binary) {
    bind_binary_output(model, outcome, notices);
  } else if (outcome.task == Task::regression) {
    model.output_of = {0};
  } else {
    bind_several_outputs(model, outcome, settings, notices);
  }
  if (model.source == Model::Source::columns) check_column_order(model, outcome, notices);
  settle_thresholds(model, outcome, settings);
}

}  // namespace wardcheck
