#include "table/date.h"

#include <array>
#include <chrono>
#include <set>

#include "table/clock.h"
#include "table/number.h"

namespace wardcheck {
namespace {

struct DateReadings {
  Date day_first = 0;
  Date month_first = 0;
  Date year_first = 0;  // only for three pairs of digits
  bool has_short_year = false;
};

struct Part {
  int value = 0;
  size_t digits = 0;  // 0 for a month's name
};

Date make_date(Part year, int month, int day) {
  static constexpr std::array kDays{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (year.digits != 2 && year.digits != 4) return 0;
  // A two-digit year gets its century as Excel gives it.
  const int century = year.value < 30 ? 2000 : 1900;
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

// Takes the next run of digits or of letters, with whatever stands before it.
std::string_view take_token(std::string_view& text) {
  while (!text.empty() && !is_digit(text.front()) && !is_letter(text.front())) text.remove_prefix(1);
  if (text.empty()) return text;
  const std::string_view token =
      text.substr(0, std::ranges::find_if_not(text, is_digit(text.front()) ? is_digit : is_letter) - text.begin());
  text.remove_prefix(token.size());
  return token;
}

// Whether what follows a date is a time of day, with or without a zone, and not a second date or a remark.
bool is_time_of_day(std::string_view rest) {
  rest = rest.substr(0, rest.find('['));
  const bool is_packed = rest.starts_with('T') || (!rest.empty() && is_digit(rest.front()));
  size_t numbers = 0;
  if (rest.contains('/')) return false;
  for (std::string_view token = take_token(rest); !token.empty(); token = take_token(rest)) {
    if (is_letter(token.front())) {
      // No word in a time is longer than a zone's name, such as CEST.
      if (token.size() > 4 || month_named(token) != 0 || fold(token) == "to") return false;
      continue;
    }
    const bool is_hour = token.size() <= 2 && digits_value(token) <= 24;
    if (numbers == 0 && !is_hour && !is_packed) return false;
    // The third number of 06.01.2024 is a year, where that of 10:30+0100 is a zone.
    if (numbers == 2 && token.size() == 4 && *(token.data() - 1) == '.') return false;
    ++numbers;
  }
  return true;
}

struct SplitDate {
  std::array<Part, 3> parts;
  size_t count = 0;  // 0 if the text is not understood whole, as 2024-Q3 and 10:30 05/03/24 are not
  std::string_view rest;
};

SplitDate split_date(std::string_view text) {
  if (read_plain_date(text) != 0 && (text.size() == kPlainDateSize || plain_time_after_date(text)))
    return {{{{digits_value(text.substr(0, 4)), 4},
              {digits_value(text.substr(5, 2)), 2},
              {digits_value(text.substr(8, 2)), 2}}},
            3,
            text.substr(kPlainDateSize)};
  std::array<Part, 3> parts;
  size_t count = 0;
  while (count < parts.size()) {
    const std::string_view token = take_token(text);
    if (token.empty()) break;
    if (is_letter(token.front())) {
      const int month = month_named(token);
      if (month == 0 && !is_filler(token)) return {};
      if (month > 0) parts.at(count++) = {month, 0};
    } else if (count == 0 && (token.size() == 8 || token.size() == 12 || token.size() == 14)) {
      // HL7 packs the time on to the date.
      const int packed = digits_value(token.substr(0, 8));
      parts = {{{packed / 10000, 4}, {packed / 100 % 100, 2}, {packed % 100, 2}}};
      count = parts.size();
      text = {token.begin() + 8, text.end()};
    } else {
      // A number before a colon is an hour. Only SAS has a year there, as in 05MAR24:10:30:00, with no space before it.
      const bool is_hour = text.starts_with(':') && (count < 2 || (token.size() <= 2 && *(token.data() - 1) == ' '));
      if (token.size() > 4 || is_hour) return {};
      parts.at(count++) = {digits_value(token), token.size()};
    }
  }
  return is_time_of_day(text) ? SplitDate{parts, count, text} : SplitDate{};
}

// Excel counts from 1 January 1900, and takes that year for a leap year.
Date from_day_number(double day) {
  constexpr double kLastDay = 2'958'465;
  if (!(day >= 1 && day < kLastDay + 1)) return 0;
  return date_of(day_of(day < 61 ? 1899'12'31 : 1899'12'30) + static_cast<int>(day));
}

DateReadings read_date(std::string_view text) {
  const auto only = [](Date date) { return DateReadings{date, date}; };
  const auto [parts, count, rest] = split_date(text);
  // 2024.5 is a number, and not May.
  if (count == 2 && !std::isnan(plain_number(text))) return {};
  if (count == 2 && parts[0].digits == 4) return only(make_date(parts[0], parts[1].value, 1));
  if (count == 2 && parts[1].digits == 4) return only(make_date(parts[1], parts[0].value, 1));
  if (count != 3) return {};
  if (parts[0].digits == 4) return only(make_date(parts[0], parts[1].value, parts[2].value));
  DateReadings both{make_date(parts[2], parts[1].value, parts[0].value),
                    make_date(parts[2], parts[0].value, parts[1].value),
                    parts[2].digits == 2 ? make_date(parts[0], parts[1].value, parts[2].value) : 0};
  if (parts[0].digits == 0) both = only(both.month_first);
  if (parts[1].digits == 0) both = only(both.day_first);
  both.has_short_year = parts[2].digits == 2;
  return both;
}

// 24-03-15 may be a day in 2024 or in 2015. A cohort spans few years, so the end that varies less is likely the year.
class YearOrder {
 public:
  void add(const DateReadings& date) {
    const Date year_last = std::max(date.day_first, date.month_first);
    if (year_last == 0 || is_ruled_out_) return;
    is_ruled_out_ = date.year_first == 0;
    leading_.insert(date.year_first / 10000);
    trailing_.insert(year_last / 10000);
  }

  [[nodiscard]] bool seem_first() const { return !is_ruled_out_ && leading_.size() < trailing_.size(); }

 private:
  bool is_ruled_out_ = false;
  std::set<int> leading_;
  std::set<int> trailing_;
};

}  // namespace

Day day_of(Date date) {
  using namespace std::chrono;
  const sys_days start = year(date / 10000) / (date / 100 % 100) / (date % 100);
  return static_cast<Day>(start.time_since_epoch().count());
}

Date date_of(Day day) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  return (static_cast<int>(date.year()) * 10000) +
         static_cast<int>((static_cast<unsigned>(date.month()) * 100) + static_cast<unsigned>(date.day()));
}

std::string day_text(Day day) {
  std::string text = concat(date_of(day));
  return text.insert(text.size() - 2, "-").insert(text.size() - 5, "-");
}

Date read_plain_date(std::string_view text) {
  const auto are_digits = [&](auto... places) { return (is_digit(text[places]) && ...); };
  if (text.size() < kPlainDateSize || !are_digits(0, 1, 2, 3, 5, 6, 8, 9) || text[4] != '-' || text[7] != '-') return 0;
  return make_date({digits_value(text.substr(0, 4)), 4}, digits_value(text.substr(5, 2)),
                   digits_value(text.substr(8, 2)));
}

std::optional<double> plain_time_after_date(std::string_view text) {
  if (text.size() <= kPlainDateSize || (text[kPlainDateSize] != ' ' && text[kPlainDateSize] != 'T'))
    return std::nullopt;
  return plain_time_of_day(text.substr(kPlainDateSize + 1));
}

Date read_unambiguous_date(std::string_view text) {
  const DateReadings date = read_date(text);
  return date.day_first == date.month_first ? date.day_first : 0;
}

Date read_lone_date(std::string_view text) {
  const DateReadings date = read_date(text);
  return date.day_first == 0 || date.month_first == 0 ? std::max(date.day_first, date.month_first)
                                                      : read_unambiguous_date(text);
}

bool looks_like_date(std::string_view text) {
  const DateReadings date = read_date(text);
  return date.day_first != 0 || date.month_first != 0;
}

std::pair<Date, Date> read_day_or_month(std::string_view text) {
  const Date date = read_unambiguous_date(text);
  SplitDate split = split_date(text);
  if (date == 0 || !take_token(split.rest).empty() || split.count < 2) return {};
  return {date, split.count == 2 ? date + 30 : date};
}

std::optional<std::string_view> after_day(std::string_view text) {
  const SplitDate split = split_date(text);
  return split.count == 3 ? std::optional(split.rest) : std::nullopt;
}

std::vector<Date> read_dates(const Table& table, const Column& column, std::span<const uint32_t> rows,
                             std::string_view setting, Notices& notices, std::string_view example) {
  const bool takes_day_numbers = table.options().date_order == "excel";
  const std::string order = takes_day_numbers ? "" : table.options().date_order;
  std::vector<Date> day_firsts(column.size());
  std::vector<Date> month_firsts;  // empty for as long as they are the same
  std::vector<bool> has_short_year(column.size());
  YearOrder years;
  size_t day_only = 0;
  size_t month_only = 0;
  std::optional<size_t> ambiguous;
  for (size_t row = 0; row < column.size(); ++row) {
    // A stand-in such as 01/01/1900 is no date, and says nothing of the order of day and month.
    if (table.is_listed_missing(column.text(row))) continue;
    const Date numbered = takes_day_numbers ? from_day_number(table.numbers(column).values[row]) : 0;
    const DateReadings date = numbered != 0 ? DateReadings{numbered, numbered} : read_date(column.text(row));
    day_firsts[row] = date.day_first;
    has_short_year[row] = date.has_short_year;
    years.add(date);
    day_only += date.day_first != 0 && date.month_first == 0 ? 1 : 0;
    month_only += date.month_first != 0 && date.day_first == 0 ? 1 : 0;
    if (date.day_first != date.month_first && !ambiguous) std::tie(ambiguous, month_firsts) = std::tie(row, day_firsts);
    if (ambiguous) month_firsts[row] = date.month_first;
  }
  const std::string where = concat(table.name(), ", column ", in_quotes(column.name()));
  if (order.empty() && years.seem_first()) {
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
  std::vector<Date> dates = gather(day_first || month_firsts.empty() ? day_firsts : month_firsts, rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (dates[i] != 0) continue;
    const uint32_t row = rows[i];
    const std::string_view cell = column.text(row);
    if (means_missing(cell) || table.is_listed_missing(cell)) continue;
    const std::string complaint =
        concat(where, " must hold dates but has ", in_quotes(cell), " at ", table.place(row), ". ");
    // The day numbers of 1927 to 2173 have five digits.
    if (const double day = table.numbers(column).values[row]; day >= 10'000 && day < 100'000) {
      refuse({Cause::bad_cell, "input.date_order", table.name(), {{"input.date_order", "excel"}}}, complaint,
             "If these are Excel's day numbers, set the date order (--date-order) to excel.");
    }
    std::vector<Mend> mends;
    if (std::ranges::none_of(cell, is_digit)) mends.push_back(table.taking_as_missing({std::string(cell)}));
    refuse({Cause::bad_cell, setting, table.name(), mends}, complaint, "Write every date one way, such as ", example,
           ".");
  }
  const auto short_year = std::ranges::find_if(rows, [&](uint32_t row) { return has_short_year[row]; });
  if (short_year != rows.end()) {
    notify(notices, TableNotice::two_digit_years, where,
           " has two-digit years. As in Excel, 30 to 99 are 1930 to 1999, and 00 to 29 are 2000 to 2029.");
  }
  return dates;
}

}  // namespace wardcheck
