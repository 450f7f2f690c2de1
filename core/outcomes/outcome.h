// What happened to each patient: as cells of a table, and then as the truth that scores are measured against.
#pragma once

#include <functional>
#include <memory>

#include "base/notice.h"
#include "metrics/follow_up.h"
#include "metrics/shared_columns.h"
#include "table/table.h"

namespace wardcheck {

WARDCHECK_ENUM(OutcomeNotice, task_inferred, positive_class_assumed, positive_output_assumed, class_order_assumed,
               one_class, auroc_below_chance, constant_scores, risks_clipped, fitted_here)

class OutcomeKind;

// One outcome column for the cohort's rows: cells of the cohort's own table, or of one joined to it.
struct OutcomeCells {
  static constexpr uint32_t kAbsent = UINT32_MAX;

  const Table* table = nullptr;
  const Column* column = nullptr;
  Rows rows;
  std::string absent_value;
  std::shared_ptr<const Table> made_table;  // holds `table` if that is no file's
  Strings unknown;                          // the values that the user has said mean a missing outcome

  [[nodiscard]] std::string_view text(size_t i) const {
    return rows[i] == kAbsent ? absent_value : table->label(*column, rows[i]);
  }
  // Whether it is the very cell that the row before has, as it mostly is when outcomes come from events.
  [[nodiscard]] bool repeats(size_t i) const { return i > 0 && rows[i] == rows[i - 1]; }
  // The file and the column, for a message.
  [[nodiscard]] std::string place() const { return concat(table->name(), ", column ", in_quotes(column->name())); }
};

// A column that a kind reads beside the outcome's own, such as the length of follow-up.
struct Companion {
  std::string name;
  std::string_view setting;
  std::string_view what;  // it holds, for a message
  bool may_have_gaps = false;
};

struct OutcomeColumns {
  std::span<const OutcomeCells> columns;
  std::function<std::string(size_t)> place_of_patient;  // for a message
  std::span<const OutcomeCells> companions;
};

struct Outcome {
  const OutcomeKind* kind = nullptr;
  Strings labels;       // the classes, or the names of the outcome's columns
  SharedColumns truth;  // a column for each output of a model
  FollowUp follow_up;
};

struct Level {
  std::string label;
  size_t n = 0;
  WARDCHECK_FIELDS(Level, label, n)
};

}  // namespace wardcheck
