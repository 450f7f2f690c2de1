// Outcomes beside one model's scores: all that a metric sees, wherever the scores came from.
#pragma once

#include <span>

#include "metrics/follow_up.h"
#include "metrics/shared_columns.h"

namespace wardcheck {

class Estimator;

using Flags = std::vector<uint8_t>;

// There is a column for each of the model's outputs. The truth of a class or a label is 0 or 1.
struct Scored {
  SharedColumns truth;
  Columns scores;
  std::vector<Flags> flagged;
  Doubles thresholds;         // kMissing where none applies
  bool probabilities = true;  // false for a score that only ranks
  FollowUp follow_up;         // with this, the truth is 1 for an event seen by the horizon, and 0 for all the others

  [[nodiscard]] size_t size() const { return scores.front().size(); }
  [[nodiscard]] size_t labels() const { return scores.size(); }
  [[nodiscard]] const Estimator& estimator() const;
};

Flags events_in(std::span<const double> truth);
// Flags each score that is at or above its output's threshold.
std::vector<Flags> flag_by_threshold(const Columns& scores, std::span<const double> thresholds);
// Flags each row's largest score, or the first of several that tie.
std::vector<Flags> flag_top_class(const Columns& scores);

Scored subset(const Scored& scored, std::span<const uint32_t> rows);

// One label against the rest, as one risk.
Scored label_view(const Scored& scored, size_t label);

// The rows of `first`, then those of `second`.
Scored concatenate(const Scored& first, const Scored& second);

bool same_decision(const std::vector<Flags>& a, size_t row_a, const std::vector<Flags>& b, size_t row_b);

// Each row's loss. With several labels, the log loss is their mean; with several classes, it is that of the true one.
Doubles label_log_losses(const Scored& scored);
Doubles class_log_losses(const Scored& scored);
Doubles absolute_errors(const Scored& scored);
Doubles squared_errors(const Scored& scored);

}  // namespace wardcheck
