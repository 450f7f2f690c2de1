// AUROC and average precision under any row weights, in one linear pass after a single sort.
//
// AUROC is the weighted share of (event, non-event) pairs in which the event scores higher, ties counting half.
// Average precision is the weighted mean, over events, of the precision among all rows scoring at least as high.
// See Hanley and McNeil (Radiology 1982;143:29) for the first, and scikit-learn's average_precision_score for the
// second.
#pragma once

#include <span>

#include "base/types.h"

namespace wardcheck {

struct RankMetrics {
  double auroc = kMissing;
  double average_precision = kMissing;
};

class Ranks {
 public:
  Ranks(std::span<const double> truth, std::span<const double> scores);

  // `Weight` is uint8_t or double. Rows past the end of `weights` start over at its beginning, as micro-averages need.
  template <typename Weight>
  [[nodiscard]] RankMetrics measure(std::span<const Weight> weights, bool with_precision) const;

  // DeLong's placement values: for each row, the share of the other class that it is ranked correctly against.
  [[nodiscard]] Doubles placements() const;

 private:
  struct Event {
    uint32_t row;
    uint32_t non_events_below;
    uint32_t non_events_up_to;
  };

  Rows non_events_;
  std::vector<Event> events_;
  Rows first_tied_event_;
};

}  // namespace wardcheck
