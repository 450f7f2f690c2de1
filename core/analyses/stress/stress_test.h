// The three tests and the unit mix-up, for every model of a study.
#pragma once

#include "analyses/stress/jitter.h"
#include "analyses/stress/resiliency.h"
#include "analyses/stress/scan.h"
#include "analyses/stress/sweep.h"
#include "models/scoring.h"

namespace wardcheck {

struct StressCurves {
  std::vector<Point> blackout_roc;
  std::vector<Point> total_blackout_roc;
  std::vector<Spread> jitter_spread;   // one draw's scores along the clean ones
  std::vector<Spread> flipper_spread;  // the paths' scores along t
  Histogram flips;                     // of the paths that flip
  WARDCHECK_FIELDS(StressCurves, blackout_roc, total_blackout_roc, jitter_spread, flipper_spread, flips)
};

struct StressResult {
  Estimates stress;
  Omittable<Named<Estimates>> per_label;  // in JSON these join each label's metrics
  Named<Effect> stress_effects;
  StressCurves stress_curves;
  Omittable<Named<ScannedInput>> scan;
  Omittable<Sweep> sweep;
  WARDCHECK_FIELDS(StressResult, stress, per_label, stress_effects, stress_curves, scan, sweep)
};

// One model's answers to the perturbed rows.
struct StressedScores {
  Named<SharedScored> versions;  // "blackout", "total_blackout", "jitter" (the first draw) and "unit_mix_up"
  JitterSpread jitter;
  std::optional<Walks> walks;
  std::string_view blackout_status = "not_run";  // why there is no such version
};

class StressTest {
 public:
  StressTest(const Study& study, StressPlan plan);

  // What is to be scored. The answers come back here.
  std::vector<Pass> passes();

  // To be called once they are in. The result has no scan or sweep yet.
  Pending<StressResult> measure(size_t model, Resampling& resampling) const;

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
