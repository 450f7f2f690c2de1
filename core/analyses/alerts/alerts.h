// Would a deployed model's alerts have come in time, and how many would the ward have had to answer?
#pragma once

#include "analyses/alerts/curves.h"
#include "analyses/analysis.h"

namespace wardcheck {

WARDCHECK_ENUM(AlertFinding, alerts_caught)

struct AlertOptions {
  std::string snooze;

  static SettingTable settings();
};

struct Alerts : AlertCounts {
  double snooze_hours = kMissing;  // missing for one alert a stay
  Estimate caught_share;
  std::vector<CaughtAhead> caught_ahead;
  // These two do not depend on the threshold.
  std::vector<TradeOff> trade_off;
  RunUp run_up;
  WARDCHECK_FIELDS(Alerts, threshold, snooze_hours, n, stays, stays_alerted, events, events_caught, caught_share,
                   per_event_caught, patient_days, per_100_patient_days, lead_hours, caught_ahead, trade_off, run_up)
};

struct AlertsPart {
  Alerts alerts;
  WARDCHECK_FIELDS(AlertsPart, alerts)
};

// It stays in the open study, for the threshold explorer.
class KeptAlerts {
 public:
  KeptAlerts(const Study& study, double snooze);
  [[nodiscard]] Alerts at(size_t model, double threshold) const;

 private:
  [[nodiscard]] std::span<const double> scores(size_t model) const;
  [[nodiscard]] Estimate caught_share(const Replay& replay) const;

  const Study* study_;
  Ward ward_;
  std::vector<std::pair<std::vector<TradeOff>, RunUp>> curves_;  // by model
};

AnalysisKind alerts_analysis();

}  // namespace wardcheck
