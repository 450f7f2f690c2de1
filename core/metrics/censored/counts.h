// What a threshold does when some outcomes are unknown.
#pragma once

#include "metrics/censored/risk_sets.h"
#include "metrics/thresholds.h"

namespace wardcheck {

// The counts to be expected from the risk within the flagged, and within the others (Vickers and colleagues, BMC Med
// Inform Decis Mak 2008;8:53). Both lists are in order of time.
Confusion expected_counts(const RiskSets& sets, const Doubles& weights, const Flags& flagged);

class CensoredCounts final : public CountsByScore {
 public:
  explicit CensoredCounts(FollowUp by_score);

  // This goes through every patient.
  [[nodiscard]] Confusion expected_from(size_t position) const override;
  [[nodiscard]] Confusion weighted_from(size_t position) const override;
  [[nodiscard]] ObservedRisk between(size_t begin, size_t end) const override;

 private:
  FollowUp follow_up_;
  RiskSets sets_;
  Doubles events_before_;
  Doubles others_before_;
};

}  // namespace wardcheck
