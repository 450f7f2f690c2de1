#include "metrics/weighted_sum.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/lanes.h"

namespace wardcheck {

double weighted_sum(std::span<const uint8_t> weights, std::span<const double> values) {
  // A table gives two small counts as doubles at once, which is quicker than converting them. A count of 16 or more is
  // rare, and takes the plain loop.
  static const auto kPairs = [] {
    std::array<Doubles2, 256> pairs{};
    for (unsigned i = 0; i < pairs.size(); ++i)
      pairs[i] = Doubles2{static_cast<double>(i & 15), static_cast<double>(i >> 4)};
    return pairs;
  }();
  std::array<Doubles2, 4> sums{};
  double rest = 0;
  size_t row = 0;
  for (; row + 8 <= values.size(); row += 8) {
    const auto eight = load<uint64_t>(&weights[row]);
    if ((eight & 0xF0F0F0F0F0F0F0F0) != 0) {
      for (size_t i = row; i < row + 8; ++i) rest += weights[i] * values[i];
      continue;
    }
    const uint64_t packed = eight | (eight >> 4);
    for (size_t i = 0; i < 4; ++i)
      sums[i] += kPairs[(packed >> (16 * i)) & 255] * load<Doubles2>(&values[row + (2 * i)]);
  }
  for (; row < values.size(); ++row) rest += weights[row] * values[row];
  const Doubles2 both = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  return both[0] + both[1] + rest;
}

double weighted_sum(std::span<const double> weights, std::span<const double> values) {
  double sum = 0;
  for (size_t row = 0; row < values.size(); ++row) sum += weights[row] * values[row];
  return sum;
}

std::vector<double> weighted_sums(const CountLanes& lanes, std::span<const double> values) {
  // So few values stay in the processor's cache until every lane has had them.
  constexpr size_t kRowsAtOnce = 2048;
  std::vector<double> sums(lanes.each.size());
  for (size_t first = 0; first < values.size(); first += kRowsAtOnce) {
    const auto some = values.subspan(first, std::min(kRowsAtOnce, values.size() - first));
    for (size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += weighted_sum(lanes.each[lane].subspan(first), some);
  }
  return sums;
}

double total_weight(std::span<const uint8_t> weights) {
  Integers8 sums{};
  size_t row = 0;
  for (; row + sizeof(Bytes8) <= weights.size(); row += sizeof(Bytes8))
    sums += widened<Integers8>(load<Bytes8>(&weights[row]));
  return std::ranges::fold_left(weights.subspan(row), __builtin_reduce_add(sums), std::plus{});
}

double total_weight(std::span<const double> weights) { return std::ranges::fold_left(weights, 0.0, std::plus{}); }

}  // namespace wardcheck
