// AUROC and average precision under any row weights, in one linear pass after a single sort.
//
// AUROC is the weighted share of (event, non-event) pairs in which the event scores higher, ties counting half.
// Average precision is the weighted mean, over events, of the precision among all rows scoring at least as high.
// See Hanley and McNeil (Radiology 1982;143:29) for the first, and scikit-learn's average_precision_score for the
// second.
#pragma once

#include <span>

#include "base/types.h"
#include "metrics/count_lanes.h"

namespace wardcheck {

struct RankMetrics {
  double auroc = kMissing;
  double average_precision = kMissing;
};

class Ranks {
 public:
  // A micro-average lists its rows once for each of its `labels`, and a row has the same weight each time.
  Ranks(std::span<const double> truth, std::span<const double> scores, size_t labels = 1);

  [[nodiscard]] RankMetrics measure(std::span<const uint8_t> counts, bool with_precision) const;
  [[nodiscard]] RankMetrics measure(std::span<const double> weights, bool with_precision) const;
  [[nodiscard]] std::vector<RankMetrics> measure(const CountLanes& lanes, bool with_precision) const;

  // DeLong's placement values: for each row, the share of the other class that it is ranked correctly against.
  [[nodiscard]] Doubles placements() const;

 private:
  // A stop is a place among the non-events where those that tie with some event start or end.
  struct Event {
    uint32_t row;
    uint32_t stop_below;
    uint32_t stop_above;
  };

  template <typename Real>
  struct Totals;

  template <typename Total, typename Real, typename Weight>
  Totals<Real> add_up(std::span<const Weight> weights, bool with_precision) const;

  Rows non_events_;
  std::vector<uint8_t> follows_stop_;  // for each non-event
  Rows stops_;                         // how many non-events come before each
  std::vector<Event> events_;
  Rows first_tied_event_;
};

}  // namespace wardcheck
