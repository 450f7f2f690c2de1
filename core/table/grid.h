// Rows of cells, from CSV text or a worksheet, become a table: find the header, skip empty rows, check each row.
#pragma once

#include "table/table.h"

namespace wardcheck {

class GridReader {
 public:
  GridReader(std::string name, Reading reading, ReadOptions options);

  // `line` counts from 1, as an editor or a spreadsheet shows it. Cells are trimmed.
  void add_row(std::span<const Cell> cells, size_t line);

  Table finish();

 private:
  struct HeldRow {
    Strings texts;
    std::vector<bool> numbers;
    size_t line = 0;
  };

  [[nodiscard]] size_t find_header() const;
  void release_held_rows();
  void store(std::span<const Cell> cells, size_t line);
  void refuse_totals_row() const;

  std::string name_;
  Reading reading_;
  ReadOptions options_;
  std::vector<HeldRow> held_;
  std::vector<Column> columns_;
  size_t named_width_ = 0;
  Rows lines_;
};

}  // namespace wardcheck
