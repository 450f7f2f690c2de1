// A table from any kind of file, and the rules that turn its cells into numbers and labels.
#pragma once

#include <map>
#include <optional>

#include "base/notice.h"
#include "table/column.h"
#include "table/read_options.h"

namespace wardcheck {

WARDCHECK_ENUM(TableNotice, hidden_rows, limits_read_as_values, two_digit_years, patient_skipped,
               percent_read_as_fraction, category_respelt)

// How a file was in fact read.
struct Reading {
  std::string format;     // "csv", "xlsx" or "parquet"
  std::string separator;  // "comma", "semicolon", "tab", "pipe" or "space"; empty unless CSV
  size_t header_row = 0;
  size_t title_rows = 0;
  Rows skipped_lines;     // at the user's word
  Rows skipped_patients;  // those of them that look like a patient's row
  std::string sheet;
  size_t hidden_rows = 0;
};

// A column read as numbers.
struct Numbers {
  std::span<const double> values;  // kMissing where the cell is missing or unread
  Rows unread;                     // rows with other text
  Rows limits;                     // rows such as <5 that were read as their number
  size_t observed = 0;
  bool decimal_comma = false;
  bool percent = false;
  // A row whose value depends on a decimal mark that nothing in the file settles.
  std::optional<size_t> ambiguous_row;
  Doubles storage;
};

class Table {
 public:
  // `lines` gives each row's line in the file, or is empty when rows are simply counted. A column that is shorter than
  // the others holds only a sample.
  Table(std::string name, std::vector<Column> columns, Rows lines, Reading reading, ReadOptions options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] const ReadOptions& options() const { return options_; }
  [[nodiscard]] double bytes() const;

  // It shares this table's cells, so it costs no more than the column does. Codes for missing do not apply to that.
  [[nodiscard]] Table with_column(Column column) const;

  // Matches exactly, else ignoring case and surrounding space. Null if absent; refuses a repeated name.
  [[nodiscard]] const Column* find(std::string_view name) const;

  // As `find`, but refuses a column that is absent or has a flaw, blaming `setting`.
  [[nodiscard]] const Column& column(std::string_view name, std::string_view setting) const;

  // The refusal of a name that no column has, for a caller that has more to say.
  [[nodiscard]] Refused absence_of(std::string_view name, std::string_view setting) const;
  // False if reading the file with `options` might give more: a column's other rows, or a header that names confirm.
  [[nodiscard]] bool suffices_for(const ReadOptions& options) const;

  // "line 17", or "row 17" in a workbook or Parquet file.
  [[nodiscard]] std::string place(size_t row) const;

  // Never refuses. The first call for a column does the work.
  [[nodiscard]] const Numbers& numbers(const Column& column) const;

  // Every row's number, after refusing other text in any of `used_rows`, or an unsettled decimal mark.
  [[nodiscard]] std::span<const double> checked_numbers(const Column& column,
                                                        std::span<const uint32_t> used_rows) const;

  // For a column that a model takes as numbers.
  void note_percent(const Column& column, Notices& notices) const;

  // Whether the cell is one of the words that the user listed as missing.
  [[nodiscard]] bool is_listed_missing(std::string_view cell) const;

  // Unlike `label`, this does not make a column that is kept as values spell out its text.
  [[nodiscard]] bool is_missing(const Column& column, size_t row) const;

  // The different labels in the first `rows` rows, in order. It stops at one more than `most`.
  [[nodiscard]] std::vector<std::string_view> distinct_labels(const Column& column, size_t most,
                                                              size_t rows = SIZE_MAX) const;
  // The mend that makes these words mean missing too.
  [[nodiscard]] Mend taking_as_missing(const Strings& words) const;
  // Holds a number, and nothing but numbers and missing values.
  [[nodiscard]] bool is_numeric(const Column& column) const;

  // Holds more numbers than other text.
  [[nodiscard]] bool is_mostly_numeric(const Column& column) const;

  // The cell as a category; "" if missing. "NA" is missing among numbers, and a category among words.
  [[nodiscard]] std::string_view label(const Column& column, size_t row) const;

 private:
  struct Typed {
    Numbers numbers;
    size_t point_only = 0;
    size_t comma_only = 0;
    bool settled = false;
  };

  Typed& typed(const Column& column) const;

  bool take_values(const Column& column, Typed& typed) const;
  void read_cells(const Column& column, bool decimal_comma, Typed& typed) const;
  void settle_decimal_mark(const Column& column, Typed& typed) const;
  [[nodiscard]] bool declared_text(const Column& column) const;
  [[nodiscard]] bool takes_limits(const Column& column) const;
  void refuse_other_text(const Column& column, std::span<const uint32_t> used_rows) const;

  std::string name_;
  std::vector<Column> columns_;
  size_t size_ = 0;
  Rows lines_;
  Reading reading_;
  ReadOptions options_;
  Strings missing_words_;
  Doubles missing_numbers_;
  std::vector<bool> declared_text_;
  mutable std::vector<std::shared_ptr<Typed>> typed_;
};

// Refuses a table past the limits on rows, columns or cells.
void check_table_size(std::string_view name, double rows, double columns);

}  // namespace wardcheck
