#include "analyses/alerts/curves.h"

namespace wardcheck {
namespace {

// Evenly spaced rows are enough to place a curve's points, and far quicker to sort than millions.
Doubles thinned(std::span<const double> values) {
  constexpr size_t kEnough = 50'000;
  Doubles kept;
  for (size_t i = 0; i < values.size(); i += 1 + (values.size() / kEnough)) kept.push_back(values[i]);
  return kept;
}

// To the window's far end or, if it has none, as far back as nine in ten of the events have scores.
double hours_in_reach(const Ward& ward) {
  const Timeline& timeline = ward.timeline();
  const Window& window = timeline.events->window;
  if (std::isfinite(window.length)) return (window.lead + window.length) / kHour;
  const auto hours_watched = [&](const ForeseenEvent& event) {
    return (event.time - timeline.times[event.begin]) / kHour;
  };
  return quantile(sorted_observed(collect(ward.events(), hours_watched)), 0.9);
}

}  // namespace

std::vector<TradeOff> trade_off(const Ward& ward, std::span<const double> scores) {
  constexpr int kPoints = 24;
  const Doubles sorted = sorted_observed(thinned(scores));
  std::vector<TradeOff> points;
  Rows among = all_rows(scores.size());
  for (int i = kPoints; i >= 0; --i) {
    // A ward can bear few alerts, so the points crowd towards the highest scores.
    const double flagged = std::pow(static_cast<double>(i) / kPoints, 3);
    const double threshold = sorted[whole((1 - flagged) * static_cast<double>(sorted.size() - 1))];
    if (!points.empty() && points.back().threshold == threshold) continue;
    const AlertCounts counts = ward.replay(scores, threshold, among).counts;
    points.push_back({threshold, counts.n, counts.per_100_patient_days, share(counts.events_caught, counts.events)});
  }
  std::ranges::reverse(points);
  return points;
}

std::vector<CaughtAhead> caught_ahead(const Ward& ward, const Replay& replay) {
  constexpr int kSteps = 48;
  const Doubles leads = sorted_observed(replay.lead_hours);
  const double reach = hours_in_reach(ward);
  std::vector<CaughtAhead> points;
  for (int i = 0; i <= kSteps && !ward.events().empty() && reach > 0; ++i) {
    const double hours = reach * i / kSteps;
    points.push_back({hours, share(leads.end() - std::ranges::lower_bound(leads, hours), ward.events().size())});
  }
  return points;
}

RunUp run_up(const Ward& ward, std::span<const double> scores) {
  constexpr size_t kStretches = 12;
  // With fewer, the percentiles would be single patients' scores.
  constexpr size_t kFewestStays = 5;
  const Timeline& timeline = ward.timeline();
  // Twice the window shows whether the scores rise inside it.
  const double reach = hours_in_reach(ward) * kHour * (std::isfinite(timeline.events->window.length) ? 2 : 1);
  struct Stretch {
    Doubles hours;
    Doubles scores;
    Rows stays;
  };
  std::vector<Stretch> stretches(kStretches);
  Stretch quiet;
  quiet.scores.reserve(scores.size());
  for (const Stay& stay : ward.stays()) {
    const Doubles& events = timeline.events->of_stay[stay.number];
    if (events.empty()) {
      append(quiet.scores, scores.subspan(stay.begin, stay.end - stay.begin));
      quiet.stays.push_back(stay.number);
      continue;
    }
    for (uint32_t row = stay.begin; row < stay.end && reach > 0; ++row) {
      const auto next = std::ranges::lower_bound(events, timeline.times[row]);
      const double ahead = next == events.end() ? HUGE_VAL : *next - timeline.times[row];
      if (ahead > reach) continue;
      Stretch& stretch = stretches[std::min(kStretches - 1, whole(ahead / reach * kStretches))];
      stretch.hours.push_back(ahead / kHour);
      stretch.scores.push_back(scores[row]);
      stretch.stays.push_back(stay.number);
    }
  }
  RunUp found;
  for (const Stretch& stretch : stretches) {
    if (count_numbers(stretch.stays) >= kFewestStays)
      found.before_event.push_back(spread_at(moments(stretch.hours).mean, stretch.scores));
  }
  if (quiet.stays.size() >= kFewestStays) found.without_event = spread_at(0, thinned(quiet.scores));
  return found;
}

}  // namespace wardcheck
