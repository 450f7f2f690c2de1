#include "table/date.h"

#include <array>

#include "table/number.h"

namespace wardcheck {
namespace {

struct DateReadings {
  Date day_first = 0;
  Date month_first = 0;
  Date year_first = 0;  // only for three pairs of digits
};

struct Part {
  int value = 0;
  size_t digits = 0;  // 0 for a month's name
};

Date make_date(Part year, int month, int day) {
  static constexpr std::array kDays{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (year.digits != 2 && year.digits != 4) return 0;
  // A two-digit year gets its century as POSIX's strptime gives it.
  const int century = year.value < 69 ? 2000 : 1900;
  const int full = year.digits == 2 ? century + year.value : year.value;
  const bool leap = full % 4 == 0 && (full % 100 != 0 || full % 400 == 0);
  if (month < 1 || month > 12 || day < 1 || day > kDays.at(month - 1) + (month == 2 && leap ? 1 : 0)) return 0;
  return (full * 10000) + (month * 100) + day;
}

int month_named(std::string_view word) {
  static constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                            "may",       "june",     "july",     "august",
                                                            "september", "october",  "november", "december"};
  const std::string folded = fold(word);
  for (size_t i = 0; i < kMonths.size(); ++i) {
    if (folded.size() >= 3 && kMonths.at(i).starts_with(folded)) return static_cast<int>(i) + 1;
  }
  return 0;
}

bool is_filler(std::string_view word) {
  static constexpr std::array<std::string_view, 12> kFillers{
      "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "st", "nd", "rd", "th", "of"};
  const std::string folded = fold(word);
  return folded.size() >= 2 && std::ranges::any_of(kFillers, [&](auto filler) { return filler.starts_with(folded); });
}

// The first `most` numbers or month names. None if a word that is no part of a date comes first, as in 2024-Q3.
std::vector<Part> split_date(std::string_view text, size_t most = 3) {
  std::vector<Part> parts;
  for (size_t at = 0; at < text.size() && parts.size() < most;) {
    const auto same_kind = is_digit(text[at]) ? is_digit : is_letter;
    size_t end = at;
    while (end < text.size() && same_kind(text[end])) ++end;
    const std::string_view token = text.substr(at, end - at);
    at = std::max(end, at + 1);
    if (token.empty()) continue;
    if (is_letter(token.front())) {
      const int month = month_named(token);
      if (month == 0 && !is_filler(token)) return {};
      if (month > 0) parts.push_back({month, 0});
    } else if (token.size() == 8 && parts.empty()) {
      const int packed = static_cast<int>(plain_number(token));
      return {{packed / 10000, 4}, {packed / 100 % 100, 2}, {packed % 100, 2}};
    } else if (token.size() > 4) {
      return {};
    } else {
      parts.push_back({static_cast<int>(plain_number(token)), token.size()});
    }
  }
  return parts;
}

DateReadings read_date(std::string_view text) {
  const auto only = [](Date date) { return DateReadings{date, date}; };
  const std::vector<Part> parts = split_date(text);
  if (parts.size() == 2 && parts[0].digits == 4) return only(make_date(parts[0], parts[1].value, 1));
  if (parts.size() == 2 && parts[1].digits == 4) return only(make_date(parts[1], parts[0].value, 1));
  if (parts.size() != 3) return {};
  if (parts[0].digits == 4) return only(make_date(parts[0], parts[1].value, parts[2].value));
  const DateReadings both{make_date(parts[2], parts[1].value, parts[0].value),
                          make_date(parts[2], parts[0].value, parts[1].value),
                          parts[2].digits == 2 ? make_date(parts[0], parts[1].value, parts[2].value) : 0};
  if (parts[0].digits == 0) return only(both.month_first);
  return parts[1].digits == 0 ? only(both.day_first) : both;
}

// 24-03-15 may be a day in 2024 or in 2015. A cohort spans few years, so the end that varies less is likely the year.
bool seems_year_first(const std::vector<DateReadings>& readings) {
  Rows leading;
  Rows trailing;
  for (const DateReadings& date : readings) {
    const Date year_last = std::max(date.day_first, date.month_first);
    if (year_last == 0) continue;
    if (date.year_first == 0) return false;
    leading.push_back(date.year_first / 10000);
    trailing.push_back(year_last / 10000);
  }
  return count_distinct(leading) < count_distinct(trailing);
}

}  // namespace

Date read_unambiguous_date(std::string_view text) {
  const DateReadings date = read_date(text);
  return date.day_first == date.month_first ? date.day_first : 0;
}

std::pair<Date, Date> read_day_or_month(std::string_view text) {
  const Date date = read_unambiguous_date(text);
  const size_t parts = split_date(text, 4).size();
  if (date == 0 || (parts != 2 && parts != 3)) return {};
  return {date, parts == 2 ? date + 30 : date};
}

std::vector<Date> read_dates(const Table& table, const Column& column, std::span<const uint32_t> rows,
                             std::string_view setting) {
  std::vector<DateReadings> readings;
  size_t day_only = 0;
  size_t month_only = 0;
  std::optional<size_t> ambiguous;
  for (size_t row = 0; row < column.size(); ++row) {
    const DateReadings date = readings.emplace_back(read_date(column.text(row)));
    day_only += date.day_first != 0 && date.month_first == 0 ? 1 : 0;
    month_only += date.month_first != 0 && date.day_first == 0 ? 1 : 0;
    if (date.day_first != date.month_first && !ambiguous) ambiguous = row;
  }
  const std::string where = concat(table.name(), ", column ", in_quotes(column.name()));
  const std::string& order = table.options().date_order;
  if (order.empty() && seems_year_first(readings)) {
    refuse({Cause::ambiguous, "input.date_order", table.name()}, where,
           " may have two-digit years first. Write the years in full, as in 2026-03-31; ",
           "or if they come last, set the date order (--date-order).");
  }
  if (order.empty() && ambiguous && day_only + month_only == 0) {
    refuse({Cause::ambiguous,
            "input.date_order",
            table.name(),
            {{"input.date_order", "day-first"}, {"input.date_order", "month-first"}}},
           where, " is ambiguous: ", in_quotes(column.text(*ambiguous)), " at ", table.place(*ambiguous),
           " may have the day or the month first. Set the date order (--date-order).");
  }
  const bool day_first = order.empty() ? day_only >= month_only : order == "day-first";
  std::vector<Date> dates;
  for (const uint32_t row : rows) {
    dates.push_back(day_first ? readings[row].day_first : readings[row].month_first);
    if (dates.back() == 0 && !means_missing(column.text(row))) {
      refuse({Cause::bad_cell, setting, table.name()}, where, " must hold dates but has ", in_quotes(column.text(row)),
             " at ", table.place(row), ". Write every date one way, such as 2026-03-31.");
    }
  }
  return dates;
}

}  // namespace wardcheck
