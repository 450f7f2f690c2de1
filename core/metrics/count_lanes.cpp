#include "metrics/count_lanes.h"

#include <array>

#include "base/types.h"

namespace wardcheck {
namespace {

using Square = std::array<Bytes16, CountLanes::kMost>;

// Interleaves the first half with the second. Done three times, it turns eight lists into rows of eight.
Square riffled(const Square& from) {
  Square to;
#pragma clang loop unroll(full)
  for (size_t i = 0; i < 4; ++i) {
    to[2 * i] = __builtin_shufflevector(from[i], from[i + 4], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    to[(2 * i) + 1] =
        __builtin_shufflevector(from[i], from[i + 4], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  }
  return to;
}

}  // namespace

CountLanes CountLanes::of(std::vector<std::span<const uint8_t>> each, std::vector<Bytes8>& room) {
  std::array<const uint8_t*, kMost> lanes{};
  for (size_t lane = 0; lane < kMost; ++lane) lanes[lane] = each[lane % each.size()].data();
  room.resize(each.front().size());
  const std::span<Bytes8> by_row = room;
  size_t row = 0;
  for (; row + sizeof(Bytes16) <= by_row.size(); row += sizeof(Bytes16)) {
    Square square;
#pragma clang loop unroll(full)
    for (size_t lane = 0; lane < kMost; ++lane) square[lane] = load<Bytes16>(lanes[lane] + row);
    square = riffled(riffled(riffled(square)));
#pragma clang loop unroll(full)
    for (size_t i = 0; i < kMost; ++i) std::memcpy(&by_row[row + (2 * i)], &square[i], sizeof(Bytes16));
  }
  for (; row < by_row.size(); ++row) {
    for (size_t lane = 0; lane < kMost; ++lane) by_row[row][lane] = lanes[lane][row];
  }
  return {std::move(each), by_row};
}

CountLanes CountLanes::stretch(size_t begin, size_t size) const {
  return {collect(each, [&](auto counts) { return counts.subspan(begin, size); }), by_row.subspan(begin, size)};
}

}  // namespace wardcheck
