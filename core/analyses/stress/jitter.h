// How far each patient's score moves across draws of noise. Draws are added as they arrive and then forgotten.
#pragma once

#include "analyses/measurements.h"

namespace wardcheck {

struct JitterScores {
  Statistic stability;
  Statistic decision_flip_rate;
  Statistic prediction_sd;
  std::vector<Statistic> stability_by_label;
};

// Every score has `reason` as its status.
JitterScores no_jitter_scores(std::string_view reason);

class JitterSpread {
 public:
  JitterSpread(const OutcomeKind& kind, SharedScored clean) : kind_(&kind), clean_(std::move(clean)) {}

  // `scores` is empty for a model that does not take the noisy input, whose clean scores then stand.
  void add_draw(const Columns& scores);

  // Each patient's v: the variance across draws, averaged over labels, or for multiclass summed and halved.
  [[nodiscard]] Doubles variances() const;

  // The same for one output alone.
  [[nodiscard]] Doubles variances_of(size_t output) const;
  // Stability is 1 / (1 + 100 v), with v averaged over patients and, for regression, divided by the target's variance.
  [[nodiscard]] Pending<JitterScores> measure(Resampler& resampler) const;

 private:
  const OutcomeKind* kind_;
  SharedScored clean_;
  double draws_ = 0;
  Columns means_;
  Columns squares_;
  std::vector<Flags> first_decisions_;
  Flags flipped_;
};

}  // namespace wardcheck
