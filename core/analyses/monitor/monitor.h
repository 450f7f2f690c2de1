// Is a deployed model still working, and if not, where and since when?
#pragma once

#include "analyses/analysis.h"
#include "analyses/monitor/result.h"

namespace wardcheck {

WARDCHECK_ENUM(MonitorFinding, monitor_alarm, monitor_quiet, nothing_monitored, periods_empty, period_partial,
               outcomes_awaited, groups_new, groups_gone, baseline_too_small)
WARDCHECK_ENUM(MonitorNotice, primary_not_monitored)

struct MonitorPart {
  Monitor monitor;
  WARDCHECK_FIELDS(MonitorPart, monitor)
};

// For choosing the baseline before a run. Empty if the draft is not monitored.
std::vector<Period> preview_periods(const Draft& draft, const Settings& settings);

AnalysisKind monitor_analysis();

}  // namespace wardcheck
