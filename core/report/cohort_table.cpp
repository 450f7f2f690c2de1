#include "report/cohort_table.h"

#include <cmath>
#include <unordered_map>

#include "cohort/labels.h"
#include "metrics/describe.h"
#include "table/date.h"

namespace wardcheck {
namespace {

constexpr size_t kMostLevels = 20;

std::optional<DateRange> dates_of(const Cohort& cohort) {
  if (!cohort.days.empty()) {
    const auto [first, last] = std::ranges::minmax(cohort.days);
    return DateRange{day_text(first), day_text(last)};
  }
  if (cohort.timeline.empty()) return std::nullopt;
  const auto [first, last] = std::ranges::minmax(cohort.timeline.times);
  const auto day_at = [](Time time) { return day_text(static_cast<Day>(std::floor(time / kDay))); };
  return DateRange{day_at(first), day_at(last)};
}

ColumnSummary summarise_numbers(std::string name, const Doubles& values) {
  const Doubles sorted = sorted_observed(values);
  const Moments spread = moments(sorted);
  return {std::move(name),        values.size() - sorted.size(), spread.mean,           spread.sample_sd(),
          quantile(sorted, 0.25), quantile(sorted, 0.5),         quantile(sorted, 0.75)};
}

}  // namespace

CohortTable count_cohort(const Cohort& cohort) {
  CohortTable table{.file = cohort.table->name(), .n = cohort.size(), .exclusions = cohort.exclusions};
  if (!cohort.cluster_of.empty()) table.clusters = static_cast<double>(cohort.cluster_names.size());
  table.timeline = summarise(cohort.timeline);
  table.dates = dates_of(cohort);
  const Outcome& outcome = cohort.outcome;
  table.classes = outcome.kind->count_classes(outcome);
  if (table.classes.empty()) table.columns.push_back(summarise_numbers(outcome.labels.front(), outcome.truth.front()));
  return table;
}

ColumnSummary summarise_column(const Cohort& cohort, const Column& column) {
  const Table& table = *cohort.table;
  if (table.is_numeric(column)) {
    const Doubles values = gather(table.numbers(column).values, cohort.rows);
    const bool is_flag =
        std::ranges::all_of(values, [](double value) { return value == 0 || value == 1 || std::isnan(value); });
    if (!is_flag) return summarise_numbers(column.name(), values);
  }
  std::unordered_map<std::string_view, size_t> counts;
  const Labels labels(cohort, column);
  for (const uint32_t row : cohort.rows) ++counts[labels.of_row(row)];
  ColumnSummary summary{.name = column.name(), .missing = counts[""]};
  counts.erase("");
  summary.categories = counts.size();
  if (counts.size() > kMostLevels) return summary;
  for (const auto& [label, n] : counts) summary.levels.push_back({std::string(label), n});
  std::ranges::sort(summary.levels, {}, &Level::label);
  return summary;
}

}  // namespace wardcheck
