// What every possible threshold would do, from one sort. Flagged means score >= threshold.
#pragma once

#include "metrics/tally.h"

namespace wardcheck {

// Whole patients of a round number, which is 1,000 unless that would show the events or the alerts as next to none.
struct Workload {
  double base = 0;
  double flagged = 0;
  double found = 0;
  double missed = 0;
  WARDCHECK_FIELDS(Workload, base, flagged, found, missed)
};

// The decisions among `base` patients like these.
Workload workload_for(const Confusion& counts, double base);

struct OperatingPoint {
  double threshold = 0;
  Confusion counts;
  double sensitivity = kMissing;
  double specificity = kMissing;
  double ppv = kMissing;
  double npv = kMissing;
  double flag_rate = kMissing;
  double flagged_per_event_found = kMissing;
  double net_benefit = kMissing;
  double net_benefit_treat_all = kMissing;
  // Whole patients of 1,000: flagged, flagged rightly, and missed.
  double flagged_per_thousand = 0;
  double found_per_thousand = 0;
  double missed_per_thousand = 0;
  Workload workload;
  size_t near_threshold = 0;  // within 1e-6, where float32 may have moved a patient across
  WARDCHECK_FIELDS(OperatingPoint, threshold, counts, sensitivity, specificity, ppv, npv, flag_rate,
                   flagged_per_event_found, net_benefit, net_benefit_treat_all, flagged_per_thousand,
                   found_per_thousand, missed_per_thousand, workload, near_threshold)
};

// A risk, and how many patients with known outcomes would give it as precisely. The risk is missing if follow-up ends
// early.
struct ObservedRisk {
  double risk = kMissing;
  double trials = 0;
};

// The outcomes of patients in order of score, where those from some position on are flagged.
class CountsByScore {
 public:
  virtual ~CountsByScore() = default;

  [[nodiscard]] virtual Confusion expected_from(size_t position) const = 0;
  // Under the weights that AUROC has. Where some outcomes are unknown, this is far quicker and a little different.
  [[nodiscard]] virtual Confusion weighted_from(size_t position) const = 0;
  [[nodiscard]] virtual ObservedRisk between(size_t begin, size_t end) const = 0;
};

class Thresholds {
 public:
  explicit Thresholds(const Scored& scored, size_t output = 0);

  [[nodiscard]] OperatingPoint at(double threshold) const;

  // These three give the shortest decimal that flags the patients meant, so that it gives the same counts when it is
  // typed. The one that flags the fewest patients and reaches this sensitivity.
  [[nodiscard]] double for_sensitivity(double sensitivity) const;

  // The one whose flag rate is nearest; ties in the scores may keep it from being equal.
  [[nodiscard]] double for_flag_rate(double rate) const;
  // The one that flags the most patients without passing this share. It is above every score if too many tie at the
  // top.
  [[nodiscard]] double for_capacity(double capacity) const;

  // Ascending.
  [[nodiscard]] const Doubles& scores() const { return scores_; }

  // When the rows from this position of `scores` on are flagged. These are weighted as AUROC is, where `at` gives
  // expected counts.
  [[nodiscard]] Confusion counts_from(size_t position) const { return counts_->weighted_from(position); }
  // Of the rows between two positions.
  [[nodiscard]] ObservedRisk risk_between(size_t begin, size_t end) const { return counts_->between(begin, end); }

 private:
  [[nodiscard]] size_t first_at_least(double threshold) const;
  [[nodiscard]] double shortest_flagging(double score) const;

  Doubles scores_;
  std::shared_ptr<const CountsByScore> counts_;
  bool probabilities_;
};

}  // namespace wardcheck
