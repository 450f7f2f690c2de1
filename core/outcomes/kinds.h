// The list of the kinds of outcome, and the choice among them. A study's kind is called its task.
#pragma once

#include "outcomes/outcome_kind.h"

namespace wardcheck {

struct TaskName : std::string {
  static constexpr Declaration kDeclaration{"Task"};
};

const std::vector<const OutcomeKind*>& outcome_kinds();
// By its name or its alias. Null if there is none.
const OutcomeKind* kind_named(std::string_view name);
// The kind with this many classes, or null for fewer than two.
const OutcomeKind* kind_with_classes(size_t count);

WARDCHECK_ENUM(ScoreMeaning, risk, survival)

struct TaskOptions {
  std::string task;
  Strings class_labels;
  std::optional<ScoreMeaning> score_is;

  static SettingTable settings();
  void check(const Settings& /*settings*/) const { check_class_count(class_labels); }
};

struct GivenTask {
  const OutcomeKind* kind = nullptr;  // null if the settings leave it open
  std::vector<Companion> companions;
};

// Refuses a task that is at odds with a kind's own settings.
GivenTask given_task(const TaskOptions& options, const Settings& settings);

struct TaskHints {
  const OutcomeKind* given = nullptr;     // by the settings
  const OutcomeKind* declared = nullptr;  // by the models
  std::string declared_by;                // "the contract" or "the model"
  bool predicts_values = false;           // some model is known to give other than chances
  ClassHints classes;
};

struct TaskChoice {
  const OutcomeKind* kind = nullptr;
  std::string source;
  Strings labels;
};

// Refuses when the task, or which class is positive, is unclear.
TaskChoice choose_task(const OutcomeColumns& outcome, const TaskHints& hints, Notices& notices);

}  // namespace wardcheck
