#include "table/sheet.h"

#include <cmath>

namespace wardcheck {
namespace {

void append_text_cell(std::string& csv, std::string_view text) {
  // Cells with semicolons or tabs are quoted too, since some spreadsheets split there.
  const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (quoted) csv += '"';
  if (text.find_first_of("=+-@\t\r") == 0) csv += '\'';
  for (const char c : visible(text)) csv.append(c == '"' ? 2 : 1, c);
  if (quoted) csv += '"';
}

void append_number_cell(std::string& csv, std::string_view type, double value) {
  if (std::isnan(value)) return;
  csv += type != "boolean" ? number_text(value) : std::string(value == 0 ? "false" : "true");
}

}  // namespace

void Sheet::keep_rows(const Rows& rows) {
  for (SheetColumn& column : columns) {
    if (column.type == "text") {
      column.texts = gather(column.texts, rows);
    } else {
      column.numbers = gather(column.numbers, rows);
    }
  }
}

std::string csv_text(const Sheet& sheet, bool with_header) {
  std::string csv;
  const auto end_cell = [&](const SheetColumn& column) { csv += &column == &sheet.columns.back() ? '\n' : ','; };
  for (const SheetColumn& column : with_header ? std::span(sheet.columns) : std::span<const SheetColumn>{}) {
    append_text_cell(csv, column.name);
    end_cell(column);
  }
  const size_t rows = std::max(sheet.columns.front().texts.size(), sheet.columns.front().numbers.size());
  for (size_t row = 0; row < rows; ++row) {
    for (const SheetColumn& column : sheet.columns) {
      if (column.type == "text") {
        append_text_cell(csv, column.texts[row]);
      } else {
        append_number_cell(csv, column.type, column.numbers[row]);
      }
      end_cell(column);
    }
  }
  return csv;
}

}  // namespace wardcheck
