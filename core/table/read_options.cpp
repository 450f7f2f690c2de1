#include "table/table.h"

namespace wardcheck {

SettingTable ReadOptions::settings() {
  SettingTable table{
      {"input.encoding", "--encoding <name>", &ReadOptions::encoding, "Text encoding",
       "Such as utf-8, windows-1252 or utf-16le."},
      {"input.sheet", "--sheet <name>", &ReadOptions::sheet, "Sheet",
       "A workbook's sheet, by name or number. Default: the first."},
      {"input.separator",
       "--separator <name>",
       &ReadOptions::separator,
       "Separator",
       "Default: worked out from the file.",
       {.choices = {"comma", "semicolon", "tab", "pipe"}}},
      {"input.header_row",
       "--header-row <n>",
       &ReadOptions::header_row,
       "Header row",
       "The line that holds the column names. Default: worked out.",
       {1, 10'000}},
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
       "For dates such as 03/04/2024.",
       {.choices = {"day-first", "month-first"}}},
      {"input.missing_values", "--missing-value <text>", &ReadOptions::missing_values, "Also means missing",
       "A word or code, such as UNK or -999, in columns of numbers."},
      {"input.text_columns", "--text-column <column>", &ReadOptions::text_columns, "Treat as text",
       "A column of codes that only look like numbers."},
  };
  for (Setting& setting : table) setting.allowed.use = SettingUse::reading;
  return table;
}

}  // namespace wardcheck
