// A Tally's sums when every outcome is known.
#pragma once

#include "metrics/tally.h"

namespace wardcheck {

class CountedSums final : public Sums {
 public:
  CountedSums(const Scored& scored, unsigned wanted);
  CountedSums(const CountedSums&) = delete;
  CountedSums& operator=(const CountedSums&) = delete;

  [[nodiscard]] Tally under(std::span<const uint8_t> counts) const override;
  [[nodiscard]] Tally under(std::span<const double> weights) const override;
  [[nodiscard]] std::vector<Tally> under_each(const CountLanes& lanes) const override;
  [[nodiscard]] const Ranks* ranks() const override { return ranks_.empty() ? nullptr : &ranks_.front(); }

 private:
  template <typename Weight>
  Tally tally_under(std::span<const Weight> weights) const;
  // The parts that gain nothing from having several resamples at once.
  template <typename Weight>
  Tally counts_and_spread(std::span<const Weight> weights) const;
  template <typename Weight>
  void add_spread(std::span<const Weight> weights, Tally& tally) const;
  [[nodiscard]] bool wants(unsigned part) const { return (wanted_ & part) == part; }

  const Scored* scored_;
  unsigned wanted_;
  std::vector<Flags> events_;
  std::vector<Ranks> ranks_;
  std::optional<Ranks> micro_ranks_;
  Doubles losses_;
  Doubles squared_errors_;
  std::vector<std::pair<double Tally::*, std::span<const double>>> summed_;
  // Taken about the unweighted means, so that the sums of squares do not lose their digits.
  struct Centred {
    Doubles truth, score, truth_squared, score_squared, product, error;
  } centred_;
};

}  // namespace wardcheck
