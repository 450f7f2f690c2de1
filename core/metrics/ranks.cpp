#include "metrics/ranks.h"

#include <type_traits>

#include "metrics/describe.h"
#include "metrics/scored.h"

namespace wardcheck {

Ranks::Ranks(std::span<const double> truth, std::span<const double> scores) {
  const Rows order = ascending_order(scores);
  const Doubles sorted = gather(scores, order);
  const auto is_event = gather(events_in(truth), order);
  non_events_.reserve(order.size());
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    const auto below = static_cast<uint32_t>(non_events_.size());
    const auto first = static_cast<uint32_t>(events_.size());
    for (; end < order.size() && sorted[end] == sorted[begin]; ++end) {
      if (is_event[end] == 1) {
        events_.push_back({order[end], below, 0});
      } else {
        non_events_.push_back(order[end]);
      }
    }
    for (Event& event : std::span(events_).subspan(first)) event.non_events_up_to = non_events_.size();
    first_tied_event_.resize(events_.size(), first);
  }
}

template <typename Weight>
RankMetrics Ranks::measure(std::span<const Weight> weights, bool with_precision) const {
  // Whole counts are summed as integers, which is exact. Rows fit in 32 bits, but pairs of rows need 64.
  using Total = std::conditional_t<std::is_integral_v<Weight>, uint32_t, double>;
  using Pairs = std::conditional_t<std::is_integral_v<Weight>, uint64_t, double>;
  thread_local std::vector<Weight> repeated;
  thread_local std::vector<Total> buffer;
  if (const size_t rows = non_events_.size() + events_.size(); rows > weights.size()) {
    repeated.clear();
    while (repeated.size() < rows) append(repeated, weights);
    weights = repeated;
  }
  if (buffer.size() <= non_events_.size()) buffer.resize(non_events_.size() + 1);
  const Weight* const weight = weights.data();
  Total* const weight_below = buffer.data();

  Total non_events = 0;
  Total* next = weight_below;
#pragma clang loop unroll_count(8)
  for (const uint32_t row : non_events_) {
    *next++ = non_events;
    non_events += weight[row];
  }
  *next = non_events;

  Total events = 0;
  Pairs half_wins = 0;
#pragma clang loop unroll_count(4)
  for (const Event& event : events_) {
    events += weight[event.row];
    half_wins +=
        Pairs{weight[event.row]} * (weight_below[event.non_events_below] + weight_below[event.non_events_up_to]);
  }
  RankMetrics metrics{ratio(static_cast<double>(half_wins), 2.0 * events * non_events)};
  if (!with_precision) return metrics;

  double precision_sum = 0;
  Total passed = 0;
  Total below_tie = 0;
  for (size_t i = 0; i < events_.size(); ++i) {
    below_tie = first_tied_event_[i] == i ? passed : below_tie;
    const Weight own = weight[events_[i].row];
    passed += own;
    const double found = events - below_tie;
    const double flagged = found + (non_events - weight_below[events_[i].non_events_below]);
    precision_sum += own * found / (flagged > 0 ? flagged : 1);
  }
  metrics.average_precision = ratio(precision_sum, events);
  return metrics;
}

template RankMetrics Ranks::measure(std::span<const uint8_t>, bool) const;
template RankMetrics Ranks::measure(std::span<const double>, bool) const;

Doubles Ranks::placements() const {
  Doubles values(events_.size() + non_events_.size());
  // Each event marks the start and the end of the non-events that it ties with. It wins half a pair against every
  // non-event before a mark, so it wins a whole pair against those below it and half against a tie.
  Doubles marks(non_events_.size() + 1);
  for (const Event& event : events_) {
    values[event.row] = share(size_t{event.non_events_below} + event.non_events_up_to, 2 * non_events_.size());
    ++marks[event.non_events_below];
    ++marks[event.non_events_up_to];
  }
  double above = 0;
  for (size_t i = non_events_.size(); i > 0; --i) {
    above += marks[i];
    values[non_events_[i - 1]] = ratio(above, 2.0 * static_cast<double>(events_.size()));
  }
  return values;
}

}  // namespace wardcheck
