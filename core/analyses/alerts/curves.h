// What is drawn of a ward's alerts.
#pragma once

#include "analyses/alerts/ward.h"
#include "metrics/describe.h"

namespace wardcheck {

struct TradeOff {
  double threshold = 0;
  size_t alerts = 0;
  double per_100_patient_days = kMissing;
  double caught_share = kMissing;
  WARDCHECK_FIELDS(TradeOff, threshold, alerts, per_100_patient_days, caught_share)
};

// From the highest threshold down. Neither figure need rise all the way, since an early alert snoozes a timely one.
std::vector<TradeOff> trade_off(const Ward& ward, std::span<const double> scores);

struct CaughtAhead {
  double hours = 0;
  double share = 0;  // of all the events
  WARDCHECK_FIELDS(CaughtAhead, hours, share)
};

std::vector<CaughtAhead> caught_ahead(const Ward& ward, const Replay& replay);

struct RunUp {
  std::vector<Spread> before_event;  // x is in hours; a stretch with few stays is left out
  std::optional<Spread> without_event;
  WARDCHECK_FIELDS(RunUp, before_event, without_event)
};

RunUp run_up(const Ward& ward, std::span<const double> scores);

}  // namespace wardcheck
