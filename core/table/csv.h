// Delimited text, fed in pieces cut anywhere. The result does not depend on where the cuts fall.
#pragma once

#include "table/grid.h"

namespace wardcheck {

class CsvReader {
 public:
  CsvReader(std::string name, ReadOptions options) : name_(std::move(name)), options_(std::move(options)) {}

  void feed(std::string_view text);
  Table finish();

 private:
  void choose_dialect(bool at_end);
  void read_records(bool at_end);

  std::string name_;
  ReadOptions options_;
  std::string pending_;
  size_t line_ = 1;
  char separator_ = ',';
  bool header_lacks_row_names_ = false;
  std::optional<GridReader> grid_;
};

}  // namespace wardcheck
