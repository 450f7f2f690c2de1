#include "table/column.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace wardcheck {

Column::Column(std::string_view name, size_t position)
    : name_(trim(name)),
      unnamed_(name_.empty() || name_.starts_with("Unnamed: ") || name_.starts_with("__index_level_") ||
               name_ == "...1") {
  if (name_.empty()) name_ = concat("(column ", position + 1, ")");
}

bool Column::blank() const {
  return stored_numbers_.empty() &&
         std::ranges::all_of(blocks_, [](const Block& block) { return block.bytes.empty(); });
}

double Column::bytes() const {
  double total = 8.0 * static_cast<double>(stored_numbers_.size());
  for (const Block& block : blocks_) total += static_cast<double>(block.bytes.capacity() + (4 * block.ends.capacity()));
  return total;
}

void Column::append(Cell cell) {
  if (cell.is_number) {
    is_number_.resize(text_rows_ + 1);
    is_number_.back() = true;
  }
  append_text(cell.text);
}

void Column::append_text(std::string_view text) const {
  if (text_rows_++ % kBlockRows == 0) {
    Block next;
    if (!blocks_.empty()) {
      Block& full = blocks_.back();
      const size_t expected = full.bytes.size() + (full.bytes.size() / 32);
      if (full.bytes.capacity() > expected + (expected / 8)) full.bytes.shrink_to_fit();
      next.bytes.reserve(expected);
      next.ends.reserve(kBlockRows);
    }
    blocks_.push_back(std::move(next));
  }
  Block& block = blocks_.back();
  block.bytes.insert(block.bytes.end(), text.begin(), text.end());
  block.ends.push_back(static_cast<uint32_t>(block.bytes.size()));
}

void Column::spell_numbers() const {
  for (const double value : stored_numbers_) append_text(std::isnan(value) ? "" : number_text(value));
}

}  // namespace wardcheck
