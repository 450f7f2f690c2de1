// Why a score that is taken after onset flatters a model.
#include "teaching/made_up.h"
#include "teaching/topics.h"

namespace wardcheck {
namespace {

constexpr size_t kStays = 240;
constexpr int kHoursScored = 48;
constexpr double kWindowHours = 12;

Doubles hours_up_to_eight() { return {0, 2, 4, 6, 8}; }

// One stay in four falls ill, half way between two hourly scores.
std::optional<double> onset_of(size_t stay) {
  return stay % 4 == 0 ? std::optional(24.5 + static_cast<double>(stay / 4 % 12)) : std::nullopt;
}

// The model sees a faint warning in the hours before onset, and the plain signs of illness after it.
Doubles hourly_scores() {
  const Doubles of_patient = made_up::normals("patient", kStays);
  const Doubles of_hour = made_up::normals("hour", kStays * kHoursScored);
  Doubles scores;
  for (size_t stay = 0; stay < kStays; ++stay) {
    for (int hour = 0; hour < kHoursScored; ++hour) {
      const double since = hour - onset_of(stay).value_or(HUGE_VAL);
      const double signs = since > 0 ? 3 : std::max(0.0, 0.6 * (1 + (since / 24)));
      scores.push_back(expit(-3 + (0.5 * of_patient[stay]) + (0.7 * of_hour[scores.size()]) + signs));
    }
  }
  return scores;
}

struct Judged {
  double auroc = 0;
  double share_after_onset = 0;  // of the scores that have the outcome
};

Judged judge_log(const Doubles& scores, double delay, double lead) {
  const Window window{lead * kHour, kWindowHours * kHour};
  Doubles truth;
  Doubles kept;
  double after_onset = 0;
  for (size_t row = 0; row < scores.size(); ++row) {
    const auto onset = onset_of(row / kHoursScored);
    const auto hour = static_cast<double>(row % kHoursScored);
    const Fate fate = fate_of(hour * kHour, onset ? Doubles{(*onset + delay) * kHour} : Doubles{}, window);
    if (fate == Fate::after_event) continue;
    truth.push_back(fate == Fate::event ? 1 : 0);
    kept.push_back(scores[row]);
    after_onset += hour > onset.value_or(HUGE_VAL) ? 1 : 0;
  }
  return {made_up::measured("auroc", made_up::binary(truth, kept)),
          after_onset / static_cast<double>(std::ranges::count(truth, 1.0))};
}

std::vector<BandPoint> scores_round_onset(const Doubles& scores) {
  std::vector<BandPoint> points;
  for (int hours = -20; hours < 12; ++hours) {
    Doubles at_hour;
    for (size_t stay = 0; stay < kStays; ++stay) {
      if (const auto onset = onset_of(stay))
        at_hour.push_back(scores[(stay * kHoursScored) + whole(*onset + hours + 0.5)]);
    }
    const Spread spread = spread_at(hours + 0.5, at_hour);
    points.push_back({spread.x, spread.median, spread.low, spread.high});
  }
  return points;
}

LessonResult record_onset_late(const Choices& choices) {
  const Doubles scores = hourly_scores();
  const Judged judged = judge_log(scores, choices.at("delay"), choices.at("lead"));
  LessonResult result;
  result.numbers = {{{"auroc", judged.auroc},
                     {"share_after_onset", judged.share_after_onset},
                     {"from_true_onset", judge_log(scores, 0, 0).auroc},
                     {"window", kWindowHours}}};
  result.curves.add("scores", scores_round_onset(scores));
  auto& by_delay = result.curves.add("by_delay");
  for (const double delay : hours_up_to_eight())
    by_delay.push_back({delay, judge_log(scores, delay, choices.at("lead")).auroc});
  return result;
}

}  // namespace

Lesson onset_lesson() {
  return {"after-onset", {{"delay", hours_up_to_eight(), 6}, {"lead", hours_up_to_eight(), 0}}, record_onset_late};
}

}  // namespace wardcheck
