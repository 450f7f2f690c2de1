// Ranking, calibration and net benefit.
#include "teaching/made_up.h"
#include "teaching/topics.h"

namespace wardcheck {
namespace {

using namespace made_up;

constexpr size_t kWardSize = 4000;

void add_roc(LessonResult& result, const Scored& scored) {
  result.numbers.add("auroc", measured("auroc", scored));
  auto& curve = result.curves.add("roc");
  for (const Point& point : roc_curve(Thresholds(scored))) curve.push_back({point.x, point.y});
}

// The grid has a row for each patient with the outcome and a column for each without, highest score first.
LessonResult count_pairs(const Choices& choices) {
  constexpr uint32_t kEach = 10;
  const double levels = choices.at("levels");
  Doubles truth;
  Doubles scores;
  for (const double outcome : {1, 0}) {
    Doubles draws = sorted_observed(normals(outcome == 1 ? "with" : "without", kEach));
    std::ranges::reverse(draws);
    const double shift = ((outcome - 0.5) * choices.at("separation")) - moments(draws).mean;
    for (const double draw : draws) {
      truth.push_back(outcome);
      scores.push_back(1 + std::floor(levels * expit(draw + shift)));
    }
  }
  const Scored scored = binary_kind().scored({truth}, {scores}, {kMissing}, false);
  LessonResult result;
  add_roc(result, scored);
  Doubles credits;
  for (uint32_t with = 0; with < kEach; ++with) {
    Doubles& row = result.grid.emplace_back();
    for (uint32_t without = kEach; without < 2 * kEach; ++without)
      row.push_back(measured("auroc", subset(scored, Rows{with, without})));
    append(credits, row);
  }
  for (const auto& [name, credit] : {std::pair{"right", 1.0}, {"tied", 0.5}, {"wrong", 0.0}})
    result.numbers.add(name, static_cast<double>(std::ranges::count(credits, credit)));
  for (uint32_t row = 0; row < 2 * kEach; row += kEach) {
    auto& curve = result.curves.add(row == 0 ? "with" : "without");
    for (uint32_t i = 0; i < kEach; ++i) curve.push_back({static_cast<double>(i), scores[row + i]});
  }
  return result;
}

LessonResult distort_risks(const Choices& choices) {
  const Scored scored = RiskModel{choices.at("odds_factor"), choices.at("boldness")}.score(Ward(kWardSize), 0.5);
  const RiskCurves curves = risk_curves(scored, Thresholds(scored), {}, kLevel);
  LessonResult result;
  add_roc(result, scored);
  for (const char* metric : {"oe_ratio", "calibration_slope"}) result.numbers.add(metric, measured(metric, scored));
  result.numbers.add("mean_risk", moments(scored.scores.front()).mean);
  result.numbers.add("event_rate", moments(scored.truth.front()).mean);
  result.curves.add("calibration", curves.calibration);
  result.curves.add("groups", curves.calibration_groups);
  return result;
}

Doubles benefit_thresholds() { return hundredths(2, 60, 2); }

LessonResult weigh_alarms(const Choices& choices) {
  const double threshold = choices.at("threshold");
  const Thresholds thresholds = Thresholds(RiskModel{choices.at("odds_factor")}.score(Ward(kWardSize), threshold));
  const OperatingPoint point = thresholds.at(threshold);
  LessonResult result;
  result.numbers = {{{"found", point.found_per_thousand},
                     {"missed", point.missed_per_thousand},
                     {"false_alarms", point.flagged_per_thousand - point.found_per_thousand},
                     {"alarms_worth_one_found", (1 - threshold) / threshold},
                     {"net_benefit", point.net_benefit},
                     {"treat_all", point.net_benefit_treat_all}}};
  const double without_model = std::max(0.0, point.net_benefit_treat_all);
  const char* const simple_policy = point.net_benefit_treat_all > 0 ? "treat_all" : "treat_none";
  // The page shows three decimals, and a lead that it cannot show is not called one.
  const auto shown = [](double benefit) { return std::round(1000 * benefit); };
  result.statuses.add("best", shown(point.net_benefit) > shown(without_model) ? "model" : simple_policy);
  std::vector<BandPoint> model;
  std::vector<BandPoint> treat_all;
  for (const double other : benefit_thresholds()) {
    const OperatingPoint there = thresholds.at(other);
    model.push_back({other, there.net_benefit});
    treat_all.push_back({other, there.net_benefit_treat_all});
  }
  result.curves.add("model", model);
  result.curves.add("treat_all", treat_all);
  return result;
}

}  // namespace

Lesson auc_lesson() {
  return {"auc", {{"separation", hundredths(0, 400, 25), 1.25}, {"levels", {1, 2, 3, 5, 10, 100}, 10}}, count_pairs};
}

Lesson calibration_lesson() {
  return {"calibration",
          {{"odds_factor", {0.2, 0.25, 0.33, 0.5, 0.67, 1, 1.5, 2, 3, 4, 5}, 3},
           {"boldness", {0.33, 0.5, 0.67, 1, 1.5, 2, 3}, 1}},
          distort_risks};
}

Lesson net_benefit_lesson() {
  return {"net-benefit",
          {{"threshold", benefit_thresholds(), 0.2}, {"odds_factor", {0.2, 0.33, 0.5, 1, 2, 3, 5}, 1}},
          weigh_alarms};
}

}  // namespace wardcheck
