// A Tally's sums when some outcomes are unknown. Each patient whose outcome is known stands in for those who left, by
// weights that are made afresh for every set of rows (Gerds and Schumacher, Biom J 2006;48:1029; Blanche and
// colleagues, Stat Med 2013;32:5381).
#pragma once

#include "metrics/censored/risk_sets.h"
#include "metrics/tally.h"

namespace wardcheck {

class CensoredSums final : public Sums {
 public:
  CensoredSums(const Scored& scored, unsigned wanted);
  CensoredSums(const CensoredSums&) = delete;
  CensoredSums& operator=(const CensoredSums&) = delete;

  [[nodiscard]] Tally under(std::span<const uint8_t> counts) const override { return sums_under(counts); }
  [[nodiscard]] Tally under(std::span<const double> weights) const override { return sums_under(weights); }
  [[nodiscard]] const Ranks* ranks() const override { return nullptr; }

 private:
  template <typename Weight>
  [[nodiscard]] Tally sums_under(std::span<const Weight> by_row) const {
    Doubles weights(by_row.size());
    std::ranges::transform(sets_.rows(), weights.begin(), [&](uint32_t row) { return by_row[row]; });
    return sums_in_order(weights);
  }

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
