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
  Rows among = all_rows(scores.size());
  return replay(scores, threshold, among);
}

Replay Ward::replay(std::span<const double> scores, double threshold, Rows& among) const {
  // A branch on each score would often be mispredicted.
  size_t flagged = 0;
  for (const uint32_t row : among) {
    among[flagged] = row;
    flagged += static_cast<size_t>(scores[row] >= threshold);
  }
  among.resize(flagged);
  const Doubles& times = timeline_->times;
  Replay replay{
      {.threshold = threshold, .stays = stays_.size(), .events = events_.size(), .patient_days = patient_days_}};
  AlertCounts& counts = replay.counts;
  Rows alerts;
  const Rows& stay_of = timeline_->stay_of;
  for (const uint32_t row : among) {
    const bool is_first = alerts.empty() || stay_of[alerts.back()] != stay_of[row];
    if (!is_first && times[row] < times[alerts.back()] + snooze_) continue;
    alerts.push_back(row);
    counts.stays_alerted += is_first ? 1 : 0;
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
