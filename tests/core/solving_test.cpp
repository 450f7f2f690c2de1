// A reader of the public receipt who solves for counts by rounding and by search, which linear algebra would miss.
#include "open_study.h"

namespace wardcheck::test {
namespace {

constexpr double kMinimum = 11;
constexpr std::string_view kPolicy = R"({"schema_version": "release-policy/v1", "id": "p", "enabled": true,
    "require_privacy_audit": false, "min_cell_size": 11, "include_degradation": true, "public_shift_features": ["dose"]})";

bool is_small(double count) { return count > 0 && count < kMinimum; }

// Risks within 0.002 of 0 or 1, of which `wrong` of each outcome are on the wrong side.
std::string sharp_cohort(Random& random, size_t events, size_t wrong) {
  return table_text("target,prediction", 3 * events, [&](size_t i) {
    const bool event = i < events;
    const bool high = event != (i % events < wrong && i < 2 * events);
    const double edge = 0.002 * next_uniform(random);
    return concat(int(event), ",", high ? 1 - edge : edge);
  });
}

// The doses of all but `dosed` patients are 0.
std::string dosed_cohort(Random& random, std::string_view prefix, size_t patients, size_t dosed, double lowest) {
  return table_text("sample_id,target,prediction,dose", patients, [&](size_t i) {
    return concat(prefix, i, ",", i % 2, ",", next_uniform(random), ",", i < dosed ? lowest + next_uniform(random) : 0);
  });
}

}  // namespace

TEST_CASE("No small count of errors can be had from sharp risks, at any threshold", "[disclosure]") {
  size_t solved = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed, "sharp risks");
    const size_t events = 80 + random.next_below(60);
    const size_t wrong = 1 + random.next_below(20);
    // The second threshold lies among the high risks, so that its own confusion counts may all be large.
    const double threshold = seed % 2 == 0 ? 0.5 : 0.9990;
    OpenStudy study(sharp_cohort(random, events, wrong));
    study.run(concat(R"("uncertainty.resamples": 20, "evaluation.threshold": )", threshold));
    const Fixture evaluation = Fixture::parse(study.release(kPolicy).text("receipt")).at("shareable.evaluation");
    const auto n = static_cast<double>(3 * events);
    const auto observed = static_cast<double>(events);
    // O/E is 1 here, so the errors are half of each kind, and each adds 1/O² to the variance of its logarithm.
    const Fixture intervals = evaluation.at("uncertainty.metrics");
    const double error =
        !intervals.has("oe_ratio")
            ? kMissing
            : std::log(intervals.number("oe_ratio.upper") / evaluation.number("metrics.oe_ratio")) / 1.959964;
    const auto released = [metrics = evaluation["metrics"]](const char* name) {
      return metrics.has(name) ? metrics.number(name) : kMissing;
    };
    for (const double errors : {n * released("brier"), (1 - released("scaled_brier")) * observed * (n - observed) / n,
                                std::pow(error * observed, 2)}) {
      if (std::isnan(errors)) continue;
      CAPTURE(seed, wrong, errors);
      ++solved;
      REQUIRE(std::round(errors / 2) == double(wrong));
      CHECK_FALSE(is_small(double(wrong)));
    }
    CHECK((evaluation["metrics"].has("log_loss") <= !is_small(double(wrong))));
    CHECK(evaluation["metrics"].has("auroc"));
  }
  CHECK(solved >= 20);
}

TEST_CASE("No small count can be had from a KS distance", "[disclosure]") {
  size_t solved = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed, "distances");
    // The sizes are prime, so that one pair of counts at most gives each distance.
    constexpr size_t kThen = 211;
    constexpr size_t kNow = 199;
    const size_t dosed_then = seed % 2 == 0 ? 0 : 40;
    const size_t dosed_now = 9 + random.next_below(seed % 4 < 2 ? 5 : 60);
    OpenStudy study(dosed_cohort(random, "now", kNow, dosed_now, 0.9 * next_uniform(random)));
    study.table("reference.csv", dosed_cohort(random, "then", kThen, dosed_then, 0.01));
    study.run(
        R"("uncertainty.enabled": false, "diagnostics": {"reference_path": "reference.csv", "numeric_metadata": "dose"})");
    const Fixture distributions = Fixture::parse(study.release(kPolicy).text("receipt"))
                                      .at("shareable.evaluation.degradation_summary.distributions");
    if (!distributions.has("dose")) continue;
    CHECK_FALSE(is_small(double(dosed_now)));
    const double distance = distributions.number("dose.ks_distance");
    for (size_t above_then = 0; above_then <= dosed_then; ++above_then) {
      for (size_t above_now = 0; above_now <= dosed_now; ++above_now) {
        if (!(std::abs(std::abs(share(above_then, kThen) - share(above_now, kNow)) - distance) < 1e-12)) continue;
        CAPTURE(seed, above_then, above_now);
        ++solved;
        CHECK_FALSE((is_small(double(above_then)) || is_small(double(above_now))));
      }
    }
  }
  CHECK(solved >= 10);
}

}  // namespace wardcheck::test
