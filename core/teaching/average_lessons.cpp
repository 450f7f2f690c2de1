// What three averages hide: average precision, the F1 scores and the mean error.
#include "outcomes/multiclass/multiclass.h"
#include "teaching/made_up.h"
#include "teaching/topics.h"

namespace wardcheck {
namespace {

using namespace made_up;

// The events stay the same, and only patients without the outcome are added.
LessonResult dilute_events(const Choices& choices) {
  constexpr size_t kEvents = 400;
  Doubles risks = normals("dilution", kEvents * whole(choices.at("one_in")));
  Doubles truth(risks.size());
  std::fill_n(truth.begin(), kEvents, 1);
  for (size_t row = 0; row < risks.size(); ++row)
    risks[row] = expit(risks[row] + (truth[row] * choices.at("separation")));
  const Scored scored = binary(truth, risks);
  const RiskCurves curves = risk_curves(scored, Thresholds(scored), {}, kLevel);
  LessonResult result;
  for (const char* metric : {"auroc", "average_precision"}) result.numbers.add(metric, measured(metric, scored));
  result.numbers.add("event_rate", moments(truth).mean);
  const auto drawn = [](const Point& point) { return BandPoint{point.x, point.y}; };
  result.curves.add("roc", collect(curves.roc, drawn));
  result.curves.add("precision_recall", collect(curves.precision_recall, drawn));
  return result;
}

// A tenth of each common class is taken for the other, and a rare case that is missed is taken for the first.
LessonResult neglect_a_class(const Choices& choices) {
  constexpr size_t kPatients = 1000;
  constexpr size_t kRare = 2;
  const size_t rare = whole(choices.at("rare"));
  const size_t found = whole(std::round(choices.at("found") * choices.at("rare")));
  Columns truth(3, Doubles(kPatients));
  Columns scores = truth;
  for (size_t row = 0; row < kPatients; ++row) {
    const size_t actual = row < rare ? kRare : row % 2;
    const size_t if_rare = row < found ? kRare : 0;
    const size_t if_common = (row / 2) % 10 == 0 ? 1 - (row % 2) : actual;
    truth[actual][row] = 1;
    scores[row < rare ? if_rare : if_common][row] = 1;
  }
  const Scored scored = multiclass_kind().scored(truth, scores, Doubles(3, kMissing));
  LessonResult result;
  for (const char* metric : {"accuracy", "macro_f1", "weighted_f1"})
    result.numbers.add(metric, measured(metric, scored));
  for (size_t label = 0; const char* name : {"viral", "bacterial", "tuberculosis"})
    result.numbers.add(name, measured("f1", label_view(scored, label++)));
  return result;
}

// Predicted lengths of stay, in days. Each chance error has its opposite, so only the two biases move the mean.
LessonResult cancel_errors(const Choices& choices) {
  const auto unit = [&](std::string_view name, double stay) {
    Doubles predicted;
    for (const double error : normals("stay", 100)) {
      for (const double side : {-0.5, 0.5}) predicted.push_back(stay + choices.at(name) + (side * error));
    }
    return regression(Doubles(predicted.size(), stay), predicted);
  };
  const Scored ward = unit("ward", 6);
  const Scored icu = unit("icu", 20);
  const Scored both = concatenate(ward, icu);
  const auto of = [](std::string_view metric, const Scored& scored) {
    return measure_once(metric_of(Measures::values, metric), scored);
  };
  LessonResult result;
  result.numbers = {{{"ward", of("mean_error", ward)}, {"icu", of("mean_error", icu)}}};
  for (const char* metric : {"mean_error", "mae", "rmse"}) result.numbers.add(metric, of(metric, both));
  return result;
}

}  // namespace

Lesson precision_lesson() {
  return {
      "precision", {{"one_in", {2, 3, 5, 10, 20, 50}, 10}, {"separation", hundredths(0, 300, 50), 1.5}}, dilute_events};
}

Lesson f1_lesson() {
  return {"f1", {{"found", hundredths(0, 100, 10), 0.2}, {"rare", {20, 40, 100, 200, 320}, 40}}, neglect_a_class};
}

Lesson mean_error_lesson() {
  const Doubles biases = hundredths(-300, 300, 50);
  return {"mean-error", {{"ward", biases, 2}, {"icu", biases, -2}}, cancel_errors};
}

}  // namespace wardcheck
