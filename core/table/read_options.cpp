#include "table/read_options.h"

#include <cmath>

#include "table/number.h"

namespace wardcheck {
namespace {

// Exporters replace the other characters in a model's input names, so names are compared without them.
std::string letters_and_digits(std::string_view text) {
  std::string kept = fold(text);
  std::erase_if(kept, [](char c) { return !is_letter(c) && !is_digit(c); });
  return kept;
}

// Splits "earlier.csv:2". The file is empty for a bare number.
std::pair<std::string_view, double> file_and_line(std::string_view item) {
  const size_t colon = item.rfind(':');
  if (colon == std::string_view::npos) return {"", plain_number(trim(item))};
  return {trim(item.substr(0, colon)), plain_number(trim(item.substr(colon + 1)))};
}

}  // namespace

WantedColumns::WantedColumns(const Strings& mentions, bool for_guessing)
    : mentions_(join(collect(mentions, letters_and_digits), " ")), for_guessing_(for_guessing) {}

bool WantedColumns::has(std::string_view column) const {
  static const Strings kRoleWords{"mrn",     "patient", "subject", "encounter", "record", "target",
                                  "outcome", "label",   "pred",    "score",     "risk",   "prob",
                                  "visit",   "stay",    "csn",     "time",      "date",   "dttm"};
  const std::string name = letters_and_digits(column);
  const auto is_in_name = [&](const std::string& word) { return name.contains(word); };
  return mentions_.contains(name) ||
         (for_guessing_ && (name.ends_with("id") || std::ranges::any_of(kRoleWords, is_in_name)));
}

size_t sample_rows(size_t columns) { return std::min<size_t>(2'000, 500'000 / std::max<size_t>(columns, 1)); }

SettingTable ReadOptions::settings() {
  SettingTable table{
      {"input.encoding", "--encoding <name>", &ReadOptions::encoding, "Text encoding",
       "Such as utf-8, windows-1252 or utf-16le."},
      {"input.sheet", "--sheet <name>", &ReadOptions::sheet, "Sheet",
       "A workbook's sheet, by name or number. Default: the first."},
      {"input.outcomes_sheet", "--outcomes-sheet <name>", &ReadOptions::outcomes_sheet, "Sheet of outcomes",
       "A sheet of the outcomes table, or of the cohort's workbook if there is no such table."},
      {"input.separator",
       "--separator <name>",
       &ReadOptions::separator,
       "Separator",
       "Default: worked out from the file.",
       {.choices = {"comma", "semicolon", "tab", "pipe", "space"}}},
      {"input.header_row",
       "--header-row <n>",
       &ReadOptions::header_row,
       "Header row",
       "The line that holds the column names. Default: worked out.",
       {1, 10'000}},
      {"input.skip_lines", "--skip-line <n>", &ReadOptions::skip_lines, "Lines to skip",
       "A line that is no patient, such as units or totals. For another table than the cohort, write FILE:N."},
      {"input.decimal_mark",
       "--decimal-mark <mark>",
       &ReadOptions::decimal_mark,
       "Decimal mark",
       "Default: worked out for each column.",
       {.choices = {"point", "comma"}}},
      {"input.date_order",
       "--date-order <order>",
       &ReadOptions::date_order,
       "Date order",
       "For dates such as 03/04/2024, or excel for day numbers such as 45385.",
       {.choices = {"day-first", "month-first", "excel"}}},
      {"input.missing_values", "--missing-value <text>", &ReadOptions::missing_values, "Also means missing",
       "A word or code, such as UNK or -999, in columns of numbers."},
      {"input.limit_as_value", "--limit-as-value <column>", &ReadOptions::limit_columns, "Read limits as values",
       "In this column, <5 is read as 5, and >89 as 89."},
      {"input.text_columns", "--text-column <column>", &ReadOptions::text_columns, "Treat as text",
       "A column of codes that only look like numbers."},
  };
  for (Setting& setting : table) setting.allowed.use = SettingUse::reading;
  return table;
}

void ReadOptions::check(const Settings& /*settings*/) const {
  for (const auto& item : skip_lines) {
    if (const double line = file_and_line(item).second; line >= 1 && line <= UINT32_MAX && line == std::trunc(line))
      continue;
    refuse({Cause::invalid_setting, "input.skip_lines"},
           "A line to skip (--skip-line) is a number, as in 2 or earlier.csv:2, not ", in_quotes(item), ".");
  }
}

Rows ReadOptions::lines_to_skip(std::string_view file) const {
  Rows lines;
  for (const auto& item : skip_lines) {
    const auto [named, line] = file_and_line(item);
    if (named.empty() ? is_the_cohort : named == file) lines.push_back(static_cast<uint32_t>(line));
  }
  return lines;
}

std::string ReadOptions::skip_item(std::string_view file, size_t line) const {
  return is_the_cohort ? concat(line) : concat(file, ":", line);
}

Mend ReadOptions::skipping(std::string_view file, const Rows& lines) const {
  Strings items = skip_lines;
  for (const uint32_t line : lines) items.push_back(skip_item(file, line));
  return {"input.skip_lines", items};
}

}  // namespace wardcheck
