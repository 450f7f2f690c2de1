#include "table/column.h"

#include <algorithm>
#include <cmath>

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
  double total = (8.0 * static_cast<double>(values_.capacity())) + static_cast<double>(places_.capacity());
  for (const Block& block : blocks_) total += static_cast<double>(block.bytes.capacity() + (4 * block.ends.capacity()));
  return total;
}

void Column::store_numbers(Doubles numbers) {
  values_ = std::move(numbers);
  size_ = values_.size();
}

void Column::append(Cell cell) {
  if (cell.is_number || values_.size() < size_ || !append_value(cell.text)) append_text(cell.text);
  ++size_;
  if (cell.is_number) {
    is_number_.resize(size_);
    is_number_.back() = true;
  }
}

bool Column::append_value(std::string_view text) {
  const ShortDecimal decimal = read_short_decimal(text);
  if (std::isnan(decimal.value)) {
    if (!missing_word_ && means_missing(text)) missing_word_ = text;
    if (missing_word_ != text) return false;
  }
  values_.push_back(decimal.value);
  places_.push_back(decimal.places);
  return true;
}

void Column::append_text(std::string_view text) {
  if (!values_.empty()) {
    for (size_t position = 0; position * kBlockRows < size_; ++position) spell_block(position);
    values_ = Doubles();
    places_ = std::vector<uint8_t>();
  }
  if (size_ % kBlockRows == 0) {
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
  blocks_.back().add(text);
}

void Column::Block::add(std::string_view text) {
  // Inserting a range would copy it byte by byte.
  const size_t begin = bytes.size();
  bytes.resize(begin + text.size());
  text.copy(bytes.data() + begin, text.size());
  ends.push_back(static_cast<uint32_t>(bytes.size()));
}

void Column::spell_block(size_t position) const {
  if (blocks_.size() <= position) blocks_.resize(position + 1);
  Block& block = blocks_[position];
  const size_t end = std::min(size_, (position + 1) * kBlockRows);
  for (size_t row = (position * kBlockRows) + block.ends.size(); row < end; ++row) {
    if (std::isnan(values_[row])) {
      block.add(missing_word_.value_or(""));
    } else {
      block.add(places_.empty() ? number_text(values_[row]) : decimal_text({values_[row], places_[row]}));
    }
  }
  block.bytes.shrink_to_fit();
}

}  // namespace wardcheck
