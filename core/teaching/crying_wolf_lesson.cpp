// Why testing everything every month raises alarms when nothing has changed.
#include "analyses/monitor/shift.h"
#include "metrics/describe.h"
#include "teaching/made_up.h"
#include "teaching/topics.h"

namespace wardcheck {
namespace {

constexpr size_t kHospitals = 400;
constexpr size_t kMonths = 12;

// Each hospital's measures are steady, so every month's test gives a standard normal deviate.
LessonResult watch_steady_hospitals(const Choices& choices) {
  constexpr double kRate = 0.05;
  const size_t measures = whole(choices.at("measures"));
  const size_t months = whole(choices.at("months"));
  const std::array limits{limit_for(kRate, 1), limit_for(kRate, static_cast<double>(measures * kMonths))};
  const Doubles deviates = made_up::normals("steady", kHospitals * kMonths * measures);
  const auto at = [&](size_t hospital, size_t month, size_t measure) {
    return deviates[(((measure * kMonths) + month) * kHospitals) + hospital];
  };
  LessonResult result;
  Doubles furthest(kHospitals);
  std::array<std::vector<BandPoint>, 2> alarmed;
  std::vector<BandPoint> tests;
  // The hospital that is drawn is the middle one by its furthest test so far, and so is typical of them.
  Doubles so_far(kHospitals);
  for (size_t test = 0; test < months * measures; ++test) {
    for (size_t hospital = 0; hospital < kHospitals; ++hospital)
      so_far[hospital] = std::max(so_far[hospital], std::abs(at(hospital, test % months, test / months)));
  }
  const size_t typical = ascending_order(so_far)[kHospitals / 2];
  for (size_t month = 0; month < kMonths; ++month) {
    const auto x = static_cast<double>(month + 1);
    for (size_t measure = 0; measure < measures; ++measure) {
      for (size_t hospital = 0; hospital < kHospitals; ++hospital)
        furthest[hospital] = std::max(furthest[hospital], std::abs(at(hospital, month, measure)));
      if (month < months) tests.push_back({x, at(typical, month, measure)});
    }
    for (size_t rule = 0; rule < limits.size(); ++rule)
      alarmed.at(rule).push_back(
          {x, share(std::ranges::count_if(furthest, [&](double z) { return z > limits.at(rule); }), kHospitals)});
  }
  result.numbers = {{{"hospitals", kHospitals},
                     {"each_tested", alarmed[0][months - 1].y},
                     {"budgeted", alarmed[1][months - 1].y},
                     {"usual_limit", limits[0]},
                     {"budgeted_limit", limits[1]}}};
  result.curves = {{{"each_tested", alarmed[0]}, {"budgeted", alarmed[1]}, {"one_hospital", tests}}};
  return result;
}

}  // namespace

Lesson crying_wolf_lesson() {
  return {
      "crying-wolf", {{"measures", {1, 2, 5, 10, 20}, 10}, {"months", {1, 3, 6, 9, 12}, 6}}, watch_steady_hospitals};
}

}  // namespace wardcheck
