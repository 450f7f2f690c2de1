#include "table/time.h"

#include "table/date.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr std::string_view kExample = "2026-03-31 14:25";
constexpr std::string_view kZoneSetting = "input.time_zone";

Time start_of(Date date) { return day_of(date) * kDay; }

std::optional<Clock> clock_in(std::string_view cell) { return after_day(cell).and_then(read_clock); }

// Excel keeps the time as a fraction of the day, which is seldom exact.
Clock clock_of_day_number(double day) {
  if (day == std::floor(day)) return {};
  return {std::round((day - std::floor(day)) * kDay / kSecond) * kSecond};
}

Clock read_clock_apart(const Table& table, const Column& column, uint32_t row, std::string_view setting) {
  const std::string_view cell = column.text(row);
  if (means_missing(cell)) return {};
  // A spreadsheet may give a time alone the date of its day 0.
  if (const auto clock = read_clock(cell).or_else([&] { return clock_in(cell); })) return *clock;
  refuse({Cause::bad_cell, setting, table.name()}, table.name(), ", column ", in_quotes(column.name()),
         " must hold times of day but has ", in_quotes(cell), " at ", table.place(row), ". Write each as 14:25.");
}

// None unless every cell is a plain date and time, and a real one.
std::optional<Doubles> read_plain_times(const Table& table, const Column& column, std::span<const uint32_t> rows) {
  Doubles times;
  times.reserve(rows.size());
  std::pair<Date, Time> last_day;
  for (const uint32_t row : rows) {
    const std::string_view cell = column.text(row);
    const Date date = read_plain_date(cell);
    const auto time_of_day = plain_time_after_date(cell);
    if (is_placeholder(date) || !time_of_day || table.is_listed_missing(cell)) return std::nullopt;
    if (date != last_day.first) last_day = {date, start_of(date)};
    times.push_back(last_day.second + *time_of_day);
  }
  return times;
}

std::string two_digits(double number) { return concat(number < 10 ? "0" : "", std::floor(number)); }

std::string offset_text(double offset) {
  const double size = std::abs(offset);
  return concat(offset < 0 ? "-" : "+", two_digits(size / kHour), ":", two_digits(std::fmod(size, kHour) / kMinute));
}

}  // namespace

TimeColumns find_time_columns(const Table& table, std::string_view name, std::string_view setting) {
  const size_t plus = table.find(name) == nullptr ? name.find('+') : std::string_view::npos;
  if (plus == std::string_view::npos) return {&table.column(name, setting)};
  return {&table.column(name.substr(0, plus), setting), &table.column(name.substr(plus + 1), setting)};
}

const Column* clock_beside(const Table& table, const Column& dates) {
  constexpr size_t kCellsTried = 20;
  if (&dates == &table.columns().back()) return nullptr;
  const Column& next = *(&dates + 1);
  if (!next.flaw().empty() || !next.values().empty()) return nullptr;
  const auto is_clock = [](std::string_view cell) { return cell.contains(':') && read_clock(cell); };
  const auto is_date_alone = [](std::string_view cell) {
    return clock_in(cell).value_or(Clock{}).time_of_day.value_or(0) == 0;
  };
  const bool fits = std::ranges::any_of(table.distinct_labels(next, kCellsTried), is_clock) &&
                    std::ranges::all_of(table.distinct_labels(dates, kCellsTried), is_date_alone);
  return fits ? &next : nullptr;
}

TimeReader::TimeReader(std::string_view zone) : zone_(fold(zone)), assumed_offset_(read_offset(zone)) {
  if (zone_.empty() || zone_ == kAsWritten || assumed_offset_) return;
  refuse({Cause::invalid_setting, kZoneSetting}, "The zone of times that have none (--time-zone) is ", in_quotes(zone),
         ". Give an offset such as UTC or -05:00, or as-written to ignore all offsets.");
}

template <typename Describe>
Time TimeReader::settle(double day, const Clock& clock, const Describe& describe) {
  std::string& example = clock.offset ? with_zone_ : without_zone_;
  if (example.empty()) example = describe();
  if (zone_.empty() && !with_zone_.empty() && !without_zone_.empty()) {
    const std::string setting(kZoneSetting);
    refuse(
        {Cause::ambiguous, kZoneSetting, "", {{setting, "UTC"}, {setting, std::string(kAsWritten)}}}, with_zone_,
        " has a time zone, but ", without_zone_,
        " has none, so they could be hours apart. Give the zone of times that have none (--time-zone), such as UTC or "
        "-05:00. If all were read off the same clocks, set it to as-written.");
  }
  const Time written = day + clock.time_of_day.value_or(0);
  if (zone_ == kAsWritten) return written;
  if (!clock.zone_name.empty()) zone_names_.get_or_add(clock.zone_name) = clock.offset.value_or(0);
  return written - clock.offset.value_or(assumed_offset_.value_or(0));
}

Doubles TimeReader::read(const Table& table, const TimeColumns& columns, std::span<const uint32_t> rows,
                         std::string_view setting, Notices& notices) {
  const Column& column = *columns.date;
  const auto place_of = [&](uint32_t row) {
    return concat(in_quotes(column.text(row)), " at ", table.place(row), " of ", table.name());
  };
  // Times that are mostly at midnight may be dates alone, which only the full reading below can tell.
  const auto is_midnight = [](Time time) { return std::floor(time / kDay) * kDay == time; };
  if (auto plain = columns.clock == nullptr ? read_plain_times(table, column, rows) : std::nullopt;
      plain && 2 * static_cast<size_t>(std::ranges::count_if(*plain, is_midnight)) < rows.size()) {
    has_times_of_day_ = true;
    const double shift = settle(0, {}, [&] { return place_of(rows.front()); });
    for (Time& time : *plain) time += shift;
    return std::move(*plain);
  }
  const std::vector<Date> dates = read_dates(table, column, rows, setting, notices, kExample);
  const std::string where = concat(table.name(), ", column ", in_quotes(column.name()));
  const bool takes_day_numbers = table.options().date_order == "excel";
  Doubles times(rows.size(), kMissing);
  size_t given = 0;
  size_t bare = 0;
  size_t at_midnight = 0;
  std::pair<Date, Time> last_day;
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::string_view cell = column.text(rows[i]);
    if (dates[i] == 0) continue;
    const auto describe = [&] { return place_of(rows[i]); };
    if (is_placeholder(dates[i])) {
      refuse({Cause::bad_cell, "input.missing_values", table.name(), {table.taking_as_missing({std::string(cell)})}},
             describe(), " looks like a stand-in for no time at all. If so, list it as missing (--missing-value).");
    }
    const double day_number = takes_day_numbers ? table.numbers(column).values[rows[i]] : kMissing;
    auto clock = day_number < 1e7 ? clock_of_day_number(day_number) : clock_in(cell);
    if (clock && columns.clock != nullptr) clock = read_clock_apart(table, *columns.clock, rows[i], setting);
    if (!clock) {
      refuse({Cause::bad_cell, setting, table.name()}, where, " must hold times but has ", in_quotes(cell), " at ",
             table.place(rows[i]), ". Write a day and its time, such as ", kExample, ", with any zone as +01:00.");
    }
    if (dates[i] != last_day.first) last_day = {dates[i], start_of(dates[i])};
    times[i] = settle(last_day.second, *clock, describe);
    ++given;
    bare += clock->time_of_day ? 0 : 1;
    at_midnight += clock->time_of_day.value_or(0) == 0 ? 1 : 0;
  }
  has_times_of_day_ = has_times_of_day_ || at_midnight < given;
  // Only text can tell a date alone from midnight. Elsewhere it shows when most times are at midnight.
  const size_t alone = 2 * at_midnight > given ? at_midnight : bare * (table.reading().format == "csv" ? 1 : 0);
  if (const Column* beside = alone > 0 && columns.clock == nullptr ? clock_beside(table, column) : nullptr) {
    const std::string both = concat(column.name(), "+", beside->name());
    refuse({Cause::ambiguous, setting, table.name(), {{std::string(setting), both}}}, where,
           " has dates alone, and their times of day seem to be in ", in_quotes(beside->name()),
           ". Name both columns, as ", in_quotes(both), ".");
  }
  if (alone > 0) dates_alone_.push_back(concat(where, " has ", counted(alone, "date"), " with no time of day"));
  return times;
}

Time TimeReader::read(std::string_view text, std::string_view what, std::string_view setting) {
  const Date date = read_lone_date(text);
  const auto clock = clock_in(text);
  if (date == 0 || !clock)
    refuse({Cause::invalid_setting, setting}, what, " is ", in_quotes(text), ". Write it as ", kExample, ".");
  if (!clock->time_of_day) dates_alone_.push_back(concat(what, " has no time of day"));
  return settle(start_of(date), *clock, [&] { return concat(what, ", ", in_quotes(text), ","); });
}

void TimeReader::note_assumptions(Notices& notices) const {
  for (const auto& found : has_times_of_day_ ? dates_alone_ : Strings{}) {
    notify(notices, TimeNotice::dates_beside_times, found,
           ", beside times that have one. A date alone is taken as the start of its day, which may be up to 24 hours "
           "too early.");
  }
  for (const auto& [name, offset] : zone_names_)
    notify(notices, TimeNotice::zone_assumed, "The time zone ", name, " is taken as UTC", offset_text(offset), ".");
  if (zone_.empty() || with_zone_.empty() || without_zone_.empty() || assumed_offset_.value_or(0) == 0) return;
  notify(notices, TimeNotice::zone_assumed, "Times with no zone are taken as UTC",
         offset_text(assumed_offset_.value_or(0)),
         " all year. If their clocks change for summer, some are an hour out.");
}

std::string time_text(Time time) {
  const double day = std::floor(time / kDay);
  const double clock = time - (day * kDay);
  return concat(day_text(static_cast<Day>(day)), " ", two_digits(clock / kHour), ":",
                two_digits(std::fmod(clock, kHour) / kMinute), ":", two_digits(std::fmod(clock, kMinute) / kSecond));
}

}  // namespace wardcheck
