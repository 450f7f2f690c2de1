// Follows one track from period to period, and says when its alarms start and end. Each verdict rests only on that
// period and earlier ones.
#pragma once

#include "analyses/monitor/track.h"

namespace wardcheck {

struct ChartRules {
  double limit = 0;       // for deviate_of
  double least_fall = 0;  // the changes that matter, in the track's own terms
  double least_rise = 0;
  bool needs_outcome = false;
  bool is_squared = false;  // the track's mean is the square of the measure
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;
  bool needs_scores = true;
  size_t fewest_shown = 0;  // patients behind a period's value
};

// All of the series but its names.
WatchedSeries chart_track(const Track& track, const Schedule& schedule, const ChartRules& rules);

}  // namespace wardcheck
