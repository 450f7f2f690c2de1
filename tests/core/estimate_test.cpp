#include "uncertainty/estimate.h"

#include "measuring.h"

namespace wardcheck::test {
namespace {

// The replicates 0, 1, 2 and so on, then some that are undefined.
Statistic counting(size_t defined, size_t undefined = 0) {
  Statistic statistic{.point = 1, .status = kEvaluated, .method = "percentile_bootstrap"};
  for (size_t i = defined; i > 0; --i) statistic.replicates.push_back(static_cast<double>(i - 1));
  statistic.replicates.resize(defined + undefined, kMissing);
  return statistic;
}

double quotient(std::span<const double> both) { return both[0] / both[1]; }

}  // namespace

TEST_CASE("A percentile interval interpolates between the defined replicates", "[estimate]") {
  const Estimate estimate = to_estimate(counting(21, 2), 0.95);
  CHECK_THAT((Doubles{estimate.estimate, estimate.lower, estimate.upper}), AllNear({1, 0.5, 19.5}));
  CHECK(estimate.method == "percentile_bootstrap");
}

TEST_CASE("An interval needs 20 defined replicates, and 80% of them all", "[estimate]") {
  CHECK(to_estimate(counting(20), 0.95).has_interval());
  CHECK(to_estimate(counting(80, 20), 0.95).has_interval());
  CHECK(to_estimate(counting(19), 0.95).interval_status == "insufficient_valid_resamples");
  const Estimate estimate = to_estimate(counting(79, 21), 0.95);
  CHECK(estimate.interval_status == "insufficient_valid_resamples");
  CHECK(estimate.exists());
  CHECK(std::isnan(estimate.lower));
}

TEST_CASE("A derived statistic combines replicate by replicate", "[estimate]") {
  const Statistic a{.point = 6, .status = kEvaluated, .replicates = {1, 4, 9}};
  const Statistic b{.point = 3, .status = kEvaluated, .replicates = {2, 0, kMissing}};
  const Statistic derived = derive({&a, &b}, quotient);
  CHECK(derived.point == 2);
  CHECK_THAT(derived.replicates, AllNear({0.5, kMissing, kMissing}));
}

TEST_CASE("A derived statistic says why it, or its interval, is absent", "[estimate]") {
  const Statistic sampled = counting(30);
  const Statistic absent{.status = "one_class"};
  const Statistic zero{.point = 0, .status = kEvaluated};
  const Statistic small{.point = 2, .status = kEvaluated, .withheld = "skipped_min_samples"};
  const Estimate none = to_estimate(derive({&sampled, &absent}, quotient), 0.95);
  CHECK(none.status == "one_class");
  CHECK(none.interval_status == "undefined_point_estimate");
  CHECK(derive({&sampled, &zero}, quotient, "zero_reference").status == "zero_reference");
  CHECK(to_estimate(derive({&sampled, &small}, quotient), 0.95).interval_status == "skipped_min_samples");
}

TEST_CASE("Wilson's interval for none or all of n ends at exactly 0 or 1", "[estimate]") {
  constexpr double kSquaredCritical = 3.841458820694124;
  CHECK(wilson(0, 10, 0.95).lower == 0);
  CHECK(wilson(1, 10, 0.95).upper == 1);
  CHECK_THAT(wilson(0, 10, 0.95).upper, Near(kSquaredCritical / (10 + kSquaredCritical)));
}

TEST_CASE("DeLong's error needs two patients in each class", "[estimate]") {
  CHECK(std::isnan(delong_standard_error(Doubles{0, 0, 1}, Doubles{1, 0, 0.5})));
  CHECK_THAT(delong_standard_error(Doubles{0, 0, 1, 1}, Doubles{1, 0.5, 0.5, 1}), Near(std::sqrt(0.125)));
}

TEST_CASE("An interval is widened to hold its own estimate", "[estimate]") {
  Statistic statistic = counting(21);
  statistic.point = 25;
  const Estimate estimate = to_estimate(statistic, 0.95);
  CHECK_THAT((Doubles{estimate.lower, estimate.upper}), AllNear({0.5, 25}));
}

TEST_CASE("With few events an AUROC has Student's interval on the logit scale", "[estimate]") {
  // The replicates have a sample SD of 0.05. With 15 events there are 21 degrees of freedom, and R's qt gives 2.079614.
  Statistic auroc{.point = 0.8, .status = kEvaluated, .support = {&risk_metric("auroc"), 15, 85}};
  for (int i = 0; i < 20; ++i) auroc.replicates.push_back(0.8 + ((i % 2 == 0 ? 0.05 : -0.05) * std::sqrt(0.95)));
  const Estimate estimate = to_estimate(auroc, 0.95);
  const double factor = std::exp(2.079614 * 0.05 / 0.16);
  CHECK_THAT((Doubles{estimate.lower, estimate.upper}),
             AllNear({4 / (4 + factor), 4 * factor / (1 + (4 * factor))}, 1e-6));
  CHECK(estimate.method == "logit_bootstrap_t");
  auroc.support.fewest = 100;
  CHECK(to_estimate(auroc, 0.95).method != "logit_bootstrap_t");
}

TEST_CASE("Two events that are ranked perfectly give no interval of no width", "[estimate]") {
  Doubles truth(40);
  truth[38] = truth[39] = 1;
  const Measured measured =
      measure_all(binary_scored(truth, collect(all_rows(40), [](uint32_t i) { return share(i + 1, 42); }), 0.99));
  for (const auto& [name, statistic] : measured) {
    CAPTURE(name);
    const Estimate estimate = to_estimate(statistic, 0.95);
    CHECK((!estimate.has_interval() || estimate.lower < estimate.upper));
  }
  // At Newcombe's lower limit c, 1 - c is 1.96 standard errors of an AUROC of c.
  const Estimate auroc = to_estimate(measured.at("auroc"), 0.95);
  const double c = auroc.lower;
  CHECK(auroc.method == "newcombe");
  CHECK(auroc.upper == 1);
  CHECK_THAT(1 - c,
             Near(1.959964 * std::sqrt(c * (1 - c) * (1 + (19 * (((1 - c) / (2 - c)) + (c / (1 + c))))) / 76), 1e-6));
  CHECK(c < 0.7);
  CHECK(to_estimate(measured.at("auroc_delong"), 0.95).interval_status == "no_variation");
}

TEST_CASE("O/E's interval narrows as the risks sharpen, and with no events is Poisson's", "[estimate]") {
  // O = E = 1, so each patient adds (y - p)² to the variance.
  CHECK_THAT(observed_over_expected(Doubles{1, 0}, Doubles{0.9, 0.1}, 0.95).upper,
             Near(std::exp(1.959964 * std::sqrt(0.02)), 1e-6));
  CHECK_THAT(observed_over_expected(Doubles{0, 0}, Doubles{0.5, 0.5}, 0.95).upper, Near(3.688879, 1e-6));
}

TEST_CASE("The tails of Student's and the chi-square distributions agree with their tables", "[estimate]") {
  CHECK_THAT((Doubles{student_two_sided_p(12.706205, 1), student_two_sided_p(-2.228139, 10),
                      student_two_sided_p(2.079614, 21)}),
             AllNear({0.05, 0.05, 0.05}, 1e-6));
  CHECK_THAT((Doubles{chi_square_p(3.841459, 1), chi_square_p(5.991465, 2), chi_square_p(7.814728, 3)}),
             AllNear({0.05, 0.05, 0.05}, 1e-6));
}

TEST_CASE("Holm's adjustment steps down, never falls, stops at 1 and skips missing values", "[estimate]") {
  CHECK_THAT(holm(Doubles{0.04, kMissing, 0.01, 0.03, 0.005}), AllNear({0.06, kMissing, 0.03, 0.06, 0.02}));
  CHECK_THAT(holm(Doubles{0.6, 0.7}), AllNear({1, 1}));
}

}  // namespace wardcheck::test
