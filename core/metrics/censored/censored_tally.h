// A Tally's sums when some outcomes are unknown. Each patient whose outcome is known stands in for those who left, by
// weights that are made afresh for every set of rows (Gerds and Schumacher, Biom J 2006;48:1029; Blanche and
// colleagues, Stat Med 2013;32:5381).
#pragma once

#include "metrics/tally.h"

namespace wardcheck {

class CensoredTallier {
 public:
  CensoredTallier(const Scored& scored, unsigned wanted);
  CensoredTallier(const CensoredTallier&) = delete;
  CensoredTallier& operator=(const CensoredTallier&) = delete;

  template <typename Weight>
  [[nodiscard]] Tally sums(std::span<const Weight> by_row) const {
    Doubles weights(by_row.size());
    std::ranges::transform(sets_.rows(), weights.begin(), [&](uint32_t row) { return by_row[row]; });
    return sums_in_order(weights);
  }

 private:
  [[nodiscard]] Tally sums_in_order(const Doubles& weights) const;

  RiskSets sets_;
  // All the rest is in order of time, and is empty unless it is wanted.
  Scored scored_;
  std::optional<Ranks> ranks_;
  std::optional<Concordance> concordance_;
  Doubles squared_errors_;
  Doubles losses_;
  Doubles due_;
};

}  // namespace wardcheck
