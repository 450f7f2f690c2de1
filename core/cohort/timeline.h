// Scores and events in time, stay by stay, and the rule that gives a score its outcome.
#pragma once

#include <memory>

#include "table/time.h"

namespace wardcheck {

// A score at s looks at [s + lead, s + lead + length], both ends included.
struct Window {
  double lead = 0;
  double length = HUGE_VAL;
  bool events_repeat = false;  // otherwise only a stay's first event matters
  Time data_end = HUGE_VAL;
};

enum class Fate : uint8_t { no_event, event, after_event, window_incomplete };

// `events` are the stay's, in order.
Fate fate_of(Time scored, std::span<const Time> events, const Window& window);

// What became of the events. Those of one ID at one time are one event.
struct EventCensus {
  size_t listed = 0;
  size_t without_stay = 0;
  size_t not_first = 0;      // of its stay, when events do not repeat
  size_t before_scores = 0;  // no score of the stay came the least lead time ahead of it
  size_t in_no_window = 0;   // of a score that is kept
  size_t counted = 0;
  size_t untimed = 0;  // rows of the events table that were taken for no event, and so are not listed
  WARDCHECK_FIELDS(EventCensus, listed, without_stay, not_first, before_scores, in_no_window, counted, untimed)
};

// What became of the scores, before any is picked for its stay.
struct ScoreCensus {
  size_t no_event = 0;
  size_t event = 0;
  size_t after_event = 0;
  size_t window_incomplete = 0;
  WARDCHECK_FIELDS(ScoreCensus, no_event, event, after_event, window_incomplete)
};

struct Events {
  Window window;
  Columns of_stay;  // each in order
  EventCensus census;
  ScoreCensus scores;
};

// An event that gives some rows the outcome, and those rows.
struct ForeseenEvent {
  Time time = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct Stay {
  uint32_t number = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
};

// The code calls any ID's rows a stay. A sentence calls them a patient if the ID column's name says so.
WARDCHECK_ENUM(IdMeaning, stay, patient)
IdMeaning id_meaning(std::string_view column);

// An entry for each row of a cohort, whose rows are in order of stay and then of time.
struct Timeline {
  Rows stay_of;  // a stay keeps its number when others are left out
  Doubles times;
  std::shared_ptr<const Events> events;  // null if the outcome is a column
  IdMeaning id_names{};

  [[nodiscard]] bool empty() const { return times.empty(); }
  [[nodiscard]] std::vector<Stay> stays() const;
  // In order of stay and time.
  [[nodiscard]] std::vector<ForeseenEvent> foreseen_events() const;
};

// What one row of a timed cohort stands for.
WARDCHECK_ENUM(RowUnit, score, stay)

struct WindowSummary {
  double lead_hours = 0;
  double hours = kMissing;  // missing if there is no limit
  bool events_repeat = false;
  EventCensus events;
  ScoreCensus scores;
  WARDCHECK_FIELDS(WindowSummary, lead_hours, hours, events_repeat, events, scores)
};

struct TimelineSummary {
  RowUnit unit{};
  size_t stays = 0;
  IdMeaning id_names{};
  std::optional<WindowSummary> window;
  WARDCHECK_FIELDS(TimelineSummary, unit, stays, id_names, window)
};

// None if the timeline is empty.
std::optional<TimelineSummary> summarise(const Timeline& timeline);

}  // namespace wardcheck
