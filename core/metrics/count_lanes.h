// The row counts of a few resamples at once. A measure that visits the rows out of order spends its time fetching their
// counts, so those of each row also stand side by side, where one fetch gets them all.
#pragma once

#include <span>
#include <vector>

#include "base/lanes.h"

namespace wardcheck {

struct CountLanes {
  static constexpr size_t kMost = sizeof(Bytes8);

  std::vector<std::span<const uint8_t>> each;
  std::span<const Bytes8> by_row;

  // `by_row` is written to `room`, which must outlive the result.
  static CountLanes of(std::vector<std::span<const uint8_t>> each, std::vector<Bytes8>& room);

  [[nodiscard]] CountLanes stretch(size_t begin, size_t size) const;
};

}  // namespace wardcheck
