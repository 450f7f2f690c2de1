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
    for (const Json& cell : row) texts.push_back(cell == false ? "(not calculated)" : scalar_text(cell).value_or(""));
    std::vector<Cell> cells;
    for (size_t i = 0; i < texts.size(); ++i) cells.push_back({trim(texts[i]), row[i].is_number(), row[i] == false});
    sheet_.add_row(cells, ++sheet_rows_);
  }
}

Rows TableIntake::plan_columns(const Strings& names, size_t rows) {
  planned_rows_ = rows;
  return collect(names, [&](const std::string& name) {
    return static_cast<uint32_t>(options_.wants(name) ? rows : std::min(rows, sample_rows(names.size())));
  });
}

void TableIntake::add_unreadable_column(const std::string& name, const std::string& type) {
  add_number_column(name, Doubles(std::min(planned_rows_, sample_rows(1)), kMissing), false);
  columns_.back().set_flaw(concat("is ", type, ", which has no plain reading. Export it as a number or as text."));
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
  Rows numbered = all_rows(planned_rows_);
  for (uint32_t& row : numbered) ++row;
  return {name_, std::move(columns_), std::move(numbered), {format_}, options_};
}

}  // namespace wardcheck
