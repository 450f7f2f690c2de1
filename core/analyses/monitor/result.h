// What monitoring puts in the report.
#pragma once

#include "cohort/periods.h"

namespace wardcheck {

WARDCHECK_ENUM(PeriodStatus, baseline, judged,
               outcomes_awaited,  // only inputs and scores are judged
               partial,           // too little of it has passed to judge by
               empty)

struct Period {
  std::string label;
  std::string last_day;
  size_t n = 0;
  size_t with_outcome = 0;
  double events = kMissing;  // only if there is one kind of event
  PeriodStatus status{};
  size_t unscored = 0;  // more rows, which were left out for having no score
  WARDCHECK_FIELDS(Period, label, last_day, n, with_outcome, events, status, unscored)
};

struct Baseline {
  std::optional<std::string> until;  // none if it is the reference
  size_t n = 0;
  double events = kMissing;
  WARDCHECK_FIELDS(Baseline, until, n, events)
};

// A metric's name, or mean_score, unscored_share, missing_share, mean or categories.
struct Watched {
  std::string measure;
  std::optional<std::string> input;
  std::optional<std::string> category;  // of an input, or the label of one of a model's outputs

  bool operator==(const Watched&) const = default;
};

// Both are none for the whole cohort.
struct Place {
  std::optional<std::string> column;
  std::optional<std::string> group;

  bool operator==(const Place&) const = default;
};

// An alarm as it was when it started, so later periods never change it.
struct Alarm : Watched, Place {
  std::string period;
  std::string since;
  double baseline = 0;
  double value = 0;  // from `since` to `period`
  WARDCHECK_FIELDS(Alarm, measure, input, category, column, group, period, since, baseline, value)
};

// An alarm from its start to its end, by positions among the periods.
struct Spell {
  size_t since = 0;
  size_t raised = 0;
  size_t last = 0;
  bool stands = true;
  double first_value = 0;
  double value = 0;     // from `since` to `last`
  double strength = 0;  // of the evidence over that stretch
  WARDCHECK_FIELDS(Spell, since, raised, last, stands, value)
};

struct WatchedSeries : Watched, Place {
  double baseline = 0;
  // For each period. A value that rests on too few patients is missing. One period alone can stray about as far as the
  // limits with no alarm.
  Doubles values;
  Doubles lower;
  Doubles upper;
  Doubles weights;
  bool needs_outcome = false;
  std::vector<Spell> spells;
  // The values, one each way, that would have raised an alarm four times in five if they had lasted so many periods.
  Doubles would_see;
  size_t within = 0;
  WARDCHECK_FIELDS(WatchedSeries, measure, input, category, column, group, baseline, values, lower, upper, spells,
                   would_see, within)
};

WARDCHECK_ENUM(PlaceStatus, watched, outcomes_too_few, baseline_too_small, not_in_baseline)

struct PlaceOverview : Place {
  PlaceStatus status{};
  std::vector<size_t> n;             // for each period
  std::vector<size_t> alarms;        // those that stand in it
  std::optional<size_t> gone_since;  // the period from which a group that usually has rows has none
  WARDCHECK_FIELDS(PlaceOverview, column, group, status, n, alarms, gone_since)
};

struct SpellOf {
  size_t series = 0;
  size_t spell = 0;
  WARDCHECK_FIELDS(SpellOf, series, spell)
};

// Alarms that seem to have one cause, in the place that explains them.
struct Episode : Place {
  size_t since = 0;
  size_t last = 0;
  bool stands = false;
  size_t alarms = 0;
  std::vector<SpellOf> changes;  // one for each thing that moved, the weightiest first
  WARDCHECK_FIELDS(Episode, column, group, since, last, stands, alarms, changes)
};

struct Monitor {
  PeriodLength period{};
  std::string data_end;
  double false_alarm_rate = 0;
  Baseline baseline;
  std::vector<Period> periods;
  std::vector<Alarm> alarms;
  std::optional<size_t> standing;  // none if nothing could be judged
  // False if the baseline has too few outcomes, or none has come in for longer than the lag explains.
  bool judges_outcomes = false;
  Rows spans;
  std::vector<Episode> episodes;  // in the order of their findings
  std::vector<PlaceOverview> overview;
  std::vector<WatchedSeries> series;
  WARDCHECK_FIELDS(Monitor, period, data_end, false_alarm_rate, baseline, periods, alarms, standing, judges_outcomes,
                   spans, episodes, overview, series)
};

}  // namespace wardcheck
