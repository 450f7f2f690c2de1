// A resampling plan: all that a worker needs to compute replicates i to j, and nothing else about the patients.
//
// A replicate is a count for each row, drawn from (seed, purpose, replicate) alone. Every series shares those counts.
#pragma once

#include <deque>
#include <string>

#include "metrics/metric.h"

namespace wardcheck {

// Rows [begin, begin + size) of the plan, and what to compute on them.
struct Series {
  uint32_t begin = 0;
  uint32_t size = 0;
  // The value of each metric of `scored`,
  Scored scored;
  Rows metrics;  // positions in all_metrics()
  // or, if `scored` holds two versions of each row, its value when each share of the patients gets the second,
  Doubles mixes;
  // or the mean of each of these.
  Columns averaged;
};

struct Plan {
  uint64_t seed = 0;
  std::string purpose;
  uint32_t size = 0;
  Rows strata_ends;  // rows are drawn within each stretch,
  Rows cluster_of;   // unless whole clusters are
  // A permutation test: every row counts once, and each mix is followed by its complement.
  bool swaps = false;
  std::vector<Series> series;

  [[nodiscard]] size_t outputs(const Series& one) const;
};

std::vector<uint8_t> encode(const Plan& plan);
Plan decode_plan(std::span<const uint8_t> bytes);

class Replicator {
 public:
  explicit Replicator(Plan plan);

  // The outputs of every series in order, for each replicate from `first` up to `last`.
  Doubles run(size_t first, size_t last);

 private:
  void draw_counts(size_t replicate, Flags& counts);
  // Of up to CountLanes::kMost replicates, the outputs of each.
  Columns run_together(size_t first, size_t count);
  void run_mixes(const Series& series, const Tallier& tallier, std::span<const uint8_t> counts,
                 std::span<const uint16_t> tickets, Doubles& outputs);
  [[nodiscard]] std::vector<uint16_t> draw_tickets(size_t replicate) const;

  Plan plan_;
  std::deque<Tallier> talliers_;
  std::vector<std::vector<std::pair<Coefficient, Coefficient>>> mixed_fits_;  // by series, then mix
  std::vector<Flags> counts_;
  std::vector<Bytes8> counts_by_row_;
  Flags cluster_counts_;
  Flags mixed_counts_;
};

}  // namespace wardcheck
