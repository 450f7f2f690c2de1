// From outcome cells to a task, its classes and the truth.
#pragma once

#include "cohort/cohort.h"

namespace wardcheck {

WARDCHECK_ENUM(OutcomeNotice, task_inferred, positive_class_assumed, positive_output_assumed, class_order_assumed,
               one_class, auroc_below_chance, constant_scores, risks_clipped)

// The same for every spelling of one class: "1", "1.0", "TRUE" and "yes " all give "1".
std::string class_key(std::string_view text);

// Where `label` is among `labels`, in any spelling.
std::optional<size_t> find_class(const Strings& labels, std::string_view label);

// The distinct values of an outcome column, each as it is first spelt, in the order of their keys.
// Stops after one more than `most`.
Strings distinct_outcomes(const OutcomeCells& cells, size_t most);

// The value that each column's name ends in, as p_low does in "low". Empty unless each has one of its own.
Strings classes_named_by(const Strings& columns, const Strings& values);

// What the models and their contracts say of the task.
struct TaskHints {
  std::optional<Task> task;
  std::string source;  // "the contract" or "the model"
  std::vector<Strings> class_lists;
  bool predicts_values = false;  // known to give something other than a probability
};

struct TaskChoice {
  Task task = Task::binary;
  std::string source;
  Strings labels;
};

// Refuses when the task, or which class is positive, is unclear.
TaskChoice choose_task(const Cohort& cohort, const Settings& settings, const TaskHints& hints, Notices& notices);

// Refuses a value that is none of the classes, or for regression no number.
Outcome read_outcome(const Cohort& cohort, Task task, const Strings& labels);

}  // namespace wardcheck
