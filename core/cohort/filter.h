// Keeping rows by one comparison, such as age>=18, ward=ICU or admitted<2024-07-01.
#pragma once

#include "outcomes/outcome.h"
#include "table/table.h"

namespace wardcheck {

WARDCHECK_ENUM(FilterNotice, filter_matches_nothing)

WARDCHECK_ENUM(ExclusionCode, after_event, window_incomplete, outcome_awaited)

struct Exclusion {
  std::string reason;
  size_t n = 0;
  Omittable<ExclusionCode> code;
  WARDCHECK_FIELDS(Exclusion, reason, n, code)
};

using Exclusions = std::vector<Exclusion>;

// Removes the rows for which `leave_out` holds, and counts them under `reason`.
template <typename Predicate>
void exclude(Rows& rows, Exclusions& exclusions, const std::string& reason, Predicate leave_out) {
  if (const size_t removed = std::erase_if(rows, leave_out); removed > 0) exclusions.push_back({reason, removed});
}

// Keeps the rows that pass all of `tests`, which come from `setting`. A row whose value is missing passes no
// comparison, and is counted apart. "x=" and "x!=" test for missing. Refuses a filter that leaves no row.
void apply_filters(const Table& table, const Strings& tests, std::string_view setting, Rows& rows,
                   Exclusions& exclusions, Notices& notices);

// For each test whose column has empty cells, the column and how many. Those rows pass no comparison.
std::vector<Level> count_untested(const Table& table, const Strings& tests, std::string_view setting);

}  // namespace wardcheck
