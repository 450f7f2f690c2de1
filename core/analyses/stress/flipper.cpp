#include "analyses/stress/flipper.h"

#include "uncertainty/random.h"

namespace wardcheck {
namespace {

// The patients from whom one end of a path may be drawn.
struct Side {
  uint32_t output = 0;
  Rows patients;
};

// Where the top class decides, each class that occurs is a side. Otherwise each output that has both negatives and
// positives gives two sides, in that order.
std::vector<Side> sides_of(const Outcome& outcome, double cutoff) {
  std::vector<Side> sides;
  for (uint32_t output = 0; output < outcome.truth.size(); ++output) {
    auto [without, with] = outcome.kind->contrast(outcome, output, cutoff);
    if (without.empty() || with.empty()) continue;
    if (outcome.kind->decides_by_threshold) sides.push_back({output, std::move(without)});
    sides.push_back({output, std::move(with)});
  }
  return sides;
}

}  // namespace

std::optional<FlipperGrid> draw_flipper_grid(const Cohort& cohort, size_t pairs, size_t steps, double cutoff,
                                             uint64_t seed) {
  const std::vector<Side> sides = sides_of(cohort.outcome, cutoff);
  if (sides.empty()) return std::nullopt;
  FlipperGrid grid{.variant = {.name = "flipper", .table = cohort.table, .id_column = cohort.id_column}};
  Rows near_rows;
  for (size_t index = 0; index < pairs; ++index) {
    Random random(seed, "flipper", index);
    const bool any_two = !cohort.outcome.kind->decides_by_threshold;
    const size_t first = any_two ? random.next_below(sides.size()) : 2 * random.next_below(sides.size() / 2);
    const Side& from = sides[first];
    const Side& to = sides[(first + 1 + (any_two ? random.next_below(sides.size() - 1) : 0)) % sides.size()];
    const uint32_t a = from.patients[random.next_below(from.patients.size())];
    const uint32_t b = to.patients[random.next_below(to.patients.size())];
    grid.pairs.push_back({a, b, from.output, to.output, static_cast<uint32_t>(index * steps),
                          static_cast<uint32_t>((index + 1) * steps)});
    for (size_t step = 0; step < steps; ++step) {
      near_rows.push_back(cohort.rows[a]);
      grid.variant.far_rows.push_back(cohort.rows[b]);
      grid.t.push_back(share(step, steps - 1));
    }
  }
  grid.variant.rows = std::make_shared<Rows>(std::move(near_rows));
  grid.variant.t = grid.t;
  return grid;
}

Walks walk(const FlipperGrid& grid, const OutcomeKind& kind, const Columns& scores, const Doubles& thresholds) {
  const bool between_classes = !kind.decides_by_threshold;
  const std::vector<Flags> decided = kind.decide(scores, thresholds);
  Walks walks{.margin = Doubles(grid.t.size())};
  for (const Pair& pair : grid.pairs) {
    const double boundary = between_classes ? 0 : thresholds[pair.output_b];
    double flip = kMissing;
    bool detour = false;
    for (size_t i = pair.begin; i < pair.end; ++i) {
      const double here = walks.margin[i] = scores[pair.output_b][i] - (between_classes ? scores[pair.output_a][i] : 0);
      detour = detour || (decided[pair.output_a][i] == 0 && decided[pair.output_b][i] == 0);
      if (i == pair.begin || !std::isnan(flip)) continue;
      const double before = walks.margin[i - 1];
      if ((before >= boundary) != (here >= boundary))
        flip = std::lerp(grid.t[i - 1], grid.t[i], (boundary - before) / (here - before));
    }
    walks.flip.push_back(std::isnan(flip) ? 1 : flip);
    walks.never_flipped.push_back(std::isnan(flip) ? 1 : 0);
    walks.detour.push_back(between_classes && detour ? 1 : 0);
  }
  return walks;
}

}  // namespace wardcheck
