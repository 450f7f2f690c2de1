// What the page shows before a run: how a table was read, and what a study would take.
#pragma once

#include "analyses/monitor/monitor.h"
#include "session/run.h"

namespace wardcheck {

WARDCHECK_ENUM(ColumnType, number, text, date, unreadable)

struct ColumnPreview {
  std::string name;
  ColumnType type{};
  size_t missing = 0;
  Strings first;
  std::optional<Strings> values;  // none if there are many
  std::string stray_text;         // an example, if the column is mostly numbers
  bool decimal_comma = false;
  bool fits_percent = false;
  size_t rows_read = 0;  // fewer than the table's, for an unused column of a large file
  WARDCHECK_FIELDS(ColumnPreview, name, type, missing, first, values, stray_text, decimal_comma, fits_percent,
                   rows_read)
};

struct TableShape {
  std::string name;
  size_t rows = 0;
  std::string format;
  std::string separator;
  size_t header_row = 0;
  std::vector<ColumnPreview> columns;
  std::string sheet;
  WARDCHECK_FIELDS(TableShape, name, rows, format, separator, header_row, columns, sheet)
};

// Each column is typed in a step of its own.
void schedule_table_preview(const Table& table, Steps& steps, TableShape& shape);

struct ModelOutline {
  std::string name;
  std::vector<Feed> inputs;
  std::string contract;
  WARDCHECK_FIELDS(ModelOutline, name, inputs, contract)
};

struct StudyOutline {
  TaskName task;
  std::string task_source;
  Strings labels;
  size_t n = 0;
  std::vector<Level> classes;
  Exclusions exclusions;
  std::vector<ModelOutline> models;
  Strings input_columns;
  Notices notices;
  Omittable<TimelineSummary> timeline;
  std::vector<Period> periods;
  WARDCHECK_FIELDS(StudyOutline, task, task_source, labels, n, classes, exclusions, models, input_columns, notices,
                   timeline, periods)
};

// `outline` must outlive the steps. A model is run only if the number of rows depends on its scores.
void schedule_outline(const Workspace& workspace, const Settings& settings, Steps& steps, StudyOutline& outline);

}  // namespace wardcheck
