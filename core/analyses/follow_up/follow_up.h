// How follow-up ended, and how the risk built up over it in each group of a model's scores.
#pragma once

#include "analyses/analysis.h"
#include "outcomes/survival/options.h"

namespace wardcheck {

WARDCHECK_ENUM(HorizonNotice, few_at_horizon, scores_followed_briefly, few_events_by_horizon, horizon_unlike_name)

struct FollowUpSummary {
  double horizon = 0;  // in the unit of the follow-up
  std::optional<TimeUnit> time_unit;
  Duration stated_horizon;  // in the unit that it was typed in
  size_t events = 0;
  size_t competing = 0;
  size_t censored_early = 0;
  size_t event_free = 0;
  Estimate observed_risk;
  WARDCHECK_FIELDS(FollowUpSummary, horizon, time_unit, stated_horizon, events, competing, censored_early, event_free,
                   observed_risk)
};

struct FollowUpPart {
  FollowUpSummary follow_up;
  Omittable<FollowUpSummary> reference_follow_up;
  WARDCHECK_FIELDS(FollowUpPart, follow_up, reference_follow_up)
};

struct RiskGroup {
  double lowest = 0;
  double highest = 0;
  double mean_score = 0;
  // At even steps, which show no patient's own time. It stops where the group's follow-up does.
  std::vector<Point> observed;
  std::vector<size_t> at_risk;
  double observed_risk = kMissing;  // by the horizon
  WARDCHECK_FIELDS(RiskGroup, lowest, highest, mean_score, observed, at_risk, observed_risk)
};

// Times are in the unit of the stated horizon.
struct RiskOverTime {
  Doubles times;                  // of the numbers at risk
  std::vector<RiskGroup> groups;  // from the lowest scores up
  WARDCHECK_FIELDS(RiskOverTime, times, groups)
};

struct RiskOverTimePart {
  RiskOverTime risk_over_time;
  WARDCHECK_FIELDS(RiskOverTimePart, risk_over_time)
};

RiskOverTime risk_over_time(const Scored& scored, double stated_horizon);

AnalysisKind follow_up_analysis();

}  // namespace wardcheck
