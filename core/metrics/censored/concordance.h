// Two C indices under any weights, in about linear time.
//
// Each event is compared with those followed longer, those censored at its own time, and all who had a competing event.
// C is the share of those pairs in which the event scores higher, ties counting half. Harrell's (JAMA 1982;247:2543)
// weighs the pairs alike. Uno's (Stat Med 2011;30:1105) divides by the chance that censoring let the pair be seen, with
// competing events as in Wolbers and colleagues (Biostatistics 2014;15:526).
#pragma once

#include "metrics/censored/risk_sets.h"

namespace wardcheck {

struct CIndices {
  double harrell = kMissing;
  double uno = kMissing;
};

// Every list is in order of time. `sets` must outlive it.
class Concordance {
 public:
  Concordance(const RiskSets& sets, const Doubles& scores);

  [[nodiscard]] CIndices measure(const Doubles& weights, const Doubles& reweighted) const;

 private:
  const RiskSets* sets_;
  // Only an event's score is ever compared with, so all the scores between two of those share a slot.
  Rows slot_of_;
  Flags has_ties_;
  size_t slots_ = 0;
  Rows competing_;
};

}  // namespace wardcheck
