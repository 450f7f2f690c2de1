// An expression whose inputs have been found among a table's columns.
#pragma once

#include <unordered_map>

#include "formula/evaluator.h"
#include "table/variant.h"

namespace wardcheck {

WARDCHECK_ENUM(FormulaNotice, tested_value_absent, values_not_tested, definition_unused, derived_without_value,
               held_in_range, gap_taken_as_value)

// What stands in for a missing value. `missing(x)` still sees that it was missing.
struct Fills {
  Named<std::string> by_input;
  double any_number = kMissing;

  // Null if this input has none of its own.
  [[nodiscard]] const std::string* of(std::string_view input) const;
};

// Whom to name in a refusal, and what to blame.
struct Owner {
  std::string name;
  std::string setting;
};

// The positions of the values that are not finite.
Rows without_value(const Doubles& values);
// A number, or yes or no as 1 or 0. kMissing if it is neither.
double number_or_flag(std::string_view text);
// Whether the column holds words other than yes and no.
bool holds_words(const Table& table, const Column& column);

class Binding {
 public:
  // Refuses a column that the table lacks. The evaluator and the table must outlive it.
  Binding(const Evaluator& evaluator, const Table& table, const Fills& fills, Owner owner);

  // By input.
  [[nodiscard]] const Column& column(size_t input) const { return *sources_[input].column; }
  [[nodiscard]] bool reads_words(size_t input) const { return sources_[input].reads_words; }
  // Whether it is a code, such as 1 for male, so that noise in it must be rounded.
  [[nodiscard]] bool is_whole(size_t input) const { return sources_[input].is_whole; }

  // Refuses other text where numbers are needed in these rows.
  void check_numbers(std::span<const uint32_t> rows, Notices& notices) const;
  // Refuses a column that has none of the texts that it is tested for, in any row of the table.
  void check_texts(Notices& notices) const;

  [[nodiscard]] Doubles evaluate(const Variant& rows);
  // What a value stands for, if the expression gives text.
  [[nodiscard]] const std::string& text_of(double value) const { return texts_[whole(value)]; }

  struct Loss {
    bool is_missing_input = false;
    std::string words;  // such as `"CRP" is missing`
  };
  // Why a row has no finite value.
  [[nodiscard]] Loss explain(const Variant& rows, size_t position);

 private:
  struct Source {
    const Input* input;
    const Column* column;
    bool reads_words;
    bool is_whole;
    double fill = kMissing;
    std::unordered_map<std::string_view, double> value_of_label;
  };

  [[nodiscard]] std::string_view as_tested(const Source& source, std::string_view label) const;
  double value_of_word(const Source& source, std::string_view label);
  void read(Source& source, const Variant& rows, size_t begin, std::span<double> values);
  Evaluator::Reader reader_of(const Variant& rows);
  Evaluator::Reader reader_in_table_order(const Variant& rows);
  void check_texts_of(const Source& source, Notices& notices) const;

  const Evaluator* evaluator_;
  const Table* table_;
  Owner owner_;
  std::vector<Source> sources_;
  Strings texts_;  // the program's own, and then the other labels that have been met
  std::unordered_map<std::string, size_t> position_of_text_;
};

}  // namespace wardcheck
