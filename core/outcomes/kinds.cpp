#include "outcomes/kinds.h"

#include "outcomes/binary/binary.h"
#include "outcomes/classes.h"
#include "outcomes/multiclass/multiclass.h"
#include "outcomes/multilabel/multilabel.h"
#include "outcomes/regression/regression.h"
#include "outcomes/survival/survival.h"
#include "table/number.h"

namespace wardcheck {
namespace {

bool all_numbers(const Strings& values, bool whole_only) {
  return std::ranges::all_of(values, [&](const auto& value) {
    const double number = plain_number(class_key(value));
    return whole_only ? number == std::trunc(number) : !std::isnan(number);
  });
}

TaskChoice infer_task(const OutcomeColumns& outcome, const TaskHints& hints) {
  if (hints.given != nullptr) return {hints.given, "the settings"};
  if (outcome.columns.size() > 1) return {&multilabel_kind(), "the outcome columns"};
  if (hints.declared != nullptr) return {hints.declared, hints.declared_by};
  if (const auto* kind = kind_with_classes(std::max(hints.classes.given.size(), hints.classes.score_columns.size())))
    return {kind, "the classes"};
  constexpr size_t kFewValues = 10;
  const OutcomeCells& cells = outcome.columns.front();
  const Strings values = distinct_outcomes(cells, kFewValues);
  if (all_among(values, {"0", "1"})) return {&binary_kind(), "the outcome"};
  const bool numbers = cells.table->numbers(*cells.column).observed > 0;
  if (values.size() <= 2 && !(numbers && hints.predicts_values && (values.size() == 1 || !all_numbers(values, true)))) {
    return {&binary_kind(), "the outcome"};
  }
  // A few whole numbers may be a 0/1 outcome with a stray 2 or 9, so they are not taken for a measurement unless a
  // model says so.
  if (!numbers || (values.size() <= kFewValues &&
                   (!all_numbers(values, false) || (all_numbers(values, true) && !hints.predicts_values)))) {
    refuse({Cause::ambiguous, "input.target_column", cells.table->name(), mends_for_strays(cells, {"0", "1"})},
           cells.place(), " has the values ", quoted_outcomes(cells), ", so the task is unclear. ",
           "Check that it is the outcome column (--target). If there should be two classes, correct the others or list "
           "them as missing (--missing-outcome); else set the task (--task). Multiclass needs a score for each class. "
           "If it says how follow-up ended, give the follow-up (--time).");
  }
  return {&regression_kind(), "the outcome"};
}

Strings task_names() {
  Strings names;
  for (const OutcomeKind* kind : outcome_kinds()) {
    names.emplace_back(kind->name);
    if (!kind->alias.empty()) names.emplace_back(kind->alias);
  }
  return names;
}

}  // namespace

SettingTable TaskOptions::settings() {
  return {
      {"input.task_type",
       "--task --task-type <task>",
       &TaskOptions::task,
       "Task",
       "Default: from the contract, the model and the outcome.",
       {.choices = task_names()}},
      {"input.class_labels", "--class-labels <label...>", &TaskOptions::class_labels, "Classes",
       "In the order of the model's outputs; for binary, negative then positive; with follow-up, censored, the event, "
       "then any competing events."},
      {"input.score_is", "--score-is <what>", &TaskOptions::score_is, "Scores are",
       "The risk of the event (the default), or the chance of surviving it, which is one minus the risk."},
  };
}

const std::vector<const OutcomeKind*>& outcome_kinds() {
  static const std::vector kKinds{&binary_kind(), &multiclass_kind(), &multilabel_kind(), &regression_kind(),
                                  &survival_kind()};
  return kKinds;
}

const OutcomeKind* kind_named(std::string_view name) {
  for (const OutcomeKind* kind : outcome_kinds()) {
    if (!name.empty() && (kind->name == name || kind->alias == name)) return kind;
  }
  return nullptr;
}

const OutcomeKind* kind_with_classes(size_t count) {
  if (count < 2) return nullptr;
  return count == 2 ? &binary_kind() : &multiclass_kind();
}

GivenTask given_task(const TaskOptions& options, const Settings& settings) {
  const OutcomeKind* const named = kind_named(options.task);
  for (const OutcomeKind* kind : outcome_kinds()) {
    std::vector<Companion> companions = kind->companions(settings);
    if (companions.empty()) continue;
    if (named != nullptr && named != kind) {
      refuse({Cause::invalid_setting, "input.task_type", "", {{"input.task_type", ""}}}, "The ",
             companions.front().what, " in column ", in_quotes(companions.front().name), " makes the task ", kind->name,
             ", but the task (--task) is ", named->name, ". Leave one of them unset.");
    }
    return {kind, std::move(companions)};
  }
  return {named};
}

TaskChoice choose_task(const OutcomeColumns& outcome, const TaskHints& hints, Notices& notices) {
  TaskChoice choice = infer_task(outcome, hints);
  const OutcomeKind& kind = *choice.kind;
  if (kind.has_column_per_label != (outcome.columns.size() > 1)) {
    refuse({Cause::invalid_setting, "input.target_column"}, "The task is ", kind.name, " (from ", choice.source,
           "), which needs ",
           kind.has_column_per_label ? "an outcome column (--target) for each label" : "one outcome column (--target)",
           ", not ", outcome.columns.size(), ".");
  }
  if (hints.given == nullptr)
    notify(notices, OutcomeNotice::task_inferred, "The task is taken to be ", kind.name, ", from ", choice.source, ".");
  for (const OutcomeKind* other : outcome_kinds()) other->note_overlooked(kind, outcome.columns.front(), notices);
  choice.labels = kind.choose_labels(outcome, hints.classes, notices);
  return choice;
}

}  // namespace wardcheck
