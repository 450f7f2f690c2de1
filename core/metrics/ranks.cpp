#include "metrics/ranks.h"

#include "metrics/describe.h"
#include "metrics/scored.h"

namespace wardcheck {

Ranks::Ranks(std::span<const double> truth, std::span<const double> scores, size_t labels) {
  Rows order = ascending_order(scores);
  const Doubles sorted = gather(scores, order);
  const auto is_event = gather(events_in(truth), order);
  for (size_t i = 0; labels > 1 && i < order.size(); ++i) order[i] %= order.size() / labels;
  non_events_.reserve(order.size());
  const auto stop_at = [&](uint32_t place) {
    if (stops_.empty() || stops_.back() != place) stops_.push_back(place);
    return static_cast<uint32_t>(stops_.size() - 1);
  };
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    const auto below = static_cast<uint32_t>(non_events_.size());
    const auto first = static_cast<uint32_t>(events_.size());
    for (; end < order.size() && sorted[end] == sorted[begin]; ++end) {
      if (is_event[end] == 1) {
        events_.push_back({order[end], stop_at(below), 0});
      } else {
        non_events_.push_back(order[end]);
      }
    }
    for (Event& event : std::span(events_).subspan(first)) event.stop_above = stop_at(non_events_.size());
    first_tied_event_.resize(events_.size(), first);
  }
  follows_stop_.resize(non_events_.size() + 1);
  for (const uint32_t place : stops_) follows_stop_[place] = 1;
}

template <typename Real>
struct Ranks::Totals {
  Real events{};
  Real non_events{};
  Real half_wins{};
  Real precisions{};

  [[nodiscard]] RankMetrics metrics(bool with_precision) const {
    return {ratio(half_wins, 2 * events * non_events), with_precision ? ratio(precisions, events) : kMissing};
  }
};

// `Total` adds up weights, and `Real` their products. For whole counts both are exact.
template <typename Total, typename Real, typename Weight>
Ranks::Totals<Real> Ranks::add_up(std::span<const Weight> weights, bool with_precision) const {
  thread_local std::vector<Total> buffer;
  if (buffer.size() <= stops_.size()) buffer.resize(stops_.size() + 1);
  const Weight* const weight = weights.data();
  Total* const weight_below = buffer.data();

  // The total is written for every row and kept only at a stop, since a branch would be mispredicted.
  Total non_events{};
  Total* next = weight_below;
  const uint8_t* follows_stop = follows_stop_.data();
#pragma clang loop unroll_count(4)
  for (const uint32_t row : non_events_) {
    *next = non_events;
    next += *follows_stop++;
    non_events += widened<Total>(weight[row]);
  }
  *next = non_events;

  Total events{};
  Real half_wins{};
  for (const Event& event : events_) {
    const auto own = widened<Total>(weight[event.row]);
    events += own;
    half_wins += widened<Real>(own) * widened<Real>(weight_below[event.stop_below] + weight_below[event.stop_above]);
  }

  Real precisions{};
  Total passed{};
  Total below_tie{};
  for (size_t i = 0; with_precision && i < events_.size(); ++i) {
    below_tie = first_tied_event_[i] == i ? passed : below_tie;
    const auto own = widened<Total>(weight[events_[i].row]);
    passed += own;
    const Total found = events - below_tie;
    const Total flagged = found + (non_events - weight_below[events_[i].stop_below]);
    precisions += widened<Real>(own) * widened<Real>(found) / widened<Real>(flagged > 0 ? flagged : Total{} + 1);
  }
  return {widened<Real>(events), widened<Real>(non_events), half_wins, precisions};
}

RankMetrics Ranks::measure(std::span<const uint8_t> counts, bool with_precision) const {
  return add_up<uint32_t, double>(counts, with_precision).metrics(with_precision);
}

RankMetrics Ranks::measure(std::span<const double> weights, bool with_precision) const {
  return add_up<double, double>(weights, with_precision).metrics(with_precision);
}

std::vector<RankMetrics> Ranks::measure(const CountLanes& lanes, bool with_precision) const {
  const auto all = add_up<Integers8, Doubles8>(lanes.by_row, with_precision);
  return collect(all_rows(lanes.each.size()), [&](uint32_t i) {
    return Totals<double>{all.events[i], all.non_events[i], all.half_wins[i], all.precisions[i]}.metrics(
        with_precision);
  });
}

Doubles Ranks::placements() const {
  Doubles values(events_.size() + non_events_.size());
  // Each event marks the start and the end of the non-events that it ties with. It wins half a pair against every
  // non-event before a mark, so it wins a whole pair against those below it and half against a tie.
  Doubles marks(non_events_.size() + 1);
  for (const Event& event : events_) {
    values[event.row] = share(size_t{stops_[event.stop_below]} + stops_[event.stop_above], 2 * non_events_.size());
    ++marks[stops_[event.stop_below]];
    ++marks[stops_[event.stop_above]];
  }
  double above = 0;
  for (size_t i = non_events_.size(); i > 0; --i) {
    above += marks[i];
    values[non_events_[i - 1]] = ratio(above, 2.0 * static_cast<double>(events_.size()));
  }
  return values;
}

}  // namespace wardcheck
