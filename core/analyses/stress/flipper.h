// Straight paths between patients with different outcomes, and where along each a model changes its decision.
#pragma once

#include "study/study.h"

namespace wardcheck {

struct Pair {
  uint32_t a = 0;  // positions in the cohort
  uint32_t b = 0;
  // Multiclass: the two classes. Otherwise both are the output that the pair is about.
  uint32_t output_a = 0;
  uint32_t output_b = 0;
  uint32_t begin = 0;  // its stretch of the grid
  uint32_t end = 0;
};

struct FlipperGrid {
  std::vector<Pair> pairs;
  Doubles t;
  Variant variant;
};

// None if no two patients differ as the task needs. Regression splits the patients at `cutoff`.
std::optional<FlipperGrid> draw_flipper_grid(const Cohort& cohort, size_t pairs, size_t steps, double cutoff,
                                             uint64_t seed);

// One model's walk along each path.
struct Walks {
  Doubles flip;           // t of the first flip, or 1
  Doubles never_flipped;  // 0 or 1
  Doubles detour;
  Doubles margin;  // at each point of the grid: the score, or for multiclass p[b] - p[a]
};

Walks walk(const FlipperGrid& grid, const OutcomeKind& kind, const Columns& scores, const Doubles& thresholds);

}  // namespace wardcheck
