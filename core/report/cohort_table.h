// Who the patients are: the first table of a validation paper.
#pragma once

#include "cohort/cohort.h"
#include "outcomes/outcome_kind.h"

namespace wardcheck {

// The quartiles of numbers, or the counts of categories.
struct ColumnSummary {
  std::string name;
  size_t missing = 0;
  double mean = kMissing;
  double sd = kMissing;
  double lower_quartile = kMissing;
  double median = kMissing;
  double upper_quartile = kMissing;
  size_t categories = 0;
  std::vector<Level> levels;  // none if there are so many that they might be names
  WARDCHECK_FIELDS(ColumnSummary, name, missing, mean, sd, lower_quartile, median, upper_quartile, categories, levels)
};

struct DateRange {
  std::string first;
  std::string last;
  WARDCHECK_FIELDS(DateRange, first, last)
};

struct CohortTable {
  std::string file;
  size_t n = 0;
  double clusters = kMissing;
  Exclusions exclusions;
  std::vector<Level> classes;
  std::vector<ColumnSummary> columns;
  Omittable<TimelineSummary> timeline;
  Omittable<DateRange> dates;  // if the rows have dates
  WARDCHECK_FIELDS(CohortTable, file, n, clusters, exclusions, classes, columns, timeline, dates)
};

// With the outcome, and no other column yet.
CohortTable count_cohort(const Cohort& cohort);

ColumnSummary summarise_column(const Cohort& cohort, const Column& column);

}  // namespace wardcheck
