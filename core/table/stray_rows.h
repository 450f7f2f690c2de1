// Rows among the data that are no patient: what a database client prints, units, totals, and the header again.
#pragma once

#include "table/column.h"
#include "table/read_options.h"

namespace wardcheck {

using Cells = std::span<const Cell>;

// Dashes, as a client draws under the header or round the table.
bool is_ruled_line(Cells cells);

// A client's last words, such as "(240 rows affected)". The count is kMissing for one that gives only a time.
std::optional<double> read_footer(Cells cells);

// Whether a cell could be a column's name: it has a letter, and is no number or word for missing.
bool could_be_name(std::string_view cell);

// Judges each row below the header, in order.
class StrayRows {
 public:
  // `first_rows` are those just below the header. They show which columns hold numbers, and which are always filled.
  StrayRows(Strings header, const std::vector<Strings>& first_rows, const Strings& missing_values);

  // What the row seems to be, as in "the header again". Empty if it may be a patient.
  std::string_view judge(Cells cells, size_t line);

  [[nodiscard]] bool looks_like_patient(Cells cells) const;
  [[nodiscard]] static bool starts_like_totals(Cells cells);
  // The lines of totals, with their first words. They are known only at the end, since "Total" may also be a category.
  [[nodiscard]] std::vector<std::pair<size_t, std::string>> totals(size_t last_line) const;

 private:
  struct Suspect {
    size_t line = 0;
    bool has_gap = false;  // in a column that patients always fill
  };

  [[nodiscard]] bool is_header(Cells cells) const;
  [[nodiscard]] bool is_units(Cells cells) const;
  [[nodiscard]] bool is_word(std::string_view cell) const;

  Strings header_;
  Strings missing_words_;
  Rows numeric_columns_;
  Rows full_columns_;
  bool follows_header_ = true;
  std::map<std::string, std::vector<Suspect>> suspects_;  // by their first word
};

}  // namespace wardcheck
