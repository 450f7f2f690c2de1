// Any bytes either become a table or are refused, and in the same way wherever they are cut into pieces.
#include <cmath>

#include "require.h"
#include "table/csv.h"
#include "table/date.h"

namespace wardcheck {
namespace {

// Chosen by the input's length, so that an input stays a plain CSV file.
ReadOptions options_for(size_t length) {
  switch (length % 8) {
    case 0:
      return {.separator = "semicolon", .decimal_mark = "comma"};
    case 1:
      return {.header_row = 2, .date_order = "month-first"};
    case 2:
      return {.missing_values = {"UNK", "-9"}, .text_columns = {"id"}};
    case 3:
      return {.separator = "space"};
    case 4:
      return {.skip_lines = {"2"}, .limit_columns = {"a"}};
    default:
      return {};
  }
}

void type_column(const Table& table, const Column& column) {
  const Rows rows = all_rows(table.size());
  const Numbers& numbers = table.numbers(column);
  require(numbers.values.size() == table.size(), "The numbers are not one to a row.\n");
  for (const uint32_t row : rows) {
    require(!std::isinf(numbers.values[row]), "A cell was read as infinite.\n");
    require(!column.text(row).empty() || std::isnan(numbers.values[row]), "An empty cell became a number.\n");
    const auto label = table.label(column, row);
    require(label.empty() || label == column.text(row), "A label is not its cell's text.\n");
  }
  bool refused = false;
  try {
    require(table.checked_numbers(column, rows).size() == table.size(), "Checking lost a row.\n");
  } catch (const Refusal&) {
    refused = true;
  }
  require(refused || (numbers.unread.empty() && !numbers.ambiguous_row), "Doubtful numbers were let through.\n");
  try {
    Notices notices;
    for (const Date date : read_dates(table, column, rows, "dates", notices)) {
      require(date == 0 || (date / 100 % 100 >= 1 && date / 100 % 100 <= 12 && date % 100 >= 1 && date % 100 <= 31),
              "A date is not in the calendar.\n");
    }
  } catch (const Refusal& refusal) {
    require(!refusal.problems.front().setting.empty(), "A refused date blames no setting.\n");
  }
}

// Everything that can be seen of the table, or the refusal.
Strings read_in_pieces(std::string_view text, size_t piece, bool with_types) {
  try {
    CsvReader reader("fuzz.csv", options_for(text.size()));
    for (size_t at = 0; at < text.size(); at += piece) reader.feed(text.substr(at, piece));
    const Table table = reader.finish();
    Strings seen{table.reading().separator, concat(table.reading().header_row, " ", table.reading().title_rows)};
    for (size_t row = 0; row < table.size(); ++row) seen.push_back(table.place(row));
    for (const Column& column : table.columns()) {
      require(column.size() == table.size(), "The columns differ in length.\n");
      seen.push_back(column.name());
      for (size_t row = 0; row < table.size(); ++row) seen.emplace_back(column.text(row));
      if (with_types) type_column(table, column);
    }
    return seen;
  } catch (const Refusal& refusal) {
    return {refusal.what()};
  }
}

}  // namespace
}  // namespace wardcheck

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace wardcheck;
  const std::string text(data, data + size);
  const Strings whole = read_in_pieces(text, size, true);
  if (text.contains('\0')) {
    // In pieces, a bad row before the zero byte may be refused first.
    require(whole.size() == 1, "A zero byte was accepted.\n");
    return 0;
  }
  require(read_in_pieces(text, 1 + (size / 8 % 7), false) == whole, "The result depends on the cuts.\n");
  return 0;
}
