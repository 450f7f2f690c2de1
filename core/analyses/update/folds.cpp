#include "analyses/update/folds.h"

#include "metrics/estimator.h"
#include "uncertainty/random.h"

namespace wardcheck {

Rows deal_folds(std::span<const double> truth, std::span<const uint32_t> cluster_of, uint64_t seed) {
  const Rows unit_of = cluster_of.empty() ? all_rows(truth.size()) : Rows(cluster_of.begin(), cluster_of.end());
  Rows units = all_rows(std::ranges::max(unit_of) + 1);
  std::vector<bool> has_event(units.size());
  for (size_t row = 0; row < truth.size(); ++row) has_event[unit_of[row]] = has_event[unit_of[row]] || truth[row] == 1;
  Random random(seed, "folds");
  for (size_t left = units.size(); left > 1; --left) std::swap(units[left - 1], units[random.next_below(left)]);
  std::ranges::stable_partition(units, [&](uint32_t unit) -> bool { return has_event[unit]; });
  Rows fold_of_unit(units.size());
  for (uint32_t i = 0; i < units.size(); ++i) fold_of_unit[units[i]] = i % kFolds;
  return gather(fold_of_unit, unit_of);
}

void predict_fold(const Scored& scored, const Rows& fold_of, uint32_t fold, bool with_slope, Doubles& updated) {
  const Doubles& risks = scored.scores.front();
  Rows others = all_rows(risks.size());
  std::erase_if(others, [&](uint32_t row) { return fold_of[row] == fold; });
  const Scored rest = subset(scored, others);
  const Estimator& estimator = scored.estimator();
  const Doubles scaled = on_scale(estimator.link, rest.scores.front());
  const Recalibration update = recalibration_of(estimator.fit_line({&rest, scaled}, with_slope), estimator.link);
  for (size_t row = 0; row < risks.size(); ++row) {
    if (fold_of[row] == fold) updated[row] = update(risks[row]);
  }
}

}  // namespace wardcheck
