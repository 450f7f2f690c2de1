// The window and the alerts against slow twins that follow the definitions word for word.
#include "analyses/alerts/ward.h"
#include "support.h"
#include "uncertainty/formulas.h"

namespace wardcheck::test {
namespace {

// Whole hours from a narrow range, so that scores often tie with each other and with both ends of a window.
Doubles some_hours(Random& random, size_t most) {
  Doubles times(random.next_below(most + 1));
  for (double& time : times) time = random.next_below(30) * kHour;
  std::ranges::sort(times);
  return times;
}

Window some_window(Random& random) {
  const double length = random.next_below(4) == 0 ? HUGE_VAL : (1 + random.next_below(8)) * kHour;
  return {random.next_below(4) * kHour, length, random.next_below(2) == 0,
          std::isfinite(length) && random.next_below(3) == 0 ? (20 + random.next_below(15)) * kHour : HUGE_VAL};
}

bool gives_outcome(Time event, Time scored, const Window& window) {
  return scored + window.lead <= event && event <= scored + window.lead + window.length;
}

Fate slow_fate(Time scored, const Doubles& events, const Window& window) {
  if (!window.events_repeat && std::ranges::any_of(events, [&](Time event) { return event < scored + window.lead; }))
    return Fate::after_event;
  if (scored + window.lead + window.length > window.data_end) return Fate::window_incomplete;
  return std::ranges::any_of(events, [&](Time event) { return gives_outcome(event, scored, window); }) ? Fate::event
                                                                                                       : Fate::no_event;
}

Timeline some_timeline(Random& random) {
  Events events{some_window(random)};
  Timeline timeline;
  for (uint32_t stay = 0; stay < 8; ++stay) {
    Doubles& own = events.of_stay.emplace_back(some_hours(random, 3));
    own.erase(std::ranges::unique(own).begin(), own.end());
    for (const Time scored : some_hours(random, 12)) {
      if (slow_fate(scored, own, events.window) > Fate::event) continue;
      timeline.stay_of.push_back(stay);
      timeline.times.push_back(scored);
    }
  }
  timeline.events = std::make_shared<Events>(events);
  return timeline;
}

Rows slow_alerts(const Timeline& timeline, const Doubles& scores, double threshold, double snooze) {
  Rows alerts;
  for (uint32_t row = 0; row < scores.size(); ++row) {
    const auto snoozes = [&](uint32_t alert) {
      return timeline.stay_of[alert] == timeline.stay_of[row] && timeline.times[row] - timeline.times[alert] < snooze;
    };
    if (scores[row] >= threshold && std::ranges::none_of(alerts, snoozes)) alerts.push_back(row);
  }
  return alerts;
}

Doubles slow_leads(const Timeline& timeline, const Rows& alerts) {
  const Window& window = timeline.events->window;
  Doubles leads;
  for (uint32_t stay = 0; stay < timeline.events->of_stay.size(); ++stay) {
    const Doubles& events = timeline.events->of_stay[stay];
    for (const Time event : events) {
      const auto foresees = [&](uint32_t row) {
        return timeline.stay_of[row] == stay && gives_outcome(event, timeline.times[row], window);
      };
      if ((!window.events_repeat && event != events.front()) ||
          std::ranges::none_of(all_rows(timeline.times.size()), foresees))
        continue;
      double lead = kMissing;
      for (const uint32_t alert : alerts)
        lead = foresees(alert) ? std::fmax(lead, (event - timeline.times[alert]) / kHour) : lead;
      leads.push_back(lead);
    }
  }
  return leads;
}

}  // namespace

TEST_CASE("Both ends of the window belong to it", "[timeline]") {
  const Window window{.lead = 2 * kHour, .length = 12 * kHour};
  const Doubles event{100 * kHour};
  CHECK(fate_of((86 * kHour) - 1, event, window) == Fate::no_event);
  CHECK(fate_of(86 * kHour, event, window) == Fate::event);
  CHECK(fate_of(98 * kHour, event, window) == Fate::event);
  CHECK(fate_of((98 * kHour) + 1, event, window) == Fate::after_event);
}

TEST_CASE("A score's fate is that of the slow twin", "[timeline]") {
  Random random(1, "fates");
  std::array<size_t, 4> seen{};
  for (int trial = 0; trial < 5000; ++trial) {
    const Window window = some_window(random);
    const Doubles events = some_hours(random, 3);
    const Time scored = random.next_below(30) * kHour;
    const Fate fate = slow_fate(scored, events, window);
    REQUIRE(fate_of(scored, events, window) == fate);
    ++seen.at(static_cast<size_t>(fate));
  }
  CHECK(std::ranges::min(seen) > 100);
}

TEST_CASE("A ward's alerts are those of the slow twin", "[timeline]") {
  Random random(1, "alerts");
  size_t caught = 0;
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    const Timeline timeline = some_timeline(random);
    const Doubles scores = collect(timeline.times, [&](Time /*time*/) { return random.next_below(5) / 4.0; });
    const double threshold = random.next_below(5) / 4.0;
    const double snooze = random.next_below(4) == 0 ? HUGE_VAL : random.next_below(7) * kHour;
    const Replay replay = Ward(timeline, snooze).replay(scores, threshold);
    const Rows alerts = slow_alerts(timeline, scores, threshold, snooze);
    REQUIRE(replay.counts.n == alerts.size());
    REQUIRE(replay.counts.stays == count_distinct(timeline.stay_of));
    REQUIRE(replay.counts.stays_alerted == count_distinct(gather(timeline.stay_of, alerts)));
    REQUIRE_THAT(replay.lead_hours, AllNear(slow_leads(timeline, alerts)));
    caught += replay.counts.events_caught;
  }
  CHECK(caught > 400);
}

TEST_CASE("The interval of the share caught covers the truth when a patient's events are alike", "[timeline]") {
  // Half of the patients are caught nine times in ten and the others three, so the truth is 0.6.
  Random random(1, "coverage");
  constexpr int kTrials = 2000;
  int covered = 0;
  int covered_if_independent = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Doubles caught;
    Rows patient_of;
    for (uint32_t patient = 0; patient < 30; ++patient) {
      const double chance = random.next_below(2) == 0 ? 0.9 : 0.3;
      for (uint32_t left = 1 + random.next_below(5); left > 0; --left) {
        caught.push_back(next_uniform(random) < chance ? 1 : 0);
        patient_of.push_back(patient);
      }
    }
    const auto covers = [rate = share(std::ranges::count(caught, 1.0), caught.size())](double trials) {
      const Interval interval = wilson(rate, trials, 0.95);
      return interval.lower <= 0.6 && 0.6 <= interval.upper ? 1 : 0;
    };
    covered += covers(effective_trials(caught, patient_of));
    covered_if_independent += covers(static_cast<double>(caught.size()));
  }
  CHECK_THAT(1.0 * covered / kTrials, Near(0.95, 0.015));
  CHECK(covered_if_independent < 0.88 * kTrials);
}

}  // namespace wardcheck::test
