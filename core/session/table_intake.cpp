#include "session/table_intake.h"

#include "base/json.h"
#include "table/number.h"

namespace wardcheck {

TableIntake::TableIntake(std::string name, const std::string& format, ReadOptions options)
    : name_(std::move(name)),
      format_(format),
      options_(std::move(options)),
      csv_(name_, options_),
      sheet_(name_, {format}, options_) {}

void TableIntake::add_rows(const Json& rows) {
  for (const Json& row : rows) {
    Strings texts;
    for (const Json& cell : row) texts.push_back(scalar_text(cell).value_or(""));
    std::vector<Cell> cells;
    for (size_t i = 0; i < texts.size(); ++i) cells.push_back({trim(texts[i]), row[i].is_number()});
    sheet_.add_row(cells, ++sheet_rows_);
  }
}

void TableIntake::add_number_column(const std::string& name, Doubles values, bool from_float32) {
  if (from_float32) restore_decimals(values);
  columns_.emplace_back(name, columns_.size()).store_numbers(std::move(values));
}

void TableIntake::add_text_column(const std::string& name, std::string_view cells) {
  Column& column = columns_.emplace_back(name, columns_.size());
  for (size_t end = cells.find('\0'); end != std::string_view::npos; end = cells.find('\0')) {
    column.append({trim(cells.substr(0, end))});
    cells.remove_prefix(end + 1);
  }
}

Table TableIntake::finish() {
  if (format_ == "text") return csv_.finish();
  if (format_ == "xlsx") return sheet_.finish();
  if (std::ranges::any_of(columns_, [&](const Column& column) { return column.size() != columns_.front().size(); })) {
    refuse({Cause::unreadable_file, "", name_}, name_,
           " has columns of different lengths. It may be damaged: export it again.");
  }
  return {name_, std::move(columns_), {}, {format_}, options_};
}

}  // namespace wardcheck
