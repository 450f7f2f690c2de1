#include <set>

#include "analyses/update/folds.h"
#include "analyses/update/handover.h"
#include "fixtures.h"
#include "support.h"

namespace wardcheck::test {

TEST_CASE("The fits and the closed test agree with R's glm", "[update]") {
  std::set<std::string> methods;
  for (const Fixture& expected : Fixture::expected("update.json").items()) {
    CAPTURE(expected.text("name"));
    const Doubles clusters = expected.has("clusters") ? expected["clusters"].numbers() : Doubles{};
    const UpdateFits fits = fit_updates(binary_scored(expected["truth"].numbers(), expected["risks"].numbers()),
                                        Rows(clusters.begin(), clusters.end()));
    for (const auto& [name, fit] : {std::pair{"intercept", &fits.intercept}, {"logistic", &fits.logistic}}) {
      CHECK_THAT(fit->coefficients, AllNear(expected[name]["coefficients"].numbers(), 1e-7));
      const auto error = [fit](uint32_t i) { return std::sqrt(fit->covariance[i][i]); };
      CHECK_THAT(collect(all_rows(fit->coefficients.size()), error), AllNear(expected[name]["errors"].numbers(), 1e-6));
    }
    CHECK_THAT(fits.p_against_none / expected.number("p_against_none"), Near(1, 1e-4));
    CHECK_THAT(fits.p_against_intercept / expected.number("p_against_intercept"), Near(1, 1e-4));
    CHECK(name_of(fits.closed_test()) == expected.text("method"));
    methods.insert(expected.text("method"));
  }
  CHECK(methods.size() == 3);
}

TEST_CASE("The closed test changes about one calibrated model in twenty, with clusters too", "[update]") {
  constexpr size_t kStudies = 600;
  for (const uint32_t rows_each : {1, 4}) {
    size_t changed = 0;
    for (uint64_t seed = 0; seed < kStudies; ++seed) {
      const Random random(seed, "calibrated");
      const Rows cluster_of = collect(all_rows(size_t{300} * rows_each), [&](uint32_t row) { return row / rows_each; });
      const Doubles logits = collect(cluster_of, [&](uint32_t cluster) { return random.normal_at(cluster) - 1; });
      const auto outcome = [&](uint32_t row) {
        return random.uniform_at(10'000 + cluster_of[row]) < expit(logits[row]) ? 1.0 : 0.0;
      };
      const UpdateFits fits =
          fit_updates(binary_scored(collect(all_rows(logits.size()), outcome), collect(logits, expit)),
                      rows_each == 1 ? Rows{} : cluster_of);
      changed += fits.closed_test() == UpdateMethod::none ? 0 : 1;
    }
    CAPTURE(rows_each, changed);
    CHECK_THAT(share(changed, kStudies), Near(0.05, 0.025));
  }
}

TEST_CASE("The closed test holds its level with twenty wards whose outcomes go together", "[update]") {
  constexpr size_t kStudies = 1000;
  const Rows ward_of = collect(all_rows(400), [](uint32_t row) { return row / 20; });
  size_t changed = 0;
  for (uint64_t seed = 0; seed < kStudies; ++seed) {
    const Random random(seed, "wards");
    const Doubles risks =
        collect(all_rows(ward_of.size()), [&](uint32_t row) { return expit(random.normal_at(row) - 1); });
    // Half of the rows share their ward's draw, which leaves every risk true.
    const auto outcome = [&](uint32_t row) {
      return random.uniform_at(row % 2 == 0 ? 10'000 + ward_of[row] : 20'000 + row) < risks[row] ? 1.0 : 0.0;
    };
    const UpdateFits fits = fit_updates(binary_scored(collect(all_rows(risks.size()), outcome), risks), ward_of);
    changed += fits.closed_test() == UpdateMethod::none ? 0 : 1;
  }
  CHECK_THAT(share(changed, kStudies), Near(0.05, 0.02));
}

TEST_CASE("Folds keep clusters whole and share out the events", "[update]") {
  const Rows cluster_of = collect(all_rows(600), [](uint32_t row) { return row / 3; });
  const Doubles truth = collect(all_rows(600), [](uint32_t row) { return row % 30 == 0 ? 1.0 : 0.0; });
  const Rows fold_of = deal_folds(truth, cluster_of, 1);
  Doubles events(kFolds);
  for (size_t row = 0; row < truth.size(); ++row) {
    CHECK(fold_of[row] == fold_of[row - (row % 3)]);
    events[fold_of[row]] += truth[row];
  }
  CHECK(events == Doubles(kFolds, 2));
  CHECK(std::ranges::count(fold_of, 0U) == 60);
}

TEST_CASE("A fold's risks come from the other folds alone", "[update]") {
  // With one risk for all, a new intercept gives the event rate of the rows that were fitted.
  Doubles updated(6, kMissing);
  predict_fold(binary_scored({1, 1, 1, 0, 0, 0}, Doubles(6, 0.9)), {0, 0, 1, 1, 2, 2}, 0, false, updated);
  CHECK_THAT(updated, AllNear({0.25, 0.25, kMissing, kMissing, kMissing, kMissing}, 1e-9));
}

TEST_CASE("A model's name gives a safe file name of its own", "[update]") {
  CHECK(stem_for("../risk (a/b): 30d", {}) == "_._risk (a_b)_ 30d");
  CHECK(stem_for("a/b", {"A_b"}) == "a_b_");
  CHECK(stem_for(std::string(99, 'x') + "é", {}) == std::string(99, 'x'));
}

}  // namespace wardcheck::test
