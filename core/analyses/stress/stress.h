// Does a model hold up when an input is missing, noisy or in the wrong unit?
#pragma once

#include "analyses/analysis.h"
#include "analyses/stress/stress_test.h"

namespace wardcheck {

WARDCHECK_ENUM(StressFinding, stress_better, stress_worse, stress_inconclusive, stress_shifts_scores,
               decision_flip_rate, jitter_stability, stress_slight, stress_shifts_flags, no_score_if_missing)

// What was perturbed, where the settings do not say.
struct StressFacts {
  std::string feature;
  double jitter_sd = kMissing;
  size_t jitter_draws = 0;
  size_t flipper_pairs = 0;
  size_t scan_rows = 0;
  WARDCHECK_FIELDS(StressFacts, feature, jitter_sd, jitter_draws, flipper_pairs, scan_rows)
};

struct StressPart {
  StressFacts stressed;
  WARDCHECK_FIELDS(StressPart, stressed)
};

// What the open study keeps: the changed rows and their scores.
using KeptStress = std::shared_ptr<const StressTest>;

void find_in_stress(const Study& study, size_t model, const std::string& feature, const StressResult& result,
                    Conclusions& conclusions);

// What each stress score means, for the glossary.
std::vector<Metric> stress_scores();

// The changed rows may come from elsewhere than plan_stress, such as a bundle.
using StressPlanner = StressPlan (*)(const StressRequest&, const Settings&);
AnalysisKind stress_analysis(StressPlanner planner);

}  // namespace wardcheck
