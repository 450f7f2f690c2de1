// What a threshold does when some outcomes are unknown.
#pragma once

#include "metrics/censored/risk_sets.h"
#include "metrics/confusion.h"

namespace wardcheck {

// The counts to be expected from the risk within the flagged, and within the others (Vickers and colleagues, BMC Med
// Inform Decis Mak 2008;8:53). Both lists are in order of time.
Confusion expected_counts(const RiskSets& sets, const Doubles& weights, const Flags& flagged);

// A risk, and how many patients with known outcomes would give it as precisely. The risk is missing if follow-up ends
// early.
struct ObservedRisk {
  double risk = kMissing;
  double trials = 0;
};

// Of patients in order of score, where those from some position on are flagged.
class CensoredCounts {
 public:
  explicit CensoredCounts(FollowUp by_score);

  // This goes through every patient.
  [[nodiscard]] Confusion expected_from(size_t position) const;
  // Under the weights that AUROC has, and at once.
  [[nodiscard]] Confusion weighted_from(size_t position) const;
  [[nodiscard]] ObservedRisk between(size_t begin, size_t end) const;

 private:
  FollowUp follow_up_;
  RiskSets sets_;
  Doubles events_before_;
  Doubles others_before_;
};

}  // namespace wardcheck
