#include "outcomes/survival/options.h"

#include "table/number.h"

namespace wardcheck {

SettingTable FollowUpOptions::settings() {
  return {
      {"input.time_column", "--time <column>", &FollowUpOptions::time, "Follow-up column",
       "How long each patient was followed. The outcome column then says how that ended."},
      {"input.start_column", "--start-column <column>", &FollowUpOptions::start, "Follow-up starts",
       "A column of dates, in place of a length of follow-up."},
      {"input.end_column", "--end-column <column>", &FollowUpOptions::end, "Follow-up ends",
       "The date of the event, or of the last contact."},
      {"input.event_date_column", "--event-date-column <column>", &FollowUpOptions::event_date, "Date of the event",
       "Only if it has a column of its own. Where that is filled, follow-up ends on it."},
      {kAlsoCensoredSetting, "--also-censored <value>", &FollowUpOptions::also_censored, "Also means censored",
       "Another value of the outcome column that only ends follow-up, such as Lost."},
      {"input.time_unit", "--time-unit <unit>", &FollowUpOptions::time_unit, "Follow-up is in",
       "With a unit, the horizon may be in another."},
      {kHorizonSetting, "--horizon <length>", &FollowUpOptions::horizon, "Horizon",
       "The time by which the model states its risk, such as 90d, 18mo or 5y. A number alone is in the follow-up's "
       "unit."},
  };
}

std::vector<Companion> FollowUpOptions::columns() const {
  if (!time.empty() && !(start + end + event_date).empty()) {
    refuse({Cause::invalid_setting, "input.time_column", "", {{"input.time_column", ""}}},
           "Give follow-up one way: as its length (--time), or as two dates (--start-column, --end-column).");
  }
  if (start.empty() != end.empty() || (end.empty() && !event_date.empty()) ||
      (!start.empty() && fold(start) == fold(end))) {
    refuse({Cause::invalid_setting, start.empty() ? "input.start_column" : "input.end_column"},
           "Follow-up needs one column for the date of its start (--start-column), and another for its end "
           "(--end-column).");
  }
  if (!time.empty()) return {{time, "input.time_column", "follow-up"}};
  if (!end.empty()) {
    const bool has_two_ends = !event_date.empty();
    std::vector<Companion> dates{{start, "input.start_column", "start of follow-up"},
                                 {end, "input.end_column", "end of follow-up", has_two_ends}};
    if (has_two_ends) dates.push_back({event_date, "input.event_date_column", "date of the event", true});
    return dates;
  }
  if (!also_censored.empty()) {
    refuse({Cause::invalid_setting, kAlsoCensoredSetting, "", {{std::string(kAlsoCensoredSetting), ""}}},
           "A value that means censored (--also-censored) needs each patient's follow-up (--time).");
  }
  if (!horizon.empty() || time_unit) {
    const std::string setting(horizon.empty() ? "input.time_unit" : kHorizonSetting);
    refuse({Cause::invalid_setting, "input.time_column", "", {{setting, ""}}},
           horizon.empty() ? "A unit of follow-up (--time-unit)" : "A horizon (--horizon)",
           " needs each patient's follow-up (--time), or its two dates (--start-column, --end-column).");
  }
  return {};
}

Duration FollowUpOptions::read_horizon() const {
  const std::string folded = fold(horizon);
  const size_t split = std::ranges::find_if(folded, is_letter) - folded.begin();
  const double number = plain_number(trim(std::string_view(folded).substr(0, split)));
  const Duration* const each = unit_named(std::string_view(folded).substr(split));
  if (!(number > 0 && std::isfinite(number)) || (each == nullptr && split < folded.size())) {
    refuse({Cause::invalid_setting, kHorizonSetting}, "The horizon (--horizon) is ", in_quotes(horizon),
           ", but must be a number above 0, alone or with a unit, such as 90d, 18mo or 5y.");
  }
  if (each == nullptr) return {number, unit()};
  if (!unit()) {
    refuse({Cause::ambiguous, "input.time_unit", "",
            collect(names_of<TimeUnit>(), [](const std::string& name) { return Mend{"input.time_unit", name}; })},
           "The horizon is ", in_quotes(horizon), ", but nothing says whether column ", in_quotes(time),
           " is in days, months or years. Give its unit (--time-unit).");
  }
  return {number * each->length, each->unit};
}

}  // namespace wardcheck
