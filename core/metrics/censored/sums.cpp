#include "metrics/censored/sums.h"

#include <numeric>

#include "metrics/censored/counts.h"

namespace wardcheck {

CensoredSums::CensoredSums(const Scored& scored, unsigned wanted)
    : sets_(scored.follow_up), scored_(subset(scored, sets_.rows())) {
  const Doubles& scores = scored_.scores.front();
  if ((wanted & needs::kRanks) != 0) ranks_.emplace(scored_.truth.front(), scores);
  if ((wanted & needs::kConcordance) != 0) concordance_.emplace(sets_, scores);
  if ((wanted & needs::kSquaredError) != 0) squared_errors_ = squared_errors(scored_);
  const FollowUp& follow_up = scored_.follow_up;
  for (size_t i = 0; (wanted & needs::kScoreSum) != 0 && i < scores.size(); ++i)
    due_.push_back(scores[i] * (follow_up.is_censored(i) ? follow_up.times[i] / follow_up.horizon : 1));
  if ((wanted & needs::kLogLoss) != 0) losses_ = label_log_losses(scored_);
}

Tally CensoredSums::sums_in_order(const Doubles& weights) const {
  const Doubles reweighted = sets_.reweighted(weights);
  const Confusion counts = expected_counts(sets_, weights, scored_.flagged.front());
  Tally tally{.n = std::reduce(weights.begin(), weights.end()),
              .threshold = scored_.thresholds.front(),
              .labels = {{{kMissing, kMissing, kMissing, kMissing}}},

              .censored = {.ends_early = sets_.ends_early(weights), .flagged = counts.flagged()}};
  if (!due_.empty()) {
    tally.score_sum = weighted_sum(weights, scored_.scores.front());
    tally.censored.due = weighted_sum(weights, due_);
  }
  if (concordance_) tally.censored.c = concordance_->measure(weights, reweighted);
  if (tally.censored.ends_early) {
    tally.censored.c.uno = kMissing;
    return tally;
  }
  tally.censored.observed_risk = tally.n == 0 ? kMissing : sets_.risk(weights, reweighted);
  tally.labels.front() = {counts, ranks_ ? ranks_->measure(reweighted, false) : RankMetrics{}};
  if (!squared_errors_.empty()) tally.squared_error = weighted_sum(reweighted, squared_errors_);
  if (!losses_.empty()) tally.loss = weighted_sum(reweighted, losses_);
  return tally;
}

}  // namespace wardcheck
