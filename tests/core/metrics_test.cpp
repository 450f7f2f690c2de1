// Cases small enough to work by hand, and cohorts in which a measure does not exist.
#include <map>
#include <numbers>

#include "measuring.h"
#include "metrics/describe.h"
#include "metrics/sample_size.h"
#include "metrics/thresholds.h"

namespace wardcheck::test {
namespace {

using Statuses = std::map<std::string, std::string_view>;

// The metrics that have no value, and why.
Statuses undefined_in(const Measured& measured) {
  Statuses statuses;
  for (const auto& [name, statistic] : measured) {
    CAPTURE(name);
    CHECK(std::isfinite(statistic.point) == (statistic.status == kEvaluated));
    if (statistic.status != kEvaluated) statuses[name] = statistic.status;
  }
  return statuses;
}

Statuses with_curve(std::string_view status, Statuses others = {}) {
  for (const char* name : {"calibration_slope", "ici", "e50", "e90", "emax"}) others[name] = status;
  return others;
}

struct Level {
  double score;
  size_t events;
  size_t rows;
};

Scored levels(std::initializer_list<Level> all, double threshold = 0.5, bool probabilities = true) {
  Doubles truth;
  Doubles scores;
  for (const Level& level : all) {
    truth.insert(truth.end(), level.events, 1);
    truth.insert(truth.end(), level.rows - level.events, 0);
    scores.insert(scores.end(), level.rows, level.score);
  }
  return binary_scored(truth, scores, threshold, probabilities);
}

}  // namespace

TEST_CASE("With two levels of risk the fits pass through the observed rates", "[metrics]") {
  const Scored scored = levels({{0.2, 10, 40}, {0.8, 30, 40}});
  const Measured measured = measure_all(scored);
  CHECK_THAT(measured.at("calibration_slope").point, Near(std::log(3) / std::log(4), 1e-9));
  CHECK_THAT(measured.at("calibration_intercept").point, Near(0, 1e-9));
  CHECK_THAT(measured.at("emax").point, Near(0.05, 1e-9));
  const auto [fitted, error] = SmoothCalibration(scored).at(0.8);
  CHECK_THAT(fitted, Near(std::log(3), 1e-9));
  CHECK_THAT(error, Near(std::sqrt((1.0 / 10) + (1.0 / 30)), 1e-6));
}

TEST_CASE("Risks of exactly 0 and 1 are clipped for logit measures only", "[metrics]") {
  const Measured measured = measure_all(levels({{0, 5, 20}, {1, 15, 20}}));
  CHECK(undefined_in(measured).empty());
  CHECK(measured.at("brier").point == 0.25);
  CHECK(measured.at("oe_ratio").point == 1);
  CHECK_THAT(measured.at("log_loss").point, Near(0.25 * 52 * std::numbers::ln2));
  CHECK_THAT(measured.at("calibration_slope").point, Near(std::log(3) / std::log(1e8 - 1), 1e-9));
}

TEST_CASE("A model that is wrong by orders of magnitude still gets its intercept and slope", "[metrics]") {
  const Measured measured = measure_all(levels({{1e-30, 10, 40}, {1e-20, 30, 40}}));
  CHECK_THAT(measured.at("calibration_slope").point, Near(std::log(9) / std::log(1e10), 1e-9));
  const Measured all_zero = measure_all(levels({{0, 10, 40}}));
  CHECK_THAT(all_zero.at("calibration_intercept").point, Near(std::log((1e8 - 1) / 3), 1e-9));
  CHECK(all_zero.at("oe_ratio").status == "no_expected_events");
}

TEST_CASE("A constant score is a coin toss with no slope", "[metrics]") {
  const Measured measured = measure_all(levels({{0.1, 10, 40}}));
  CHECK(undefined_in(measured) == with_curve("constant_prediction", {{"ppv", "none_flagged"}}));
  CHECK(measured.at("auroc").point == 0.5);
  CHECK(measured.at("average_precision").point == 0.25);
  CHECK(measured.at("f1").point == 0);
  CHECK_THAT(measured.at("calibration_intercept").point, Near(std::log(3), 1e-9));
}

TEST_CASE("Separated outcomes have no slope, and AUROC never flips", "[metrics]") {
  const Measured perfect = measure_all(levels({{0.2, 0, 20}, {0.7, 20, 20}}));
  CHECK(undefined_in(perfect) == with_curve("separation"));
  CHECK(perfect.at("auroc").point == 1);
  const Measured backwards = measure_all(levels({{0.2, 20, 20}, {0.7, 0, 20}}));
  CHECK(undefined_in(backwards) == with_curve("separation"));
  CHECK(backwards.at("auroc").point == 0);
  CHECK(undefined_in(measure_all(levels({{0.2, 0, 20}, {0.5, 5, 10}, {0.7, 20, 20}}))) == with_curve("separation"));
}

TEST_CASE("With one class, each measure that needs the other says so", "[metrics]") {
  Statuses no_events = with_curve("one_class", {{"auroc", "one_class"},
                                                {"auroc_delong", "one_class"},
                                                {"calibration_intercept", "one_class"},
                                                {"scaled_brier", "one_class"}});
  Statuses all_events = no_events;
  no_events["sensitivity"] = no_events["average_precision"] = "no_events";
  all_events["specificity"] = "no_non_events";
  const Scored scored = levels({{0.2, 0, 20}, {0.7, 0, 20}});
  const Measured measured = measure_all(scored);
  CHECK(undefined_in(measured) == no_events);
  CHECK(measured.at("oe_ratio").point == 0);
  // No events where 18 were due. The upper limit of a Poisson count of 0 is 3.689.
  CHECK_THAT(to_estimate(measured.at("oe_ratio"), 0.95).upper, Near(3.688879 / 18, 1e-6));
  CHECK(std::isnan(sample_size(scored, kMissing, 40).required));
  CHECK(undefined_in(measure_all(levels({{0.2, 20, 20}, {0.7, 20, 20}}))) == all_events);
}

TEST_CASE("A points score ranks and flags, but gets no measure that needs a risk", "[metrics]") {
  const Scored scored = levels({{0, 10, 40}, {5, 30, 40}}, 5, false);
  const Measured measured = measure_all(scored);
  Statuses expected = with_curve("not_a_probability");
  for (const char* name : {"oe_ratio", "calibration_intercept", "brier", "scaled_brier", "log_loss", "net_benefit"})
    expected[name] = "not_a_probability";
  CHECK(undefined_in(measured) == expected);
  CHECK(measured.at("auroc").point == 0.75);
  CHECK(measured.at("sensitivity").point == 0.75);
  CHECK(std::isnan(Thresholds(binary_scored(scored.truth[0], scored.scores[0], 0.5, false)).at(0.5).net_benefit));
  CHECK(std::isnan(sample_size(scored, 0.75, 80).for_oe_ratio));
}

TEST_CASE("Net benefit needs a threshold strictly between 0 and 1", "[metrics]") {
  CHECK(undefined_in(measure_all(levels({{0.2, 10, 40}, {0.8, 30, 40}}, 0))) ==
        Statuses{{"net_benefit", "no_usable_threshold"}, {"npv", "all_flagged"}});
  CHECK(std::isnan(net_benefit({1, 1, 1, 1}, 1)));
}

TEST_CASE("A constant target has no R squared, and a constant prediction no slope", "[metrics]") {
  const Doubles constant(3, 0.1);
  const Doubles varying{1, 2, 4};
  CHECK(undefined_in(measure_all(kind_of(Task::regression).scored({constant}, {varying}, {kMissing}),
                                 Task::regression)) == Statuses{{"r2", "constant_target"}});
  CHECK(undefined_in(measure_all(kind_of(Task::regression).scored({varying}, {constant}, {kMissing}),
                                 Task::regression)) == Statuses{{"calibration_slope", "constant_prediction"}});
  CHECK(moments(constant).variance == 0);
}

TEST_CASE("Any tiny cohort of extreme risks gives a number or a reason", "[metrics]") {
  const Doubles risks{0, 1e-300, 1e-8, 0.3, std::nextafter(0.3, 1), 0.5, 1 - 0x1p-53, 1};
  for (uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed, "tiny");
    Doubles truth(1 + random.next_below(12));
    Doubles scores;
    for (double& outcome : truth) {
      outcome = random.next_below(2);
      scores.push_back(risks[random.next_below(risks.size())]);
    }
    const Scored scored = binary_scored(truth, scores);
    Design design = design_for(scored, 2);
    design.options.min_samples = 1;
    for (const auto& [name, status] : undefined_in(measure_all(scored, design))) {
      CAPTURE(name);
      CHECK((status != "not_run" && status != "undefined"));
    }
  }
}

TEST_CASE("A measure with a target is judged by its distance from it", "[metrics]") {
  const auto goodness = [](std::string_view name, double value) {
    return find_metric(kind_of(Task::binary).metrics().all, name)->goodness(value);
  };
  CHECK(goodness("auroc", 0.75) == 0.75);
  CHECK(goodness("brier", 0.25) == -0.25);
  CHECK(goodness("calibration_intercept", -0.5) == -0.5);
  CHECK(goodness("calibration_slope", 1.25) == -0.25);
  CHECK_THAT((Doubles{goodness("oe_ratio", 2), goodness("oe_ratio", 0.5), goodness("oe_ratio", 0)}),
             AllNear({-std::numbers::ln2, -std::numbers::ln2, kMissing}));
  CHECK_FALSE(find_metric(kind_of(Task::binary).metrics().all, "flag_rate")->comparable());
}

TEST_CASE("An operating point counts patients per thousand and those at the edge", "[metrics]") {
  const Scored scored = levels({{0.1, 1, 5}, {0.2 - 5e-7, 0, 1}, {0.2, 1, 4}});
  const OperatingPoint point = Thresholds(scored).at(0.2);
  CHECK(Doubles{point.flagged_per_thousand, point.found_per_thousand, point.missed_per_thousand} ==
        Doubles{400, 100, 100});
  CHECK(point.flagged_per_event_found == 4);
  CHECK(point.near_threshold == 5);
  CHECK_THAT(point.net_benefit, Near(0.1 - (0.3 * 0.25)));
  CHECK_THAT(point.net_benefit_treat_all, Near(0.2 - (0.8 * 0.25)));
}

TEST_CASE("Quantiles interpolate, histograms keep outliers, and groups never split a tie", "[metrics]") {
  CHECK(quantile(Doubles{1, 2, 10}, 0.75) == 6);
  CHECK(quantile(Doubles{1, 2, 10}, 1) == 10);
  CHECK(histogram(Doubles{-1, 0.25, 0.5, 1, 7, kMissing}, 0, 1, 2).counts == Doubles{2, 3});
  const Scored scored = levels({{0.1, 3, 15}, {0.2, 1, 5}, {0.6, 3, 5}, {0.9, 9, 15}});
  Doubles sizes_and_rates;
  for (const Spread& group : spread_along(scored.scores[0], scored.truth[0], 4))
    append(sizes_and_rates, Doubles{static_cast<double>(group.n), group.mean});
  CHECK_THAT(sizes_and_rates, AllNear({15, 0.2, 10, 0.4, 15, 0.6}));
}

TEST_CASE("A metric is private until it declares what it discloses", "[metrics]") {
  CHECK_FALSE(Metric{.name = "new"}.may_be_released());
  Strings kept_private;
  for (const Metric& metric : all_metrics()) {
    CAPTURE(metric.name);
    if (!metric.may_be_released()) kept_private.emplace_back(metric.name);
    CHECK(metric.uses_threshold == (metric.discloses == Discloses::confusion_counts));
  }
  CHECK(kept_private ==
        Strings{"observed_risk", "ici", "e50", "e90", "emax", "observed_risk", "ici", "e50", "e90", "emax"});
}

}  // namespace wardcheck::test
