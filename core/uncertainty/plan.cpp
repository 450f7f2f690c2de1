#include "uncertainty/plan.h"

#include <algorithm>
#include <cstring>

#include "uncertainty/random.h"

namespace wardcheck {
namespace {

// Encoding and decoding both walk this one list of members, so they cannot disagree.
template <typename Archive, typename Value>
void walk(Archive& archive, Value& value) {
  using Plain = std::remove_const_t<Value>;
  const auto each = [&](auto&... members) { (walk(archive, members), ...); };
  if constexpr (std::is_trivially_copyable_v<Plain>) {
    archive.copy(&value, sizeof value);
  } else if constexpr (std::is_same_v<Plain, Plan>) {
    each(value.seed, value.purpose, value.size, value.strata_ends, value.cluster_of, value.swaps, value.series);
  } else if constexpr (std::is_same_v<Plain, Series>) {
    each(value.begin, value.size, value.scored, value.metrics, value.mixes, value.averaged);
  } else if constexpr (std::is_same_v<Plain, Scored>) {
    each(value.truth, value.scores, value.flagged, value.thresholds, value.probabilities, value.follow_up.horizon,
         value.follow_up.times, value.follow_up.endings);
  } else if constexpr (std::is_same_v<Value, const SharedColumns>) {
    walk(archive, static_cast<const Columns&>(value));
  } else if constexpr (std::is_same_v<Value, SharedColumns>) {
    Columns columns;
    walk(archive, columns);
    value = std::move(columns);
  } else {
    size_t size = value.size();
    archive.copy(&size, sizeof size);
    if constexpr (!std::is_const_v<Value>) value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename Plain::value_type>) {
      if (size > 0) archive.copy(value.data(), size * sizeof value[0]);
    } else {
      for (auto& item : value) walk(archive, item);
    }
  }
}

struct Sizer {
  size_t bytes = 0;
  void copy(const void* /*from*/, size_t size) { bytes += size; }
};

struct Writer {
  uint8_t* next;
  void copy(const void* from, size_t size) { std::memcpy(std::exchange(next, next + size), from, size); }
};

struct Reader {
  const uint8_t* next;
  void copy(void* to, size_t size) { std::memcpy(to, std::exchange(next, next + size), size); }
};

// Draws as many times as there are slots, with replacement. A count of 256 is less likely than 1 in 10^500, so a byte
// is enough.
void draw_into(std::span<uint8_t> slots, Random& stream) {
  Random random = stream;
  uint8_t* const counts = slots.data();
  const size_t size = slots.size();
#pragma clang loop unroll_count(4)
  for (size_t pair = 0; pair < size / 2; ++pair) {
    const uint64_t bits = random.next_bits();
    ++counts[Random::scale(static_cast<uint32_t>(bits), size)];
    ++counts[Random::scale(static_cast<uint32_t>(bits >> 32), size)];
  }
  if (size % 2 == 1) ++counts[random.next_below(size)];
  stream = random;
}

void add_values(const Series& series, const Tally& tally, Doubles& outputs) {
  for (const uint32_t metric : series.metrics) outputs.push_back(all_metrics()[metric].value(tally));
}

void add_means(const Series& series, const CountLanes& lanes, Columns& outputs) {
  const Doubles totals = collect(lanes.each, [](auto counts) { return total_weight(counts); });
  for (const Doubles& values : series.averaged) {
    const Doubles sums = weighted_sums(lanes, values);
    for (size_t lane = 0; lane < sums.size(); ++lane) outputs[lane].push_back(ratio(sums[lane], totals[lane]));
  }
}

}  // namespace

size_t Plan::outputs(const Series& one) const {
  return one.averaged.size() + (one.metrics.size() * std::max<size_t>(1, one.mixes.size()) * (swaps ? 2 : 1));
}

std::vector<uint8_t> encode(const Plan& plan) {
  Sizer sizer;
  walk(sizer, plan);
  std::vector<uint8_t> bytes(sizer.bytes);
  Writer writer{bytes.data()};
  walk(writer, plan);
  return bytes;
}

Plan decode_plan(std::span<const uint8_t> bytes) {
  Plan plan;
  Reader reader{bytes.data()};
  walk(reader, plan);
  return plan;
}

Replicator::Replicator(Plan plan) : plan_(std::move(plan)) {
  if (!plan_.cluster_of.empty()) cluster_counts_.resize(std::ranges::max(plan_.cluster_of) + 1);
  for (const Series& series : plan_.series) {
    unsigned wanted = 0;
    for (const uint32_t metric : series.metrics) wanted |= all_metrics()[metric].needs;
    if (!series.metrics.empty()) talliers_.emplace_back(series.scored, wanted, true);
    auto& fits = mixed_fits_.emplace_back(series.mixes.size());
    if (plan_.swaps || (wanted & (needs::kIntercept | needs::kSlope)) == 0) continue;
    for (size_t i = 0; i < fits.size(); ++i) {
      Doubles weights(2 * size_t{series.size}, 2 * series.mixes[i]);
      std::fill_n(weights.begin(), series.size, 2 * (1 - series.mixes[i]));
      fits[i] = talliers_.back().fits_under(weights);
    }
  }
}

void Replicator::draw_counts(size_t replicate, Flags& counts) {
  counts.assign(plan_.size, plan_.swaps ? 1 : 0);
  if (plan_.swaps) return;
  Random random(plan_.seed, plan_.purpose, replicate);
  if (!plan_.cluster_of.empty()) {
    std::ranges::fill(cluster_counts_, 0);
    draw_into(cluster_counts_, random);
    std::ranges::transform(plan_.cluster_of, counts.begin(),
                           [&](uint32_t cluster) { return cluster_counts_[cluster]; });
    return;
  }
  size_t begin = 0;
  for (const uint32_t end : plan_.strata_ends) {
    draw_into(std::span(counts).subspan(begin, end - begin), random);
    begin = end;
  }
}

// A row gets its second version in every mix whose share is above its ticket.
std::vector<uint16_t> Replicator::draw_tickets(size_t replicate) const {
  const Random random(plan_.seed, plan_.purpose + " mask", replicate);
  const bool by_cluster = plan_.swaps && !plan_.cluster_of.empty();
  std::vector<uint16_t> tickets(plan_.size);
  for (size_t row = 0; row < plan_.size; ++row)
    tickets[row] = random.bits_at(by_cluster ? plan_.cluster_of[row] : row) >> 49;
  return tickets;
}

void Replicator::run_mixes(const Series& series, const Tallier& tallier, std::span<const uint8_t> counts,
                           std::span<const uint16_t> tickets, Doubles& outputs) {
  mixed_counts_.resize(2 * size_t{series.size});
  const auto first = std::span(mixed_counts_).first(series.size);
  const auto second = std::span(mixed_counts_).last(series.size);
  auto fits = mixed_fits_[&series - plan_.series.data()].cbegin();
  const auto add_mixed = [&](const std::pair<Coefficient, Coefficient>& from) {
    // Swapping two models' scores moves a fit too far for one Newton step, so it is fitted again.
    const bool refit = plan_.swaps && !(tallier.intercept().pulls.empty() && tallier.slope().pulls.empty());
    add_values(series,
               refit ? tallier.weighted(Doubles(mixed_counts_.begin(), mixed_counts_.end()))
                     : tallier.resampled(mixed_counts_, from.first, from.second),
               outputs);
  };
  for (const double mix : series.mixes) {
    const auto limit = static_cast<uint16_t>(mix * 32768);
    for (size_t row = 0; row < counts.size(); ++row) second[row] = counts[row] & (tickets[row] < limit ? 255 : 0);
    for (size_t row = 0; row < counts.size(); ++row) first[row] = counts[row] - second[row];
    const auto& from = *fits++;
    add_mixed(from);
    if (!plan_.swaps) continue;
    std::ranges::swap_ranges(first, second);
    add_mixed(from);
  }
}

Columns Replicator::run_together(size_t first, size_t count) {
  counts_.resize(count);
  for (size_t lane = 0; lane < count; ++lane) draw_counts(first + lane, counts_[lane]);
  const auto all = CountLanes::of({counts_.begin(), counts_.end()}, counts_by_row_);
  std::vector<std::vector<uint16_t>> tickets;
  Columns outputs(count);
  auto next_tallier = talliers_.begin();
  for (const Series& series : plan_.series) {
    const CountLanes lanes = all.stretch(series.begin, series.size);
    if (series.metrics.empty()) {
      add_means(series, lanes, outputs);
      continue;
    }
    const Tallier& tallier = *next_tallier++;
    if (series.mixes.empty()) {
      const std::vector<Tally> tallies = tallier.resampled(lanes);
      for (size_t lane = 0; lane < count; ++lane) add_values(series, tallies[lane], outputs[lane]);
      continue;
    }
    while (tickets.size() < count) tickets.push_back(draw_tickets(first + tickets.size()));
    for (size_t lane = 0; lane < count; ++lane)
      run_mixes(series, tallier, lanes.each[lane], std::span(tickets[lane]).subspan(series.begin), outputs[lane]);
  }
  return outputs;
}

Doubles Replicator::run(size_t first, size_t last) {
  Doubles outputs;
  for (; first < last; first += CountLanes::kMost)
    append(outputs, flattened(run_together(first, std::min(CountLanes::kMost, last - first))));
  return outputs;
}

}  // namespace wardcheck
