// Tells from a table's columns that it holds follow-up.
#pragma once

#include "outcomes/outcome.h"

namespace wardcheck {

// A length of follow-up, or two dates. It is empty if the table seems to have neither.
struct LikelyFollowUp {
  const Column* time = nullptr;
  const Column* start = nullptr;
  const Column* end = nullptr;
  const Column* event_date = nullptr;
  std::string unit;  // if the name of `time` gives one

  [[nodiscard]] bool empty() const { return time == nullptr && end == nullptr; }
};

// Whether the name is one that a column has which says how follow-up ended.
bool names_a_status(const Column& column);

LikelyFollowUp likely_follow_up(const Table& table, const Column& status);

// The values to propose for the settings of follow-up, by path.
Named<std::string> settings_for(const LikelyFollowUp& likely);

// For a study whose follow-up ends on the dates in `end` alone.
void note_unused_event_date(const OutcomeCells& end, const OutcomeCells& status, Notices& notices);

// For a study that takes the status as an outcome known for all.
void note_unused_follow_up(const OutcomeCells& status, Notices& notices);

}  // namespace wardcheck
