// One cause raises many alarms: in its group and overall, in an input and in all that follows from it.
#pragma once

#include "analyses/monitor/result.h"

namespace wardcheck {

// Episodes that still stand come first, and then the latest.
std::vector<Episode> find_episodes(const std::vector<WatchedSeries>& series);

}  // namespace wardcheck
