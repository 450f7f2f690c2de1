// A column gives back its cells as the file had them. The table types it when a role asks, since 001017 may be an ID.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text.h"
#include "base/types.h"

namespace wardcheck {

struct Cell {
  std::string_view text;
  // The workbook stored a number, which we wrote out with a decimal point. It is therefore no evidence of the file's
  // decimal mark.
  bool is_number = false;
  bool is_uncalculated = false;  // a workbook's formula whose result was never stored
};

// As long as every cell is a short decimal, or the same word for missing, only the values are kept. That halves the
// memory, and the text is spelt again when someone asks for it. Copies share the cells, so append to none of them.
class Column {
 public:
  // An empty name, or one that pandas or R made up for row numbers, gives an unnamed column.
  Column(std::string_view name, size_t position);

  [[nodiscard]] const std::string& name() const { return name_; }
  // For a derived column: every column that it depends on, directly or not.
  [[nodiscard]] const Strings& made_from() const { return made_from_; }
  void set_made_from(Strings columns) { made_from_ = std::move(columns); }
  [[nodiscard]] bool unnamed() const { return unnamed_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool blank() const;
  [[nodiscard]] double bytes() const;

  // Valid as long as the column is, once nothing more is appended.
  [[nodiscard]] std::string_view text(size_t row) const {
    const size_t position = row / kBlockRows;
    const size_t index = row % kBlockRows;
    const std::vector<Block>& blocks = cells_->blocks;
    if (position >= blocks.size() || index >= blocks[position].ends.size()) spell_block(position);
    const Block& block = blocks[position];
    const uint32_t begin = index == 0 ? 0 : block.ends[index - 1];
    return {block.bytes.data() + begin, block.ends[index] - begin};
  }

  [[nodiscard]] bool is_number(size_t row) const { return row < cells_->is_number.size() && cells_->is_number[row]; }

  // Empty for a column that is kept as text.
  [[nodiscard]] std::span<const double> values() const { return cells_->values; }

  // How many digits each of those values had after its point. Empty if the file stored numbers, and not text.
  [[nodiscard]] std::span<const uint8_t> places() const { return cells_->places; }

  // Why the column cannot be used, as the end of a sentence about it. Empty for most.
  [[nodiscard]] const std::string& flaw() const { return flaw_; }
  void set_flaw(std::string flaw) { flaw_ = std::move(flaw); }

  void append(Cell cell);
  void store_numbers(Doubles numbers);

 private:
  // Text is kept in blocks, so that growing never copies the whole column, and showing a few rows spells only one
  // block.
  static constexpr size_t kBlockRows = 8192;
  struct Block {
    std::vector<char> bytes;  // with room to spare
    std::vector<uint32_t> ends;
    [[nodiscard]] size_t size() const { return ends.empty() ? 0 : ends.back(); }
    void add(std::string_view text);
  };

  bool append_value(std::string_view text);
  void append_text(std::string_view text);
  void spell_block(size_t position) const;

  std::string name_;
  std::string flaw_;
  Strings made_from_;
  bool unnamed_;
  size_t size_ = 0;
  std::optional<std::string> missing_word_;
  struct Cells {
    Doubles values;
    std::vector<uint8_t> places;
    std::vector<bool> is_number;
    std::vector<Block> blocks;
  };
  std::shared_ptr<Cells> cells_ = std::make_shared<Cells>();
};

}  // namespace wardcheck
