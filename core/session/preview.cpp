#include "session/preview.h"

#include "cohort/awaiting.h"
#include "session/analyses.h"
#include "session/proposal.h"
#include "study/finish.h"
#include "table/date.h"

namespace wardcheck {
namespace {

constexpr size_t kRowsShown = 6;
constexpr size_t kValuesShown = 50;

ColumnPreview describe_column(const Table& table, const Column& column) {
  if (!column.flaw().empty()) return {.name = column.name(), .type = ColumnType::unreadable, .rows_read = table.size()};
  const Numbers& numbers = table.numbers(column);
  const bool numeric = table.is_numeric(column);
  const bool fits_percent =
      numeric && std::ranges::none_of(numbers.values, [](double value) { return value < 0 || value > 100; }) &&
      std::ranges::any_of(numbers.values, [](double value) { return value > 1; });
  size_t missing = numeric ? column.size() - numbers.observed : 0;
  for (size_t row = 0; !numeric && row < column.size(); ++row) missing += column.text(row).empty() ? 1 : 0;
  Strings first;
  for (size_t row = 0; row < std::min(column.size(), kRowsShown); ++row) first.emplace_back(table.label(column, row));
  const bool dated = !numeric && std::ranges::any_of(first, [](const auto& cell) { return looks_like_date(cell); });
  const auto labels = table.distinct_labels(column, kValuesShown, kRowsGuessedFrom);
  const Strings values(labels.begin(), labels.end());
  // Where most cells are numbers, the rest are likely codes such as "<5" or "UNK".
  const bool stray = !numbers.unread.empty() && table.is_mostly_numeric(column);
  const ColumnType other_type = dated ? ColumnType::date : ColumnType::text;
  return {column.name(),
          numeric ? ColumnType::number : other_type,
          missing,
          first,
          values.size() > kValuesShown ? std::nullopt : std::optional(values),
          std::string(stray ? column.text(numbers.unread.front()) : ""),
          numeric && numbers.decimal_comma,
          fits_percent,
          column.size()};
}

void describe_rows(const Cohort& cohort, StudyOutline& outline) {
  outline.n = cohort.size();
  outline.classes = cohort.outcome.kind->count_classes(cohort.outcome);
  outline.exclusions = cohort.exclusions;
  outline.timeline = summarise(cohort.timeline);
}

}  // namespace

void schedule_table_preview(const Table& table, Steps& steps, TableShape& shape) {
  const Reading& reading = table.reading();
  shape = {table.name(), table.size(), reading.format, reading.separator, reading.header_row, {}, reading.sheet};
  for (const Column& column : table.columns()) {
    steps.then("Reading the columns", 1, [&] { shape.columns.push_back(describe_column(table, column)); });
  }
}

void schedule_outline(const Workspace& workspace, const Settings& settings, Steps& steps, StudyOutline& outline) {
  CheckedDraft checked = check_study(workspace, settings);
  const Draft& draft = checked.draft;
  for (const AnalysisKind& kind : analyses()) {
    if (kind.foresee) kind.foresee(draft, settings, checked.notices);
  }
  const auto of_model = [](const Model& model) { return ModelOutline{model.name, model.feeds, model.contract.file}; };
  outline = {.task = {std::string(draft.kind().name)},
             .task_source = draft.task_source,
             .labels = draft.current.outcome.labels,
             .models = collect(draft.models, of_model),
             .input_columns = draft.input_columns(),
             .notices = checked.notices,
             .periods = preview_periods(draft, settings)};
  const bool is_slow =
      std::ranges::any_of(draft.models, [](const Model& model) { return model.source->needs_runtime; });
  if (is_slow && !draft.options.picks_rows_after_scoring() && draft.options.split_column.empty()) {
    for (const auto& slice : draft.subgroups.slices)
      make_grouping(draft.current, slice, draft.subgroups.slice_groups, outline.notices);
    keep_known_outcomes(checked.draft.current);
    describe_rows(draft.current, outline);
    return;
  }
  schedule_finish(std::move(checked.draft), steps, outline.notices,
                  [&outline](const auto& study) { describe_rows(study->current, outline); });
}

}  // namespace wardcheck
