// The three tests and the unit mix-up, for every model of a study.
#pragma once

#include "analyses/performance/performance.h"
#include "analyses/stress/jitter.h"
#include "analyses/stress/resiliency.h"
#include "analyses/stress/stress_plan.h"
#include "models/scoring.h"

namespace wardcheck {

struct StressCurves {
  std::vector<Point> blackout_roc;
  std::vector<Point> total_blackout_roc;
  std::vector<Spread> jitter_spread;   // one draw's scores along the clean ones
  std::vector<Spread> flipper_spread;  // the paths' scores along t
  Histogram flips;                     // of the paths that flip
};

struct StressResult {
  Estimates stress;
  std::vector<Estimates> stress_by_label;
  Named<Effect> stress_effects;
  StressCurves stress_curves;
};

// One model's answers to the perturbed rows.
struct StressedScores {
  Named<SharedScored> versions;  // "blackout", "total_blackout", "jitter" (the first draw) and "unit_mix_up"
  JitterSpread jitter;
  std::optional<Walks> walks;
};

class StressTest {
 public:
  StressTest(const Study& study, StressPlan plan);

  // What is to be scored. The answers come back here.
  std::vector<Pass> passes();

  // Once they are in. Adds the resampler of the flipper pairs to `resamplers`.
  Pending<StressResult> measure(size_t model, Measurements& measurements, std::deque<Resampler>& resamplers) const;

  [[nodiscard]] const StressPlan& plan() const { return plan_; }
  [[nodiscard]] const StressedScores& scores(size_t model) const { return scores_[model]; }

 private:
  using Receiver = std::function<void(size_t model, const Columns& scores)>;

  [[nodiscard]] Pass pass(const Variant& variant, Receiver receive) const;
  void keep(std::string_view name, size_t model, const Perturbation& perturbation, const Columns& scores);
  [[nodiscard]] size_t patients_in(std::string_view version) const;

  const Study* study_;
  StressPlan plan_;
  std::vector<StressedScores> scores_;
};

}  // namespace wardcheck
