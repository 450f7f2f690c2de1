#include "analyses/alerts/ward.h"

#include "metrics/describe.h"

namespace wardcheck {

Ward::Ward(const Timeline& timeline, double snooze)
    : timeline_(&timeline), snooze_(snooze), stays_(timeline.stays()), events_(timeline.foreseen_events()) {
  double watched = 0;
  for (const Stay& stay : stays_) watched += timeline.times[stay.end - 1] - timeline.times[stay.begin];
  patient_days_ = watched / kDay;
}

Replay Ward::replay(std::span<const double> scores, double threshold) const {
  const Doubles& times = timeline_->times;
  Replay replay{
      {.threshold = threshold, .stays = stays_.size(), .events = events_.size(), .patient_days = patient_days_}};
  AlertCounts& counts = replay.counts;
  Rows alerts;
  for (const Stay& stay : stays_) {
    const size_t before = alerts.size();
    Time quiet_until = -HUGE_VAL;
    for (uint32_t row = stay.begin; row < stay.end; ++row) {
      if (!(scores[row] >= threshold) || times[row] < quiet_until) continue;
      alerts.push_back(row);
      quiet_until = times[row] + snooze_;
    }
    counts.stays_alerted += alerts.size() > before ? 1 : 0;
  }
  for (const ForeseenEvent& event : events_) {
    const auto earliest = std::ranges::lower_bound(alerts, event.begin);
    const bool is_caught = earliest != alerts.end() && *earliest < event.end;
    replay.lead_hours.push_back(is_caught ? (event.time - times[*earliest]) / kHour : kMissing);
  }
  const Doubles leads = sorted_observed(replay.lead_hours);
  counts.n = alerts.size();
  counts.events_caught = leads.size();
  counts.per_event_caught = share(counts.n, counts.events_caught);
  counts.per_100_patient_days = ratio(100 * static_cast<double>(counts.n), patient_days_);
  counts.lead_hours = {quantile(leads, 0.25), quantile(leads, 0.5), quantile(leads, 0.75)};
  return replay;
}

}  // namespace wardcheck
