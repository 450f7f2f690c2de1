#include "outcomes/outcome.h"

#include <cmath>
#include <map>
#include <unordered_set>

#include "base/limits.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr std::string_view kLabelsSetting = "input.class_labels";

std::string column_of(const OutcomeCells& cells) {
  return concat(cells.table->name(), ", column ", in_quotes(cells.column->name()));
}

bool all_among(const Strings& values, const Strings& labels) {
  return std::ranges::all_of(values, [&](const auto& value) { return find_class(labels, value).has_value(); });
}

bool all_numbers(const Strings& values, bool whole_only) {
  return std::ranges::all_of(values, [&](const auto& value) {
    const double number = plain_number(class_key(value));
    return whole_only ? number == std::trunc(number) : !std::isnan(number);
  });
}

Strings counting_labels(size_t count) {
  Strings labels;
  for (size_t i = 0; i < count; ++i) labels.push_back(concat(i));
  return labels;
}

std::pair<Task, std::string> infer_task(const Cohort& cohort, const Settings& settings, const TaskHints& hints) {
  if (const auto task = task_named(settings.task)) return {*task, "the settings"};
  if (cohort.outcome_cells.size() > 1) return {Task::multilabel, "the outcome columns"};
  if (hints.task) return {*hints.task, hints.source};
  if (const size_t classes = std::max(settings.class_labels.size(), settings.class_score_columns.size());
      classes >= 2) {
    return {classes == 2 ? Task::binary : Task::multiclass, "the classes"};
  }
  constexpr size_t kFewValues = 10;
  const OutcomeCells& cells = cohort.outcome_cells.front();
  const Strings values = distinct_outcomes(cells, kFewValues);
  if (all_among(values, {"0", "1"})) return {Task::binary, "the outcome"};
  const bool numbers = cells.table->numbers(*cells.column).observed > 0;
  if (values.size() <= 2 && !(numbers && hints.predicts_values && (values.size() == 1 || !all_numbers(values, true)))) {
    return {Task::binary, "the outcome"};
  }
  // A 0/1 outcome with a stray 2 or 9 must not pass for a measurement.
  if (!numbers || (values.size() <= kFewValues &&
                   (!all_numbers(values, false) || (all_numbers(values, true) && !hints.predicts_values)))) {
    refuse({Cause::ambiguous, "input.task_type", cells.table->name()}, column_of(cells), " has the values ",
           quoted_list(values), ", so the task is unclear. ",
           "If there should be two classes, correct the others; else set the task (--task). Multiclass needs a score "
           "for each class.");
  }
  return {Task::regression, "the outcome"};
}

std::vector<Mend> either_order(const Strings& values) {
  if (values.size() != 2) return {};
  return {{std::string(kLabelsSetting), values}, {std::string(kLabelsSetting), Strings{values[1], values[0]}}};
}

Strings binary_labels(const OutcomeCells& cells, const TaskHints& hints, Notices& notices) {
  const Strings values = distinct_outcomes(cells, 10);
  for (Strings pair : {Strings{"0", "1"}, Strings{"n", "y"}, Strings{"negative", "positive"}}) {
    if (!all_among(values, pair)) continue;
    for (const auto& value : values) pair[find_class(pair, value).value_or(0)] = value;
    return pair;
  }
  for (const Strings& classes : hints.class_lists) {
    if (classes.size() != 2 || !all_among(values, classes)) continue;
    notify(notices, OutcomeNotice::positive_class_assumed, in_quotes(classes[1]),
           " is taken as the event, because the model lists it second. ",
           "If that is wrong, set the classes (--class-labels).");
    return classes;
  }
  if (values.size() > 2) {
    // Reading it as 0 and 1 names the first stray value and its line.
    if (find_class(values, "0") && find_class(values, "1")) return {"0", "1"};
    refuse({Cause::bad_cell, "input.task_type", cells.table->name()}, column_of(cells), " has the values ",
           quoted_list(values), ", but a binary outcome has two. Correct the others, or change the task (--task).");
  }
  refuse({Cause::ambiguous, kLabelsSetting, cells.table->name(), either_order(values)}, column_of(cells), " has ",
         quoted_list(values), ", and it is unclear which class is positive. ",
         "Give the classes (--class-labels): negative first, then positive.");
}

Strings multiclass_labels(const OutcomeCells& cells, const Settings& settings, const TaskHints& hints,
                          Notices& notices) {
  const Strings values = distinct_outcomes(cells, limits::kClasses);
  for (const Strings& classes : hints.class_lists) {
    if (all_among(values, classes)) return classes;
  }
  if (Strings named = classes_named_by(settings.class_score_columns, values); !named.empty()) return named;
  if (Strings counting = counting_labels(std::max(values.size(), settings.class_score_columns.size()));
      hints.class_lists.empty() && values.size() <= limits::kClasses && all_among(values, counting)) {
    notify(notices, OutcomeNotice::class_order_assumed,
           "The scores are taken to be for classes 0, 1, 2 and so on, in that order. ",
           "If that is wrong, set the classes (--class-labels).");
    return counting;
  }
  refuse({Cause::ambiguous, kLabelsSetting, cells.table->name()}, column_of(cells), " has the classes ",
         quoted_list(values),
         hints.class_lists.empty() ? "" : concat(", but the model has ", quoted_list(hints.class_lists.front())),
         ". Give the classes (--class-labels) in the order of the scores.");
}

void check_given_labels(const Strings& labels, Task task) {
  if (task == Task::binary ? labels.size() != 2 : labels.size() < 2) {
    refuse({Cause::invalid_setting, kLabelsSetting}, "A ", task_name(task), " task needs ",
           task == Task::binary ? "two" : "two or more", " classes (--class-labels), not ", labels.size(),
           labels.size() == 1 && labels.front().contains(',') ? ". Separate them with spaces, not commas." : ".");
  }
  for (size_t i = 0; i < labels.size(); ++i) {
    if (find_class(labels, labels[i]) != i)
      refuse({Cause::invalid_setting, kLabelsSetting}, "The classes (--class-labels) list ", in_quotes(labels[i]),
             " twice.");
  }
}

Doubles read_values(const Cohort& cohort, const OutcomeCells& cells) {
  Rows present = cells.rows;
  std::erase(present, OutcomeCells::kAbsent);
  const auto numbers = cells.table->checked_numbers(*cells.column, present);
  Doubles values;
  for (const uint32_t row : cells.rows) {
    values.push_back(row == OutcomeCells::kAbsent ? plain_number(cells.absent_value) : numbers[row]);
    if (std::isnan(values.back())) {
      refuse({Cause::bad_cell, "input.target_column", cells.table->name()}, cohort.place(values.size() - 1),
             " has no number for its outcome in column ", in_quotes(cells.column->name()),
             ". Fill it in, or remove the row.");
    }
  }
  return values;
}

Rows read_classes(const Cohort& cohort, const OutcomeCells& cells, const Strings& labels) {
  std::map<std::string_view, uint32_t> known;
  Rows classes;
  for (size_t i = 0; i < cells.rows.size(); ++i) {
    const auto text = cells.text(i);
    auto found = known.find(text);
    if (found == known.end()) {
      const auto index = find_class(labels, text);
      if (!index) {
        refuse({Cause::bad_cell, kLabelsSetting, cells.table->name()}, cohort.place(i), " has the outcome ",
               in_quotes(text), " in column ", in_quotes(cells.column->name()), ", which is none of the classes ",
               quoted_list(labels), ". Correct it, or change the classes (--class-labels) or the task (--task).");
      }
      found = known.emplace(text, *index).first;
    }
    classes.push_back(found->second);
  }
  return classes;
}

}  // namespace

std::string class_key(std::string_view text) {
  std::string key = fold(text);
  if (key == "yes") return "1";
  if (key == "no") return "0";
  const NumberReadings number = read_number(key);
  const double value = std::isnan(number.with_point) ? number.with_comma : number.with_point;
  return std::isnan(value) ? key : number_text(value);
}

std::optional<size_t> find_class(const Strings& labels, std::string_view label) {
  const auto found = std::ranges::find(labels, class_key(label), class_key);
  return found == labels.end() ? std::nullopt : std::optional<size_t>(found - labels.begin());
}

Strings classes_named_by(const Strings& columns, const Strings& values) {
  Strings labels;
  for (const auto& column : columns) {
    const std::string name = fold(column);
    const auto ends_name = [&](const std::string& value) {
      const std::string word = fold(value);
      if (!name.ends_with(word)) return false;
      const size_t start = name.size() - word.size();
      return start == 0 || !(is_letter(name[start - 1]) || is_digit(name[start - 1]));
    };
    if (std::ranges::count_if(values, ends_name) != 1) return {};
    labels.push_back(*std::ranges::find_if(values, ends_name));
  }
  return count_distinct(labels) == columns.size() ? labels : Strings{};
}

Strings distinct_outcomes(const OutcomeCells& cells, size_t most) {
  std::unordered_set<std::string_view> seen;
  std::map<std::string, std::string> by_key;
  for (size_t i = 0; i < cells.rows.size() && by_key.size() <= most; ++i) {
    if (seen.insert(cells.text(i)).second) by_key.try_emplace(class_key(cells.text(i)), cells.text(i));
  }
  Strings values;
  for (const auto& [key, spelling] : by_key) values.push_back(spelling);
  return values;
}

TaskChoice choose_task(const Cohort& cohort, const Settings& settings, const TaskHints& hints, Notices& notices) {
  auto [task, source] = infer_task(cohort, settings, hints);
  const auto& cells = cohort.outcome_cells;
  if (task == Task::multilabel ? cells.size() < 2 : cells.size() > 1) {
    refuse({Cause::invalid_setting, "input.target_column"}, "The task is ", task_name(task), " (from ", source,
           "), which needs ",
           task == Task::multilabel ? "an outcome column (--target) for each label" : "one outcome column (--target)",
           ", not ", cells.size(), ".");
  }
  if (source != "the settings")
    notify(notices, OutcomeNotice::task_inferred, "The task is taken to be ", task_name(task), ", from ", source, ".");
  Strings labels = settings.class_labels;
  if (task == Task::multilabel || task == Task::regression) {
    labels.clear();
    for (const OutcomeCells& one : cells) labels.push_back(one.column->name());
  } else if (!labels.empty()) {
    check_given_labels(labels, task);
  } else if (task == Task::binary) {
    labels = binary_labels(cells.front(), hints, notices);
  } else {
    labels = multiclass_labels(cells.front(), settings, hints, notices);
  }
  return {task, source, labels};
}

Outcome read_outcome(const Cohort& cohort, Task task, const Strings& labels) {
  Outcome outcome{task, labels};
  for (const OutcomeCells& cells : cohort.outcome_cells) {
    if (task == Task::regression) {
      outcome.truth.push_back(read_values(cohort, cells));
      continue;
    }
    const Rows classes = read_classes(cohort, cells, task == Task::multilabel ? Strings{"0", "1"} : labels);
    const bool one_hot = task == Task::multiclass;
    for (size_t label = one_hot ? 0 : 1; label < (one_hot ? labels.size() : 2); ++label) {
      Doubles& truth = outcome.truth.emplace_back(classes.size());
      std::ranges::transform(classes, truth.begin(), [&](uint32_t own) { return own == label ? 1.0 : 0.0; });
    }
  }
  return outcome;
}

}  // namespace wardcheck
