// Rows of cells, from CSV text or a worksheet, become a table: find the header, skip empty rows, check each row.
#pragma once

#include "table/stray_rows.h"
#include "table/table.h"

namespace wardcheck {

class GridReader {
 public:
  GridReader(std::string name, Reading reading, ReadOptions options);

  // `line` counts from 1, as an editor or a spreadsheet shows it. Cells are trimmed.
  void add_row(Cells cells, size_t line);

  void name_sheet(std::string sheet, size_t hidden_rows);
  Table finish();

 private:
  struct HeldRow {
    Strings texts;
    std::vector<Cell> cells;  // their texts are set again when the row is released
    size_t line = 0;

    HeldRow(Cells from, size_t at);
    Cells released();
  };
  struct Stray {
    size_t line = 0;
    std::string complaint;
  };

  [[nodiscard]] size_t find_header() const;
  void release_held_rows();
  void take(Cells cells, size_t line);
  void store(Cells cells, size_t line);
  void check_footer(double count, size_t line);
  [[nodiscard]] std::string complaint_of_width(Cells cells) const;
  [[nodiscard]] std::string place(size_t line) const;
  void refuse_strays();
  void note_skipped_patients();

  std::string name_;
  Reading reading_;
  ReadOptions options_;
  std::vector<HeldRow> held_;
  std::vector<HeldRow> skipped_;
  std::vector<Column> columns_;
  Rows wanted_columns_;
  size_t named_width_ = 0;
  Rows lines_;
  Rows lines_to_skip_;
  std::optional<StrayRows> judge_;
  std::vector<Stray> strays_;
  size_t rows_before_footer_ = 0;
  Problems footer_problems_;
};

}  // namespace wardcheck
