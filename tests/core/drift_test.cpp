#include <catch2/generators/catch_generators.hpp>

#include "open_study.h"

namespace wardcheck::test {
namespace {

// `n` patients of one site, whose predictions are all too high by `error`, give or take `spread`.
struct Group {
  std::string site;
  size_t n;
  double error;
  double spread = 0;
};

std::string errors_table(std::string_view prefix, const std::vector<Group>& groups) {
  std::string text = "sample_id,patient,site,target,prediction\n";
  size_t id = 0;
  for (const Group& group : groups) {
    for (size_t i = 0; i < group.n; ++i, ++id) {
      const double error = group.error + (i % 2 == 0 ? group.spread : -group.spread);
      text += concat(prefix, id, ",p", id, ",", group.site, ",", id, ",", double(id) + error, "\n");
    }
  }
  return text;
}

Fixture drift_between(std::string_view reference, std::string_view current, std::string_view settings) {
  return OpenStudy(current)
      .table("reference.csv", reference)
      .evaluate(concat(R"("diagnostics.reference_path": "reference.csv", )", settings));
}

constexpr std::string_view kBySite = R"("input": {"task_type": "regression", "slice_columns": ["site"]},
    "evaluation.primary_metric": "mae", "uncertainty.resamples": 100)";
constexpr std::string_view kIndependent = R"(, "diagnostics.independent_cohorts": true)";
constexpr std::string_view kSliceIntervals = R"(, "uncertainty.include_slices": true)";

Fixture drift(const std::vector<Group>& reference, const std::vector<Group>& current, std::string_view settings = "",
              std::string_view current_prefix = "c") {
  return drift_between(errors_table("r", reference), errors_table(current_prefix, current), concat(kBySite, settings));
}

Fixture summary_of(const Fixture& report) { return report.at("models.0.degradation_summary"); }

bool finds(const Fixture& report, std::string_view code) {
  return std::ranges::count(report["findings"].each("code"), code) > 0;
}

std::string feature_table(std::string_view prefix, const Fixture& values) {
  const auto items = values.items();
  return table_text("sample_id,target,prediction,x", items.size(), [&](size_t i) {
    return concat(prefix, i, ",", i, ",1,", items[i].dump() == "null" ? "" : items[i].dump());
  });
}

Fixture distribution_of(const Fixture& one, std::string_view kind) {
  const std::string settings = concat(R"("input.task_type": "regression", "uncertainty.enabled": false, "diagnostics.)",
                                      kind, R"(_metadata": ["x"])");
  return summary_of(drift_between(feature_table("r", one["reference"]), feature_table("c", one["current"]), settings))
      .at("distributions.x");
}

}  // namespace

TEST_CASE("Positive degradation means worse, whichever way a metric points", "[drift]") {
  const Fixture overall =
      summary_of(drift({{"a", 10, 2}}, {{"a", 10, -3}}, R"(, "diagnostics": {"degradation_threshold": 1,
          "practical_thresholds": {"rmse": 0.5}})"))["overall"];
  CHECK(overall["mae"].dump() ==
        R"({"reference":2.0,"current":3.0,"raw_delta_current_minus_reference":1.0,"degradation":1.0,)"
        R"("relative_degradation":0.5,"practical_threshold":1.0,"status":"within_threshold",)"
        R"("interval":{"status":"independence_not_declared","lower":null,"upper":null}})");
  CHECK(overall.text("rmse.status") == "degraded");
  // The target's variance is 8.25.
  CHECK_THAT(overall.number("r2.degradation"), Near(5 / 8.25));
  CHECK_THAT(overall.number("r2.raw_delta_current_minus_reference"), Near(-5 / 8.25));
  CHECK_THAT(overall.number("mean_error.degradation"), Near(1));
  CHECK_THAT(overall.number("mean_error.raw_delta_current_minus_reference"), Near(-5));

  CHECK(summary_of(drift({{"a", 10, 2}}, {{"a", 10, 1}})).text("overall.mae.status") == "improved");
  CHECK_FALSE(summary_of(drift({{"a", 10, 0}}, {{"a", 10, 1}})).at("overall.mae").has("relative_degradation"));
}

TEST_CASE("New, missing and small groups keep their counts, get no metrics and are not ranked", "[drift]") {
  const Fixture summary =
      summary_of(drift({{"better", 15, 3}, {"gone", 5, 1}, {"same", 10, 1}, {"small", 4, 1}, {"worse", 16, 1}},
                       {{"better", 20, 1}, {"new", 6, 1}, {"same", 5, 1}, {"small", 14, 1}, {"worse", 5, 4}}));
  CHECK(summary.keys() == Strings{"schema_version", "metric_basis", "metric", "n_reference", "n_current",
                                  "prevalence_threshold", "limitations", "overall", "slices", "ranked_slices",
                                  "distributions", "uncertainty"});
  const Fixture sites = summary.at("slices.site");
  for (const auto& [label, status] :
       {std::pair{"gone", "missing_slice"}, {"new", "new_slice"}, {"small", "skipped_min_slice_size"}}) {
    CHECK(sites[label].text("status") == status);
    CHECK(sites[label]["metrics"].dump() == "{}");
  }
  CHECK(sites.number("new.n_current") == 6);
  CHECK_THAT(sites.number("worse.prevalence_change"), Near(-0.22));
  CHECK(sites.at("worse.material_prevalence_change").is_true());
  // From 0.3 to 0.4 is exactly the threshold.
  CHECK_FALSE(sites.at("better.material_prevalence_change").is_true());
  CHECK(summary["ranked_slices"].each("value") == Strings{"worse", "same", "better"});
  CHECK(summary["ranked_slices"].each("status") == Strings{"degraded", "within_threshold", "improved"});
}

TEST_CASE("A change's interval is withheld for the first reason that applies", "[drift]") {
  const auto statuses = [](size_t n, std::string_view settings, std::string_view prefix) {
    const Fixture summary = summary_of(drift({{"a", 30, 2, 1}}, {{"a", n, 3, 1}}, settings, prefix));
    return concat(summary.text("overall.mae.interval.status"), " ",
                  summary.text("slices.site.a.metrics.mae.interval.status"));
  };
  const auto twice = [](std::string_view status) { return concat(status, " ", status); };
  const std::string asked = concat(kIndependent, kSliceIntervals);
  CHECK(statuses(10, concat(kSliceIntervals, R"(, "uncertainty.enabled": false)"), "r") == twice("disabled"));
  CHECK(statuses(10, kSliceIntervals, "r") == twice("independence_not_declared"));
  CHECK(statuses(10, asked, "r") == twice("overlapping_cohorts_not_supported"));
  CHECK(statuses(10, asked + R"(, "uncertainty.cluster_column": "patient")", "c") ==
        twice("overlapping_cohorts_not_supported"));
  CHECK(statuses(19, asked, "c") == twice("skipped_min_samples"));
  CHECK(statuses(20, asked, "c") == twice("evaluated"));
  CHECK(statuses(20, kIndependent, "c") == "evaluated disabled");

  const auto with_events = [](size_t events) {
    const auto cohort = [](std::string_view prefix, size_t count) {
      return table_text("sample_id,target,prediction", 30,
                        [&](size_t i) { return concat(prefix, i, ",", int(i < count), ",", share(i + 1, 40)); });
    };
    return summary_of(drift_between(cohort("r", 10), cohort("c", events),
                                    concat(R"("uncertainty": {"sampling": "rows", "resamples": 200})", kIndependent)))
        .at("overall.auroc");
  };
  CHECK(with_events(0).text("status") == "undefined");
  CHECK(with_events(0).text("interval.status") == "undefined_point_estimate");
  const Fixture lone = with_events(1)["interval"];
  CHECK(lone.text("status") == "insufficient_valid_resamples");
  CHECK(lone.number("valid_resamples") < 160);
}

TEST_CASE("Independent cohorts add their variances, and returning patients are resampled together", "[drift]") {
  const auto between = [](std::string_view settings) {
    return drift_between(errors_table("r", {{"a", 100, 2, 1}}), errors_table("c", {{"a", 100, 2.125, 1}}),
                         concat(R"("input.task_type": "regression", "evaluation.primary_metric": "mae")", settings));
  };
  const Fixture apart = between(kIndependent);
  const double half = 1.96 * std::sqrt(2.0 / 100);
  CHECK_THAT(summary_of(apart).number("overall.mae.interval.lower"), Near(0.125 - half, 0.04));
  CHECK_THAT(summary_of(apart).number("overall.mae.interval.upper"), Near(0.125 + half, 0.04));
  CHECK(summary_of(apart).text("overall.mae.status") == "degraded");
  CHECK(finds(apart, "drift_inconclusive"));

  // Every patient's error grew by the same amount.
  const Fixture together = between(R"(, "uncertainty.cluster_column": "patient")");
  CHECK_THAT(together.number("models.0.joint_intervals.overall.mae.lower"), Near(0.125, 1e-6));
  CHECK_THAT(together.number("models.0.joint_intervals.overall.mae.upper"), Near(0.125, 1e-6));
  CHECK(finds(together, "drift_worse"));
}

TEST_CASE("Case mix splits a change into composition, change within groups and new groups", "[drift]") {
  // R: 1.5. R' at shares of 1/4 and 3/4: 2.5. C': 3.25. C: 4.6.
  const Fixture parts =
      drift({{"easy", 30, 1}, {"hard", 10, 3}, {"gone", 10, 1.5}}, {{"easy", 10, 1}, {"hard", 30, 4}, {"new", 10, 10}})
          .at("models.0.case_mix.site");
  CHECK_THAT(parts.number("composition"), Near(1));
  CHECK_THAT(parts.number("within"), Near(0.75));
  CHECK_THAT(parts.number("new_groups"), Near(1.35));
}

TEST_CASE("The parts of the case mix sum to the degradation, whatever the metric", "[drift]") {
  const std::string metric = GENERATE("auroc", "brier", "oe_ratio", "calibration_slope", "f1", "average_precision");
  Random random(3, metric);
  const auto cohort = [&](std::string_view prefix, size_t first_site) {
    return table_text("sample_id,site,target,prediction", 120, [&](size_t i) {
      const double risk = next_uniform(random);
      const size_t site = first_site + random.next_below(3);
      return concat(prefix, i, ",s", site, ",", int(next_uniform(random) < risk), ",", risk);
    });
  };
  const std::string reference = cohort("r", 0);
  const Fixture model = drift_between(reference, cohort("c", 1),
                                      concat(R"("input.slice_columns": ["site"],
      "uncertainty.enabled": false, "evaluation.primary_metric": ")",
                                             metric, "\""))
                            .at("models.0");
  const Fixture parts = model.at("case_mix.site");
  const double sum = parts.number("composition") + parts.number("within") + parts.number("new_groups");
  CHECK(std::isfinite(sum));
  CHECK_THAT(sum, Near(model.at("degradation_summary.overall")[metric].number("degradation")));
}

TEST_CASE("Findings tell a group hidden by a steady total from a harder case mix", "[drift]") {
  const std::string asked = concat(kIndependent, kSliceIntervals);
  const Fixture hidden = drift({{"a", 40, 2, 1}, {"b", 40, 4, 1}}, {{"a", 40, 4, 1}, {"b", 40, 2, 1}}, asked);
  CHECK_FALSE(finds(hidden, "drift_inconclusive"));
  CHECK(finds(hidden, "hidden_group_worse"));

  const Fixture mixed = drift({{"a", 60, 2, 1}, {"b", 20, 6, 1}}, {{"a", 20, 2, 1}, {"b", 60, 6, 1}}, asked);
  CHECK(finds(mixed, "drift_worse"));
  CHECK(finds(mixed, "mostly_case_mix"));
  CHECK_FALSE(finds(mixed, "group_worse"));
}

TEST_CASE("Distribution distances agree with NumPy and SciPy", "[drift]") {
  const Fixture expected = Fixture::expected("distances.json");
  for (const std::string kind : {"numeric", "categorical"}) {
    for (const Fixture& one : expected[kind].items()) {
      const Fixture found = distribution_of(one, kind);
      for (const auto& key : one.keys()) {
        CAPTURE(one.text("name"), key);
        if (key == "reference" || key == "current") {
          const auto items = one[key].items();
          CHECK(found.number("n_" + key) == double(items.size()));
          CHECK(found.number("missing_" + key) == double(std::ranges::count(items, "null", &Fixture::dump)));
        } else if (key != "name") {
          CHECK_THAT(found.number(key), Near(one.number(key)));
        }
      }
    }
  }
}

TEST_CASE("IDs and labels that the two cohorts spell differently raise notices", "[drift]") {
  const Fixture respelt = drift({{"icu", 30, 1}}, {{"ICU", 30, 1}}, "", "R");
  CHECK(has_notice(respelt, "ids_nearly_match"));
  CHECK(has_notice(respelt, "labels_respelt"));
  const Fixture apart = drift({{"1", 30, 1}}, {{"10", 30, 1}});
  CHECK_FALSE(has_notice(apart, "ids_nearly_match"));
  CHECK_FALSE(has_notice(apart, "labels_respelt"));
}

TEST_CASE("A share of missing values that has clearly moved is a finding", "[drift]") {
  const auto with_missing = [](std::string_view prefix, size_t missing) {
    return table_text("sample_id,target,prediction,x", 200,
                      [&](size_t i) { return concat(prefix, i, ",", i, ",1,", i < missing ? "" : "3"); });
  };
  const auto moved = [&](size_t missing) {
    return finds(drift_between(with_missing("r", 20), with_missing("c", missing),
                               R"("uncertainty.enabled": false, "diagnostics.numeric_metadata": ["x"])"),
                 "missing_share_changed");
  };
  // Wilson's interval for 20 of 200 ends at 14.9%; that for 32 starts at 11.6%, and that for 60 at 24.1%.
  CHECK_FALSE(moved(32));
  CHECK(moved(60));
}

TEST_CASE("A feature that one cohort never observed is not testable", "[drift]") {
  const Fixture found = distribution_of(Fixture::parse(R"({"reference": [1, 2], "current": [null, null]})"), "numeric");
  CHECK(found.text("status") == "not_testable");
  CHECK_FALSE(found.has("ks_distance"));
}

}  // namespace wardcheck::test
