// Calendar dates as people write them. Their time of day is read in time.h.
#pragma once

#include "table/table.h"

namespace wardcheck {

// A date is the number yyyymmdd, which sorts as dates do. 0 is a missing or unreadable date.
using Date = int;

// Databases write 1900-01-01 or 9999-12-31 where there is no date.
constexpr bool is_placeholder(Date date) { return date <= 1900'01'01 || date >= 2999'01'01; }

// Days since the start of 1970.
using Day = int;
Day day_of(Date date);
Date date_of(Day day);
// As in 2024-01-31.
std::string day_text(Day day);

// Most long columns are written as 2024-01-31 14:25:00, and are read several times faster for being seen at a glance.
constexpr size_t kPlainDateSize = 10;
// The date that such a text starts with, or 0; and the time of day that ends it.
Date read_plain_date(std::string_view text);
std::optional<double> plain_time_after_date(std::string_view text);

// Year first, or with the month's name: the forms that read only one way.
Date read_unambiguous_date(std::string_view text);

// Also a date such as 1/31/2024, which is valid only one way.
Date read_lone_date(std::string_view text);

// In any order of day and month.
bool looks_like_date(std::string_view text);

// The first and last date that such a text covers: one day, or a whole month. Both 0 if anything more follows it.
std::pair<Date, Date> read_day_or_month(std::string_view text);

// What follows the day, month and year in such a text. None if it names only a month.
std::optional<std::string_view> after_day(std::string_view text);

// The dates of `rows`. Day-first or month-first is decided from the whole column.
// Refuses other text, and a column that reads both ways, blaming `setting` and showing `example`.
std::vector<Date> read_dates(const Table& table, const Column& column, std::span<const uint32_t> rows,
                             std::string_view setting, Notices& notices, std::string_view example = "2026-03-31");

}  // namespace wardcheck
