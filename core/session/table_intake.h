// A table on its way in, as text, as a worksheet's rows, or as typed columns.
#pragma once

#include "base/json_fwd.h"
#include "table/csv.h"

namespace wardcheck {

class TableIntake {
 public:
  // `format` is "text", "xlsx" or "parquet".
  TableIntake(std::string name, const std::string& format, ReadOptions options);

  void add_text(std::string_view text) { csv_.feed(text); }

  // From the sheet's first row on. A cell is text, a number, null, or false for a formula that was never calculated.
  void add_rows(const Json& rows);
  void name_sheet(std::string sheet, size_t hidden_rows) { sheet_.name_sheet(std::move(sheet), hidden_rows); }

  // How many rows of each column to add, in a table of typed columns.
  [[nodiscard]] Rows plan_columns(const Strings& names, size_t rows);

  // A column whose type has no plain reading, such as "a duration".
  void add_unreadable_column(const std::string& name, const std::string& type);

  void add_number_column(const std::string& name, Doubles values, bool from_float32);

  // Each cell ends with a zero byte.
  void add_text_column(const std::string& name, std::string_view cells);

  Table finish();

 private:
  std::string name_;
  std::string format_;
  ReadOptions options_;
  CsvReader csv_;
  GridReader sheet_;
  size_t sheet_rows_ = 0;
  size_t planned_rows_ = 0;
  std::vector<Column> columns_;
};

}  // namespace wardcheck
