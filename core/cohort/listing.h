// The rows of a second table that concern a cohort, and the checks on their IDs. They are matched as text.
#pragma once

#include "cohort/cohort.h"

namespace wardcheck {

// A column of an outcomes table that seems to say which kind of event each row is.
struct EventKinds {
  std::string column;
  std::vector<Level> kinds;
  WARDCHECK_FIELDS(EventKinds, column, kinds)

  [[nodiscard]] std::string describe() const;
};

// The text columns with a few values, other than the ID, the outcome and dates.
std::vector<EventKinds> find_event_kinds(const Table& outcomes, const Strings& other_roles);

struct Listing {
  const Table* table = nullptr;
  Rows rows;                          // those that pass the filter on events
  std::vector<std::string_view> ids;  // of those rows, as the cohort spells them
  std::vector<EventKinds> kinds;      // if no filter chooses among them
};

// `roles` are the table's columns that cannot be a kind of event.
Listing list_events(const Cohort& cohort, const Table& table, Strings roles, const CohortOptions& options,
                    Notices& notices);

// Counts the listed IDs that the cohort's table lacks. `strangers` holds the ID of each listed row that matches no
// patient. Refuses one that is another spelling of an `unlisted` patient's, and a listing that matches no one.
size_t count_unmatched(const Cohort& cohort, const Listing& listing, std::vector<std::string_view> strangers,
                       const Rows& unlisted, const CohortOptions& options);

}  // namespace wardcheck
