// Every measure against scikit-learn and R.
#include "fixtures.h"
#include "measuring.h"
#include "metrics/describe.h"
#include "metrics/sample_size.h"
#include "metrics/thresholds.h"

namespace wardcheck::test {
namespace {

constexpr double kFitted = 1e-7;

Scored binary_of(const Fixture& one, const std::string& scores = "scores") {
  return binary_scored(one["truth"].numbers(), one[scores].numbers(), one["threshold"].number());
}

void check_estimates(const Fixture& one, const Scored& scored, Task task = Task::binary) {
  CAPTURE(one["name"].text());
  const Measured measured = measure_all(scored, task);
  // A new metric needs a reference value too.
  CHECK(one["metrics"].keys().size() == measured.size());
  for (const auto& [name, statistic] : measured) {
    CAPTURE(name);
    CHECK_THAT(statistic.point, Near(one["metrics"][name]["estimate"].number(), 1e-9));
  }
}

void check_label_aurocs(const Fixture& one, const Scored& scored) {
  Doubles aurocs;
  for (size_t label = 0; label < scored.labels(); ++label) {
    aurocs.push_back(
        measure_once(*find_metric(kind_of(Task::binary).metrics().all, "auroc"), label_view(scored, label)));
  }
  CHECK_THAT(aurocs, AllNear(one["per_label_auroc"].numbers()));
}

void check_interval(const Statistic& statistic, const Fixture& expected) {
  const Estimate estimate = to_estimate(statistic, 0.95);
  CHECK_THAT(estimate.lower, Near(expected["lower"].number(), kFitted));
  CHECK_THAT(estimate.upper, Near(expected["upper"].number(), kFitted));
}

}  // namespace

TEST_CASE("Binary estimates and counts agree with scikit-learn and R", "[reference]") {
  for (const Fixture& one : Fixture::expected("binary.json").items()) {
    const Scored scored = binary_of(one);
    check_estimates(one, scored);
    const Confusion counts = Thresholds(scored).at(scored.thresholds[0]).counts;
    const Fixture expected = one["counts"];
    CHECK(Doubles{counts.tp, counts.fp, counts.fn, counts.tn} ==
          Doubles{expected["tp"].number(), expected["fp"].number(), expected["fn"].number(), expected["tn"].number()});
  }
}

TEST_CASE("DeLong, Wilson, log-ratio, Wald and sandwich intervals agree with R", "[reference]") {
  size_t clustered_cases = 0;
  for (const Fixture& one : Fixture::expected("binary.json").items()) {
    CAPTURE(one["name"].text());
    const Scored scored = binary_of(one);
    Measured measured = measure_all(scored);
    for (const char* name : {"auroc_delong", "sensitivity", "specificity", "ppv", "npv", "flag_rate", "oe_ratio"}) {
      CAPTURE(name);
      check_interval(measured.at(name), one["metrics"][name]);
    }
    if (one.has("clusters")) {
      Design design = design_for(scored, 1);
      for (const Fixture& name : one["clusters"].items()) design.cluster_of.push_back(std::stoi(name.text().substr(1)));
      measured = measure_all(scored, design);
      ++clustered_cases;
    }
    for (const char* name : {"calibration_intercept", "calibration_slope"}) {
      CAPTURE(name);
      check_interval(measured.at(name), one["metrics"][name]);
    }
  }
  CHECK(clustered_cases > 0);
}

TEST_CASE("DeLong's paired test agrees with pROC", "[reference]") {
  for (const Fixture& one : Fixture::expected("binary.json").items()) {
    const Scored a = binary_of(one);
    const Scored b = binary_of(one, "scores_b");
    Doubles differences = Ranks(a.truth[0], a.scores[0]).placements();
    std::ranges::transform(differences, Ranks(b.truth[0], b.scores[0]).placements(), differences.begin(), std::minus{});
    const Metric& auroc = *find_metric(kind_of(Task::binary).metrics().all, "auroc");
    const double z = (measure_once(auroc, a) - measure_once(auroc, b)) / delong_standard_error(a.truth[0], differences);
    CHECK_THAT(normal_two_sided_p(z) / one["paired_delong"]["p_value"].number(), Near(1, kFitted));
  }
}

TEST_CASE("Sample sizes agree with R", "[reference]") {
  for (const Fixture& one : Fixture::expected("binary.json").items()) {
    const Fixture sizes = one["sample_sizes"];
    const Doubles expected{sizes["oe_ratio"].number(), sizes["calibration_slope"].number(), sizes["auroc"].number()};
    const double auroc = one["metrics"]["auroc"]["estimate"].number();
    const auto largest = static_cast<size_t>(std::ranges::max(expected));
    const SampleSize size = sample_size(binary_of(one), auroc, largest);
    CHECK(Doubles{size.for_oe_ratio, size.for_calibration_slope, size.for_auroc} == expected);
    CHECK(size.enough);
    CHECK_FALSE(sample_size(binary_of(one), auroc, largest - 1).enough);
  }
}

TEST_CASE("Multiclass measures agree with scikit-learn", "[reference]") {
  for (const Fixture& one : Fixture::expected("multiclass.json").items()) {
    const Columns scores = one["scores"].columns();
    const Doubles classes = one["truth"].numbers();
    Columns truth(scores.size(), Doubles(classes.size()));
    for (size_t row = 0; row < classes.size(); ++row) truth[whole(classes[row])][row] = 1;
    const Scored scored = kind_of(Task::multiclass).scored(truth, scores, Doubles(scores.size(), kMissing));
    check_estimates(one, scored, Task::multiclass);
    check_label_aurocs(one, scored);
    Columns confusion(scores.size(), Doubles(scores.size()));
    for (size_t label = 0; label < scores.size(); ++label) {
      for (size_t row = 0; row < classes.size(); ++row)
        confusion[whole(classes[row])][label] += scored.flagged[label][row];
    }
    CHECK(confusion == one["confusion"].columns());
  }
}

TEST_CASE("Multilabel measures agree with scikit-learn", "[reference]") {
  for (const Fixture& one : Fixture::expected("multilabel.json").items()) {
    const Columns scores = one["scores"].columns();
    const Scored scored = kind_of(Task::multilabel).scored(one["truth"].columns(), scores, Doubles(scores.size(), 0.5));
    check_estimates(one, scored, Task::multilabel);
    check_label_aurocs(one, scored);
  }
}

TEST_CASE("Regression measures agree with scikit-learn", "[reference]") {
  for (const Fixture& one : Fixture::expected("regression.json").items()) {
    check_estimates(one,
                    kind_of(Task::regression).scored({one["truth"].numbers()}, {one["scores"].numbers()}, {kMissing}),
                    Task::regression);
  }
}

TEST_CASE("Means, standard deviations and the KS distance agree with NumPy and SciPy", "[reference]") {
  for (const Fixture& one : Fixture::expected("distances.json")["numeric"].items()) {
    CAPTURE(one["name"].text());
    for (const std::string side : {"reference", "current"}) {
      CHECK_THAT(moments(one[side].numbers()).mean, Near(one["mean_" + side].number()));
      CHECK_THAT(moments(one[side].numbers()).sd(), Near(one["std_" + side].number()));
    }
    CHECK_THAT(ks_gap(sorted_observed(one["reference"].numbers()), sorted_observed(one["current"].numbers())).distance,
               Near(one["ks_distance"].number()));
  }
}

TEST_CASE("Normal and Student quantiles agree with R", "[reference]") {
  const Fixture quantiles = Fixture::expected("quantiles.json");
  for (const Fixture& one : quantiles["normal_quantile"].items()) {
    const double p = one["p"].number();
    CAPTURE(p);
    // A level near 1 holds few of the tail's digits.
    CHECK_THAT(normal_critical(std::abs((2 * p) - 1)),
               Near(std::abs(one["value"].number()), 1e-12 + (1e-16 / std::min(p, 1 - p))));
  }
  for (const Fixture& one : quantiles["normal_upper_tail"].items()) {
    const double z = one["z"].number();
    CAPTURE(z);
    const double tail = normal_two_sided_p(z) / 2;
    CHECK_THAT((z < 0 ? 1 - tail : tail) / one["value"].number(), Near(1, 1e-11));
  }
  for (const Fixture& one : quantiles["t_quantile"].items()) {
    CAPTURE(one["p"].number(), one["df"].number());
    CHECK_THAT(student_critical(std::abs((2 * one["p"].number()) - 1), whole(one["df"].number())),
               Near(std::abs(one["value"].number()), 1e-9));
  }
}

}  // namespace wardcheck::test
