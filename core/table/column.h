// A column keeps its cells as the file had them. The table types it when a role asks, since 001017 may be an ID.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/types.h"

namespace wardcheck {

struct Cell {
  std::string_view text;
  // A workbook's own number, written out with a decimal point: it says nothing of how typed text is to be read.
  bool is_number = false;
};

class Column {
 public:
  // An empty name, or one that pandas or R made up for row numbers, gives an unnamed column.
  Column(std::string_view name, size_t position);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool unnamed() const { return unnamed_; }
  [[nodiscard]] size_t size() const { return stored_numbers_.empty() ? text_rows_ : stored_numbers_.size(); }
  [[nodiscard]] bool blank() const;
  [[nodiscard]] double bytes() const;

  // Valid as long as the column is, once nothing more is appended.
  [[nodiscard]] std::string_view text(size_t row) const {
    if (row >= text_rows_) spell_numbers();
    const Block& block = blocks_[row / kBlockRows];
    const size_t index = row % kBlockRows;
    const uint32_t begin = index == 0 ? 0 : block.ends[index - 1];
    return {block.bytes.data() + begin, block.ends[index] - begin};
  }

  [[nodiscard]] bool is_number(size_t row) const { return row < is_number_.size() && is_number_[row]; }

  // The values of a column that the file stored as numbers; empty for text.
  [[nodiscard]] std::span<const double> stored_numbers() const { return stored_numbers_; }

  void append(Cell cell);
  void store_numbers(Doubles numbers) { stored_numbers_ = std::move(numbers); }

 private:
  // Blocks, so that growing never copies the whole column or leaves half of it unused.
  static constexpr size_t kBlockRows = 8192;
  struct Block {
    std::vector<char> bytes;
    std::vector<uint32_t> ends;
  };

  void append_text(std::string_view text) const;
  void spell_numbers() const;

  std::string name_;
  bool unnamed_;
  Doubles stored_numbers_;
  std::vector<bool> is_number_;
  // Mutable because stored numbers are spelt out only if someone asks for their text.
  mutable std::vector<Block> blocks_;
  mutable size_t text_rows_ = 0;
};

}  // namespace wardcheck
