#include "metrics/describe.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/lanes.h"

namespace wardcheck {
namespace {

// Logged scores are mostly rounded, so that millions of rows have a few thousand values, and only those need sorting.
// None if the rows are few, or the values many.
std::optional<Distinct> if_few_distinct(std::span<const double> values) {
  constexpr size_t kManyRows = 100'000;
  constexpr size_t kMostValues = 1 << 14;
  constexpr uint16_t kFree = UINT16_MAX;
  if (values.size() <= kManyRows) return std::nullopt;
  std::vector<uint16_t> slots(4 * kMostValues, kFree);
  Doubles met;
  Rows of_row;
  of_row.reserve(values.size());
  for (const double given : values) {
    const double value = given + 0.0;
    auto slot = static_cast<uint16_t>((std::bit_cast<uint64_t>(value) * 0x9E3779B97F4A7C15) >> 48);
    while (slots[slot] != kFree && met[slots[slot]] != value) ++slot;
    if (slots[slot] == kFree) {
      if (met.size() == kMostValues || std::isnan(value)) return std::nullopt;
      slots[slot] = static_cast<uint16_t>(met.size());
      met.push_back(value);
    }
    of_row.push_back(slots[slot]);
  }
  const Rows order = ascending_order(met);
  Rows rank(order.size());
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  for (uint32_t& own : of_row) own = rank[own];
  return Distinct{gather(met, order), std::move(of_row)};
}

Rows counted_into_order(const Distinct& distinct) {
  Rows next(distinct.values.size());
  for (const uint32_t own : distinct.of_row) ++next[own];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  Rows order(distinct.of_row.size());
  for (uint32_t row = 0; row < order.size(); ++row) order[next[distinct.of_row[row]]++] = row;
  return order;
}

}  // namespace

double Moments::sd() const { return std::sqrt(variance); }

double Moments::sample_sd() const {
  return n < 2 ? kMissing : std::sqrt(variance * static_cast<double>(n) / static_cast<double>(n - 1));
}

Moments moments(std::span<const double> values) {
  Moments result;
  double sum = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    if (result.n++ == 0) result.min = result.max = value;
    result.min = std::min(result.min, value);
    result.max = std::max(result.max, value);
    sum += value;
  }
  if (result.n == 0) return result;
  result.mean = result.constant() ? result.min : sum / static_cast<double>(result.n);
  double squares = 0;
  for (const double value : values) squares += std::isnan(value) ? 0 : (value - result.mean) * (value - result.mean);
  result.variance = squares / static_cast<double>(result.n);
  return result;
}

// A radix sort on the values rounded to float32, which keeps their order; only runs that rounding tied are compared.
Rows ascending_order(std::span<const double> values) {
  if (const auto few = if_few_distinct(values)) return counted_into_order(*few);
  constexpr int kBits = 11;
  constexpr double kLargest = std::numeric_limits<float>::max();
  std::vector<uint64_t> keyed(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const auto bits = std::bit_cast<uint32_t>(static_cast<float>(std::clamp(values[i], -kLargest, kLargest)) + 0.0F);
    keyed[i] = (uint64_t{bits >> 31 != 0 ? ~bits : bits | 0x80000000U} << 32) | i;
  }
  std::vector<uint64_t> spare(keyed.size());
  for (int shift = 32; shift < 64; shift += kBits) {
    std::array<uint32_t, 1 << kBits> starts{};
    for (const uint64_t item : keyed) ++starts[(item >> shift) % starts.size()];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const uint64_t item : keyed) spare[starts[(item >> shift) % starts.size()]++] = item;
    keyed.swap(spare);
  }
  Rows order(keyed.begin(), keyed.end());
  const auto by_value = [&](uint32_t a, uint32_t b) { return values[a] < values[b]; };
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && keyed[end] >> 32 == keyed[begin] >> 32) ++end;
    const auto run = std::span(order).subspan(begin, end - begin);
    if (!std::ranges::is_sorted(run, by_value)) std::ranges::stable_sort(run, by_value);
  }
  return order;
}

Distinct distinct_of(std::span<const double> values) {
  if (auto few = if_few_distinct(values)) return std::move(*few);
  Distinct distinct{.of_row = Rows(values.size())};
  for (const uint32_t row : ascending_order(values)) {
    if (distinct.values.empty() || values[row] != distinct.values.back()) distinct.values.push_back(values[row]);
    distinct.of_row[row] = distinct.values.size() - 1;
  }
  return distinct;
}

Doubles sorted_observed(std::span<const double> values) {
  Doubles observed(values.begin(), values.end());
  std::erase_if(observed, [](double value) { return std::isnan(value); });
  return gather(observed, ascending_order(observed));
}

double quantile(std::span<const double> sorted, double q) {
  if (sorted.empty()) return kMissing;
  const double position = q * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + ((position - static_cast<double>(below)) * (sorted[above] - sorted[below]));
}

size_t Histogram::bin_of(double value) const {
  const auto bins = static_cast<double>(counts.size());
  return whole(std::fmin(std::fmax((value - low) / (high - low) * bins, 0.0), bins - 1));
}

Histogram histogram(std::span<const double> values, double low, double high, size_t bins) {
  Histogram result{low, high > low ? high : low + 1, Doubles(bins)};
  for (const double value : values) {
    if (!std::isnan(value)) ++result.counts[result.bin_of(value)];
  }
  return result;
}

Rows group_ends(std::span<const double> sorted, size_t groups) {
  const size_t size = std::max<size_t>(20, sorted.size() / groups);
  Rows ends;
  for (size_t end = 0; end < sorted.size(); ends.push_back(end)) {
    end = std::ranges::upper_bound(sorted, sorted[std::min(end + size, sorted.size()) - 1]) - sorted.begin();
    if (sorted.size() - end < size / 2) end = sorted.size();
  }
  return ends;
}

Spread spread_at(double x, std::span<const double> y) {
  const Doubles sorted = sorted_observed(y);
  return {x, quantile(sorted, 0.1), quantile(sorted, 0.5), quantile(sorted, 0.9), moments(y).mean, sorted.size()};
}

std::vector<Spread> spread_along(std::span<const double> x, std::span<const double> y, size_t groups) {
  constexpr size_t kSmallest = 10;
  const Rows order = ascending_order(x);
  const size_t size = std::max(kSmallest, order.size() / groups);
  std::vector<Spread> spreads;
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    end = std::min(order.size(), begin + size);
    while (end < order.size() && x[order[end]] == x[order[end - 1]]) ++end;
    if (order.size() - end < std::max(kSmallest, size / 2)) end = order.size();
    const auto rows = std::span(order).subspan(begin, end - begin);
    spreads.push_back(spread_at(moments(gather(x, rows)).mean, gather(y, rows)));
  }
  return spreads;
}

KsGap ks_gap(std::span<const double> sorted_a, std::span<const double> sorted_b) {
  if (sorted_a.empty() || sorted_b.empty()) return {};
  KsGap largest{.distance = 0};
  for (size_t a = 0, b = 0; a < sorted_a.size() && b < sorted_b.size();) {
    const double value = std::min(sorted_a[a], sorted_b[b]);
    while (a < sorted_a.size() && sorted_a[a] == value) ++a;
    while (b < sorted_b.size() && sorted_b[b] == value) ++b;
    const double distance = std::abs(share(a, sorted_a.size()) - share(b, sorted_b.size()));
    if (distance > largest.distance) largest = {distance, value};
  }
  return largest;
}

bool all_within(std::span<const double> values, double low, double high) {
  // Going on to the end has no branch, so it is far quicker than stopping at the first that is outside.
  auto inside = Doubles2{} == 0;
  size_t row = 0;
  for (; row + 8 <= values.size(); row += 8) {
    for (size_t pair = 0; pair < 8; pair += 2) {
      const auto both = load<Doubles2>(&values[row + pair]);
      inside &= (both >= low) & (both <= high);
    }
  }
  const auto is_inside = [=](double value) { return value >= low && value <= high; };
  return inside[0] != 0 && inside[1] != 0 && std::ranges::all_of(values.subspan(row), is_inside);
}

}  // namespace wardcheck
