// A partition of the cohort: by a column's labels, by bins of a number or a date, or by two of these crossed.
#pragma once

#include "cohort/cohort.h"

namespace wardcheck {

constexpr std::string_view kMissingLabel = "(missing)";

struct Grouping {
  std::string name;
  Strings labels;  // only those that occur, in reading order
  Rows group_of;
  Strings columns;
  bool over_time = false;

  [[nodiscard]] std::optional<size_t> find(std::string_view label) const;
  [[nodiscard]] std::vector<Rows> members() const;
};

// `slice` is "site", "site+sex", "age:50,65,80" or "admitted:month" (or quarter, year).
Grouping make_grouping(const Cohort& cohort, std::string_view slice, const SliceGroups& merges, Notices& notices);

// The same for a report, which must not list patients: refuses a column whose labels leave most rows alone.
Grouping make_subgroups(const Cohort& cohort, std::string_view slice, const SliceGroups& merges, Notices& notices);

// Those of `first`, then those that only `second` has.
Strings labels_of_both(const Grouping& first, const Grouping& second);

// Warns of a label that one cohort spells as "1" and the other as "1.0", or as "ICU" and "icu".
void note_respelt_labels(std::string_view column, const Strings& reference, const Strings& current, Notices& notices);

// A column's labels as they are. Refuses more than `most`.
Grouping group_by_label(const Cohort& cohort, const Column& column, size_t most);

}  // namespace wardcheck
