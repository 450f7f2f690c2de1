#include "cohort/time_options.h"

#include "cohort/options.h"

namespace wardcheck {

SettingTable TimeOptions::settings() {
  return {
      {"input.score_time", "--score-time <column>", &TimeOptions::score_time, "Time of each score",
       "When each row was scored, if the table is a log with many rows for each ID."},
      {"input.event_time", "--event-time <column>", &TimeOptions::event_time, "Time of each event",
       "A column of the events table; without one, of the cohort, and empty for no event."},
      {"input.untimed_is_no_event", "--untimed-is-no-event", &TimeOptions::untimed_is_no_event,
       "A row with no time is no event", "For an events table that lists every stay."},
      {"input.window", "--window <duration>", &TimeOptions::window, "Window",
       "How far ahead a score looks, such as 90min, 48h, 30d or 2w. Default: no limit."},
      {"input.min_lead", "--min-lead <duration>", &TimeOptions::min_lead, "Least lead time",
       "The window opens this long after the score, to leave time to act. Default: 0."},
      {"input.repeat_events", "--repeat-events", &TimeOptions::repeat_events, "The event can happen again",
       "Keep the scores that come after an event, as for readmission."},
      {"input.data_end", "--data-end <time>", &TimeOptions::data_end, "End of the events' extract",
       "Such as 2026-03-31 23:59. A score whose window passes it is left out."},
      {"input.time_zone", "--time-zone <offset>", &TimeOptions::zone, "Zone of times that have none",
       "For when only some times have one: UTC, -05:00, or as-written to ignore all offsets."},
  };
}

void TimeOptions::require_whole(const Settings& settings) const {
  const auto cohort = settings.get<CohortOptions>();
  Problems problems;
  const auto forbid = [&](bool given, std::string_view setting, std::string_view what, std::string_view why) {
    if (given) problems.add({Cause::invalid_setting, setting, "", {{std::string(setting), ""}}}, what, why);
  };
  const bool wants_events = has_events() || !cohort.events_path.empty();
  if (wants_events && !is_timed())
    problems.add({Cause::invalid_setting, "input.score_time"},
                 "Timed events need the time of each score (--score-time). Choose its column.");
  if (wants_events && !has_events())
    problems.add({Cause::invalid_setting, "input.event_time"},
                 "The events table needs the time of each event (--event-time). Choose its column.");
  if (wants_events) {
    constexpr std::string_view kWhy = " would go unused, since the timed events give the outcome.";
    forbid(!cohort.targets.empty(), "input.target_column", "The outcome column (--target)", kWhy);
    forbid(!cohort.events_path.empty() && !cohort.outcomes_path.empty(), "input.outcomes_path",
           "The outcomes table (--outcomes)", kWhy);
    forbid(!cohort.absent_outcome.empty() && cohort.absent_outcome != "0", "input.absent_outcome",
           "The outcome for patients who are not listed (--absent-outcome)", kWhy);
    forbid(!cohort.missing_outcomes.empty(), "input.missing_outcomes",
           "A code for an unknown outcome (--missing-outcome)", kWhy);
  } else {
    constexpr std::string_view kWhy = " needs the time of each event (--event-time).";
    forbid(!window.empty(), "input.window", "A window (--window)", kWhy);
    forbid(!min_lead.empty(), "input.min_lead", "A least lead time (--min-lead)", kWhy);
    forbid(repeat_events, "input.repeat_events", "Letting the event happen again (--repeat-events)", kWhy);
    forbid(!data_end.empty(), "input.data_end", "The end of the events' extract (--data-end)", kWhy);
  }
  forbid(!zone.empty() && !is_timed(), "input.time_zone", "A zone (--time-zone)",
         " needs the time of each score (--score-time).");
  problems.attempt([&] {
    TimeReader reader(zone);
    std::ignore = read_window(reader);
  });
  problems.raise_if_any();
}

Window TimeOptions::read_window(TimeReader& reader) const {
  Window read{.events_repeat = repeat_events};
  if (!window.empty()) read.length = read_duration(window, "The window (--window)", "input.window");
  if (read.length == 0)
    refuse({Cause::invalid_setting, "input.window"},
           "The window (--window) must be longer than 0. For no limit, leave it unset.");
  if (!min_lead.empty()) read.lead = read_duration(min_lead, "The least lead time (--min-lead)", "input.min_lead");
  if (data_end.empty()) return read;
  if (window.empty()) {
    refuse({Cause::invalid_setting, "input.window"},
           "With no limit, every window would pass the end of the events' extract (--data-end). Give a window "
           "(--window).");
  }
  read.data_end = reader.read(data_end, "The end of the events' extract (--data-end)", "input.data_end");
  return read;
}

}  // namespace wardcheck
