// What patients who leave early do to a plain count of events.
#include "teaching/made_up.h"
#include "teaching/topics.h"
#include "uncertainty/random.h"

namespace wardcheck {
namespace {

constexpr size_t kFollowed = 4000;
constexpr double kYears = 5;

Doubles shares_leaving() { return made_up::hundredths(0, 80, 10); }

// The model gives the true risks. `leaving` is the chance of leaving within the five years, for a typical patient, and
// `by_sickness` is the log of how much faster one leaves who is a standard deviation sicker.
Scored follow_patients(double leaving, double by_sickness) {
  const Doubles sickness = made_up::normals("sickness", kFollowed);
  const Random random(made_up::kSeed, "follow-up");
  FollowUp follow_up{kYears};
  Doubles risks;
  Doubles truth;
  for (size_t i = 0; i < kFollowed; ++i) {
    const double hazard = 0.3 * std::exp(0.9 * sickness[i]);
    const double event = -kYears * std::log(random.uniform_at(2 * i)) / hazard;
    const double leaves = leaving == 0 ? HUGE_VAL
                                       : kYears * std::log(random.uniform_at((2 * i) + 1)) /
                                             (std::log1p(-leaving) * std::exp(by_sickness * sickness[i]));
    const double time = follow_up.times.emplace_back(std::min({event, leaves, kYears}));
    const Ending if_none = time == kYears ? Ending::event_free : Ending::censored_early;
    follow_up.endings.push_back(time == event ? Ending::event : if_none);
    truth.push_back(time == event ? 1 : 0);
    risks.push_back(-std::expm1(-hazard));
  }
  Scored scored = made_up::binary(truth, risks);
  scored.follow_up = follow_up;
  return scored;
}

Named<double> three_counts(const Scored& scored) {
  const size_t events = scored.follow_up.count(Ending::event);
  return {{{"as_non_events", share(events, kFollowed)},
           {"left_out", share(events, kFollowed - scored.follow_up.count(Ending::censored_early))},
           {"weighted", measure_once(metric_of(Measures::follow_up, "observed_risk"), scored)}}};
}

LessonResult let_patients_leave(const Choices& choices) {
  const double by_sickness = choices.at("sick_leave_sooner");
  const Scored scored = follow_patients(choices.at("leaving"), by_sickness);
  LessonResult result{.numbers = three_counts(scored)};
  result.numbers.add("patients", kFollowed);
  result.numbers.add("left", static_cast<double>(scored.follow_up.count(Ending::censored_early)));
  result.numbers.add("true_risk", three_counts(follow_patients(0, 0)).at("weighted"));
  for (const double leaving : shares_leaving()) {
    for (const auto& [name, risk] : three_counts(follow_patients(leaving, by_sickness)))
      result.curves.get_or_add(name).push_back({leaving, risk});
  }
  return result;
}

}  // namespace

Lesson censoring_lesson() {
  return {"censoring", {{"leaving", shares_leaving(), 0.5}, {"sick_leave_sooner", {0, 1}, 0}}, let_patients_leave};
}

}  // namespace wardcheck
