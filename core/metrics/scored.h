// Outcomes beside one model's scores: all that a metric sees, wherever the scores came from.
#pragma once

#include <span>

#include "base/task.h"
#include "base/types.h"

namespace wardcheck {

using Flags = std::vector<uint8_t>;

// Binary and regression have one column; multiclass and multilabel have one per label, with truth as 0 and 1.
struct Scored {
  Task task = Task::binary;
  Columns truth;
  Columns scores;
  std::vector<Flags> flagged;
  Doubles thresholds;         // kMissing where none applies
  bool probabilities = true;  // false for a score that only ranks

  [[nodiscard]] size_t size() const { return scores.front().size(); }
  [[nodiscard]] size_t labels() const { return scores.size(); }
};

// A decision is score >= threshold; for multiclass, the first largest class.
std::vector<Flags> decide(Task task, const Columns& scores, std::span<const double> thresholds);

Scored make_scored(Task task, Columns truth, Columns scores, Doubles thresholds, bool probabilities = true);

// The same patients and thresholds with other scores.
Scored rescored(const Scored& scored, Columns scores);

Scored subset(const Scored& scored, std::span<const uint32_t> rows);

// One label against the rest, as a binary task.
Scored label_view(const Scored& scored, size_t label);

// The rows of `first`, then those of `second`.
Scored concatenate(const Scored& first, const Scored& second);

bool same_decision(const std::vector<Flags>& a, size_t row_a, const std::vector<Flags>& b, size_t row_b);

// Each row's absolute error or log loss; for multilabel, the mean over labels.
Doubles row_losses(const Scored& scored);

}  // namespace wardcheck
