#include "session/analyses.h"

#include "analyses/alerts/alerts.h"
#include "analyses/audit/audit.h"
#include "analyses/comparison/comparison.h"
#include "analyses/drift/drift.h"
#include "analyses/equity/equity.h"
#include "analyses/follow_up/follow_up.h"
#include "analyses/monitor/monitor.h"
#include "analyses/operating_points/operating_points.h"
#include "analyses/parity/parity.h"
#include "analyses/performance/performance.h"
#include "analyses/stress/stress.h"
#include "analyses/update/update.h"
#include "pasteur/adapter.h"

namespace wardcheck {

// Findings come in this order, and an analysis may read the results of those before it.
const std::vector<AnalysisKind>& analyses() {
  static const std::vector kAnalyses{
      parity_analysis(),    audit_analysis(),
      monitor_analysis(),   performance_analysis(),
      follow_up_analysis(), operating_points_analysis(),
      update_analysis(),    alerts_analysis(),
      equity_analysis(),    stress_analysis(plan_stress_or_read_bundle),
      drift_analysis(),     comparison_analysis(),
  };
  return kAnalyses;
}

}  // namespace wardcheck
