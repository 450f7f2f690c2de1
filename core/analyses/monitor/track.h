// One measure in one place, which can be had over any run of periods.
#pragma once

#include "analyses/monitor/frame.h"
#include "analyses/monitor/shift.h"
#include "metrics/terms.h"

namespace wardcheck {

struct Track {
  double level = 0;  // in the baseline
  Scatter baseline;
  std::function<Scatter(size_t first, size_t last)> over;
  bool may_differ = false;  // as in deviate_of
};

// Each is none if the baseline is too small. Its arguments outlive it.
std::optional<Track> track_mean(const Frame& frame, const Stretches& place, const Terms& terms);
// Patients are ranked only against others of their own period, so that a change of scale between periods is no change
// in AUROC. With several outputs, it averages those that the baseline has enough events of. It overwrites `room`.
std::optional<Track> track_auroc(const Frame& frame, const Stretches& place, const Scored& scored, Terms& room);
// For a metric that is no mean, such as F1. Each run of periods is measured afresh, and one with too few events has no
// value, since these metrics are biased in small samples. It overwrites `room`.
std::optional<Track> track_remeasured(const Frame& frame, const Stretches& place, const Metric& metric,
                                      const Scored& scored, Terms& room);
// The share of the whole cohort's rows that were left out for having no score.
std::optional<Track> track_unscored(const Frame& frame);

// Whether the baseline has enough patients with the outcome, and without, to judge a measure of this output by.
bool has_enough_events(const Frame& frame, const Stretches& place, const Doubles& truth);

}  // namespace wardcheck
