// What the user said about reading a file, and what the study knows of it beforehand.
#pragma once

#include <optional>

#include "base/settings.h"

namespace wardcheck {

// The columns of a large table that are worth keeping whole. The rest keep only their first rows, for a preview.
class WantedColumns {
 public:
  // A column is wanted if any of `mentions` holds its name, as "age:50,65" holds "age". `for_guessing` adds the columns
  // whose names suggest an ID, an outcome or a score.
  WantedColumns(const Strings& mentions, bool for_guessing);
  [[nodiscard]] bool has(std::string_view column) const;

 private:
  std::string mentions_;
  bool for_guessing_;
};

// How many rows a column keeps if it is not wanted.
size_t sample_rows(size_t columns);

// What is left empty is worked out.
struct ReadOptions {
  std::string encoding = "utf-8";
  std::string sheet;
  std::string outcomes_sheet;
  std::string separator;
  std::optional<size_t> header_row;
  Strings skip_lines;
  std::string decimal_mark;
  std::string date_order;
  Strings missing_values;
  Strings limit_columns;
  Strings text_columns;

  Strings expected_names;  // these tell the header from a title with as many cells
  bool is_the_cohort = true;
  std::optional<WantedColumns> wanted;  // all of them, if there is none

  static SettingTable settings();
  void check(const Settings& settings) const;

  [[nodiscard]] bool wants(std::string_view column) const { return !wanted || wanted->has(column); }
  // The lines that are listed for the file of this name. A bare number is a line of the cohort.
  [[nodiscard]] Rows lines_to_skip(std::string_view file) const;
  // The item of `skip_lines` that names a line of this file.
  [[nodiscard]] std::string skip_item(std::string_view file, size_t line) const;
  [[nodiscard]] Mend skipping(std::string_view file, const Rows& lines) const;
};

}  // namespace wardcheck
