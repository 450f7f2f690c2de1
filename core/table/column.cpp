#include "table/column.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/text.h"
#include "table/number.h"

namespace wardcheck {

Column::Column(std::string_view name, size_t position)
    : name_(trim(name)),
      unnamed_(name_.empty() || name_.starts_with("Unnamed: ") || name_.starts_with("__index_level_") ||
               name_ == "...1") {
  if (name_.empty()) name_ = concat("(column ", position + 1, ")");
}

bool Column::blank() const {
  for (size_t row = 0; row < size_; ++row) {
    if (!text(row).empty()) return false;
  }
  return true;
}

double Column::bytes() const {
  double total =
      (8.0 * static_cast<double>(cells_->values.capacity())) + static_cast<double>(cells_->places.capacity());
  for (const Block& block : cells_->blocks)
    total += static_cast<double>(block.bytes.capacity() + (4 * block.ends.capacity()));
  return total;
}

void Column::store_numbers(Doubles numbers) {
  cells_->values = std::move(numbers);
  size_ = cells_->values.size();
}

void Column::append(Cell cell) {
  if (cell.is_number || cells_->values.size() < size_ || !append_value(cell.text)) append_text(cell.text);
  ++size_;
  if (cell.is_number) {
    cells_->is_number.resize(size_);
    cells_->is_number.back() = true;
  }
}

bool Column::append_value(std::string_view text) {
  const ShortDecimal decimal = read_short_decimal(text);
  if (std::isnan(decimal.value)) {
    if (!missing_word_ && means_missing(text)) missing_word_ = text;
    if (missing_word_ != text) return false;
  }
  cells_->values.push_back(decimal.value);
  cells_->places.push_back(decimal.places);
  return true;
}

void Column::append_text(std::string_view text) {
  if (!cells_->values.empty()) {
    for (size_t position = 0; position * kBlockRows < size_; ++position) spell_block(position);
    cells_->values = Doubles();
    cells_->places = std::vector<uint8_t>();
  }
  if (size_ % kBlockRows == 0) {
    Block next;
    if (!cells_->blocks.empty()) {
      Block& full = cells_->blocks.back();
      const size_t expected = full.size() + (full.size() / 32);
      if (full.bytes.size() > expected + (expected / 8))
        full.bytes = std::vector<char>(full.bytes.data(), full.bytes.data() + full.size());
      next.bytes.resize(expected);
      next.ends.reserve(kBlockRows);
    }
    cells_->blocks.push_back(std::move(next));
  }
  cells_->blocks.back().add(text);
}

void Column::Block::add(std::string_view text) {
  const size_t begin = size();
  if (begin + text.size() > bytes.size()) bytes.resize(2 * (begin + text.size()));
  ends.push_back(static_cast<uint32_t>(begin + text.size()));
  // In WebAssembly a copy of unknown length is a slow call, so a cell goes in pieces of a fixed one, which may overlap.
  constexpr size_t kPiece = 8;
  char* const to = bytes.data() + begin;
  if (text.size() < kPiece) return void(text.copy(to, text.size()));
  for (size_t at = 0; at + kPiece < text.size(); at += kPiece) std::memcpy(to + at, &text[at], kPiece);
  std::memcpy(to + text.size() - kPiece, &text[text.size() - kPiece], kPiece);
}

void Column::spell_block(size_t position) const {
  if (cells_->blocks.size() <= position) cells_->blocks.resize(position + 1);
  Block& block = cells_->blocks[position];
  const size_t end = std::min(size_, (position + 1) * kBlockRows);
  for (size_t row = (position * kBlockRows) + block.ends.size(); row < end; ++row) {
    if (std::isnan(cells_->values[row])) {
      block.add(missing_word_.value_or(""));
    } else {
      block.add(cells_->places.empty() ? number_text(cells_->values[row])
                                       : decimal_text({cells_->values[row], cells_->places[row]}));
    }
  }
  block.bytes.resize(block.size());
  block.bytes.shrink_to_fit();
}

}  // namespace wardcheck
