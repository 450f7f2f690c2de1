// The alerts that a log of scores would have raised at a threshold, and the events that they would have caught.
#pragma once

#include "cohort/timeline.h"

namespace wardcheck {

struct Quartiles {
  double lower_quartile = kMissing;
  double median = kMissing;
  double upper_quartile = kMissing;
  WARDCHECK_FIELDS(Quartiles, lower_quartile, median, upper_quartile)
};

struct AlertCounts {
  double threshold = kMissing;
  size_t n = 0;
  size_t stays = 0;
  size_t stays_alerted = 0;
  size_t events = 0;
  size_t events_caught = 0;
  double per_event_caught = kMissing;
  double patient_days = 0;
  double per_100_patient_days = kMissing;
  Quartiles lead_hours;
};

struct Replay {
  AlertCounts counts;
  Doubles lead_hours;  // for each of the ward's events; kMissing if it was not caught
};

class Ward {
 public:
  // The timeline has events, and outlives the ward. A snooze without end gives one alert a stay.
  Ward(const Timeline& timeline, double snooze);

  [[nodiscard]] Replay replay(std::span<const double> scores, double threshold) const;
  // `among` holds every row that could be flagged, in order, and is left with those that are. A higher threshold then
  // has fewer to go through.
  [[nodiscard]] Replay replay(std::span<const double> scores, double threshold, Rows& among) const;

  [[nodiscard]] const Timeline& timeline() const { return *timeline_; }
  [[nodiscard]] const std::vector<Stay>& stays() const { return stays_; }
  [[nodiscard]] const std::vector<ForeseenEvent>& events() const { return events_; }
  [[nodiscard]] double snooze() const { return snooze_; }

 private:
  const Timeline* timeline_;
  double snooze_;
  std::vector<Stay> stays_;
  std::vector<ForeseenEvent> events_;
  double patient_days_ = 0;
};

}  // namespace wardcheck
