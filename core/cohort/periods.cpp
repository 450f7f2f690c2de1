#include "cohort/periods.h"

namespace wardcheck {
namespace {

// 1970 began on a Thursday.
constexpr int kDaysSinceMonday = 3;

int months_in(PeriodLength length) { return length == PeriodLength::quarter ? 3 : 1; }

std::pair<std::string, PeriodLength> split_monitor(const std::string& by) {
  const size_t colon = by.rfind(':');
  const auto length = colon == std::string::npos ? std::nullopt : value_named<PeriodLength>(fold(by.substr(colon + 1)));
  if (length) return {std::string(trim(std::string_view(by).substr(0, colon))), *length};
  const auto with = [&](const std::string& name) { return Mend{"monitor.by", concat(by.substr(0, colon), ":", name)}; };
  refuse({Cause::invalid_setting, "monitor.by", "", collect(names_of<PeriodLength>(), with)},
         "Monitoring (--monitor) is by ", in_quotes(by),
         ", but needs a column of dates and one of week, month and quarter, as in admitted:month.");
}

}  // namespace

int Calendar::period_of(Day day) const {
  if (length == PeriodLength::week) return static_cast<int>(std::floor((day + kDaysSinceMonday) / 7.0));
  const Date date = date_of(day);
  return ((date / 10000 * 12) + (date / 100 % 100) - 1) / months_in(length);
}

Day Calendar::first_day(int period) const {
  if (length == PeriodLength::week) return (7 * period) - kDaysSinceMonday;
  const int month = period * months_in(length);
  return day_of((month / 12 * 10000) + (((month % 12) + 1) * 100) + 1);
}

std::string Calendar::label(int period) const {
  const Day start = first_day(period);
  if (length == PeriodLength::month) return day_text(start).substr(0, day_text(start).size() - 3);
  if (length == PeriodLength::quarter) return concat(period / 4, "-Q", (period % 4) + 1);
  // A week belongs to the year of its Thursday.
  const int year = date_of(start + 3) / 10000;
  const int week = ((start + 3 - day_of((year * 10000) + 101)) / 7) + 1;
  return concat(year, week < 10 ? "-W0" : "-W", week);
}

int Calendar::periods_a_year() const { return length == PeriodLength::week ? 53 : 12 / months_in(length); }

SettingTable PeriodOptions::settings() {
  return {
      {"monitor.by", "--monitor <column:period>", &PeriodOptions::by, "Monitor by",
       "A column of dates and a period, as in admitted:month. Also week and quarter."},
      {"monitor.outcome_lag", "--outcome-lag <duration>", &PeriodOptions::outcome_lag, "Outcomes take",
       "Such as 30d. Outcomes this near the end of the data are ignored, since only the events are known yet."},
  };
}

std::string PeriodOptions::column() const { return split_monitor(by).first; }

Calendar PeriodOptions::calendar() const { return {split_monitor(by).second}; }

}  // namespace wardcheck
