#include "metrics/thresholds.h"

#include "support.h"

namespace wardcheck::test {

TEST_CASE("A threshold that is found is the shortest decimal that flags the same patients", "[thresholds]") {
  const Thresholds thresholds(binary_scored({0, 0, 1, 1}, {0.0123, 0.098851, 0.098858, 0.7312}));
  CHECK(thresholds.for_flag_rate(0.25) == 0.7);
  CHECK(thresholds.for_flag_rate(0.5) == 0.098858);
  CHECK(thresholds.for_flag_rate(0.75) == 0.09);
  CHECK(thresholds.for_flag_rate(1) == 0.01);
  CHECK(thresholds.for_sensitivity(0.5) == 0.7);
}

TEST_CASE("A threshold gives the same counts when its text is read back", "[thresholds]") {
  Random random(1, "thresholds");
  const Scored scored = random_scored(random, Task::binary, 500, 100'000);
  const Thresholds thresholds(scored);
  for (size_t flagged = 1; flagged < 500; flagged += 7) {
    const double score = thresholds.scores()[500 - flagged];
    const double typed = std::stod(number_text(thresholds.for_flag_rate(thresholds.at(score).flag_rate)));
    CHECK(thresholds.at(typed).counts.flagged() == thresholds.at(score).counts.flagged());
  }
}

TEST_CASE("A rare outcome is counted in a base that shows its true alerts", "[thresholds]") {
  // Of 50,000 patients 20 have the outcome. The threshold flags 100, of whom 10 have it.
  Doubles truth(50'000);
  Doubles scores(50'000, 0.001);
  std::fill_n(scores.begin(), 100, 0.1);
  std::fill_n(truth.begin() + 90, 20, 1);
  const Workload workload = Thresholds(binary_scored(truth, scores)).at(0.1).workload;
  CHECK((Doubles{workload.base, workload.flagged, workload.found, workload.missed}) == Doubles{100'000, 200, 20, 20});
}

}  // namespace wardcheck::test
