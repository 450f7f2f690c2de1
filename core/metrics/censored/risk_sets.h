// Patients in the order in which their follow-up ended, and the risk by the horizon under any weights.
//
// G is the Kaplan-Meier curve of censoring. The risk F is the sum of 1 / G(T-) over the events, divided by n, which is
// the estimate of Aalen and Johansen (Scand J Stat 1978;5:141). Both are products that telescope over a tie, so tied
// patients can be taken one at a time, in the order of Ending.
#pragma once

#include "metrics/follow_up.h"

namespace wardcheck {

// The status of a measure at a horizon that no one was followed to.
constexpr std::string_view kEndsEarly = "follow_up_ends_early";

// Every list here, given or returned, is in order of time.
class RiskSets {
 public:
  explicit RiskSets(const FollowUp& follow_up);

  [[nodiscard]] size_t size() const { return rows_.size(); }
  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] const std::vector<Ending>& endings() const { return endings_; }
  // Puts values back in the order of the rows.
  [[nodiscard]] Doubles by_row(const Doubles& values) const;

  // The events of interest at one time are the positions from `begin` up to `end`.
  struct Tie {
    uint32_t begin;
    uint32_t end;
  };
  [[nodiscard]] const std::vector<Tie>& event_times() const { return event_times_; }

  // Each patient's weight over G(T-), or 0 for one who was censored early.
  [[nodiscard]] Doubles reweighted(const Doubles& weights) const;
  // F, from the result of `reweighted`. If follow-up ends early it is its last value, and with no patients it is 0.
  [[nodiscard]] double risk(const Doubles& weights, const Doubles& reweighted) const;
  [[nodiscard]] double risk(const Doubles& weights) const { return risk(weights, reweighted(weights)); }
  // Whether some patients left early and none reached the horizon, so that the risk by then is unknown.
  [[nodiscard]] bool ends_early(const Doubles& weights) const;

  // The jackknife's n F - (n - 1) F(without this patient), which stands in for an outcome of 0 or 1 (Andersen and
  // Perme, Stat Methods Med Res 2010;19:71).
  [[nodiscard]] Doubles pseudo_values() const;

 private:
  Rows rows_;
  std::vector<Ending> endings_;
  std::vector<Tie> event_times_;
  size_t before_horizon_ = 0;
};

// These are for all the rows alike, and in their own order. With no follow-up there are no weights.
bool ends_early(const FollowUp& follow_up);
double risk_by_horizon(const FollowUp& follow_up);
Doubles censoring_weights(const FollowUp& follow_up);

}  // namespace wardcheck
