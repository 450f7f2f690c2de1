#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "open_study.h"

namespace wardcheck::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// Model a is off by 1 for everyone, b by 2, and c is a again.
Fixture compare_errors(size_t rows, std::string_view settings, std::string_view models = R"(["a", "b"])") {
  return OpenStudy(table_text("target,a,b,c,ward", rows,
                              [](size_t i) { return concat(i, ",", i + 1, ",", i + 2, ",", i + 1, ",", i % 3); }))
      .evaluate(concat(R"("input.task_type": "regression", "evaluation.primary_metric": "mae",
          "input.prediction_column": )",
                       models, settings))["comparisons"];
}

// Site a's 20 patients are off by 1, site b's 20 by 3, and site c's 2 by 2.
Fixture gate(std::string_view rules, std::string_view settings = "") {
  const auto cohort = [](std::string_view prefix, size_t more) {
    return table_text("sample_id,site,target,prediction", 42, [&](size_t i) {
      const size_t site = i < 40 ? i % 2 : 2;
      return concat(prefix, i, ",", Strings{"a", "b", "c"}[site], ",", i, ",", i + Rows{1, 3, 2}[site] + more);
    });
  };
  return OpenStudy(cohort("c", 0))
      .table("reference.csv", cohort("r", 1))
      .evaluate(concat(R"("input": {"task_type": "regression", "slice_columns": ["site"]},
          "uncertainty.resamples": 100, "quality_gate": {"schema_version": "quality-policy/v1", )",
                       rules, "}", settings))["quality_gate"];
}

// The training rows are off by 1 to 20, and the others by `shift` more.
std::string split_cohort(double shift) {
  return table_text("split,target,prediction", 40, [&](size_t i) {
    return concat(i < 20 ? "train" : "test", ",", i, ",", double(i + 1 + (i % 20)) + (i < 20 ? 0 : shift));
  });
}

constexpr std::string_view kSplit = R"("input": {"task_type": "regression", "split_column": "split"},
    "uncertainty.enabled": false)";

// Every Estimate below `part` has a number or a reason, and an interval or a reason.
size_t check_reasons(const Fixture& part, const std::string& path) {
  const std::string text = part.dump();
  if (!text.contains("\"interval_status\"")) return 0;
  size_t found = 0;
  if (text.starts_with('[')) {
    for (const Fixture& item : part.items()) found += check_reasons(item, path);
  } else if (!part.has("interval_status")) {
    for (const auto& key : part.keys()) found += check_reasons(part[key], concat(path, ".", key));
  } else {
    CAPTURE(path, text);
    CHECK(part.has("estimate") == (part.text("status") == "evaluated"));
    CHECK((part.number("lower") <= part.number("upper")) == (part.text("interval_status") == "evaluated"));
    ++found;
  }
  return found;
}

// Through everything that a score column can have: subgroups, a second model, and a reference.
Fixture degenerate(const std::function<double(size_t row, bool event)>& score) {
  const auto cohort = [&](std::string_view prefix) {
    return table_text("sample_id,ward,target,odd,plain", 60, [&](size_t i) {
      const bool event = i < 40 && i % 2 == 0;
      return concat(prefix, i, i < 40 ? ",main," : ",quiet,", int(event), ",", score(i, event), ",", share(i + 1, 70));
    });
  };
  const Fixture report = OpenStudy(cohort("c")).table("reference.csv", cohort("r")).evaluate(R"(
      "input": {"prediction_column": ["odd", "plain"], "slice_columns": ["ward"]}, "evaluation.threshold": 0.5,
      "diagnostics": {"reference_path": "reference.csv", "independent_cohorts": true},
      "uncertainty": {"resamples": 30, "include_slices": true})");
  CHECK(check_reasons(report, "") > 300);
  return report;
}

std::string status_of(const Fixture& report, std::string_view metric) {
  return report.text(concat("models.0.metrics.", metric, ".status"));
}

}  // namespace

TEST_CASE("A comparison of AUROCs has pROC's p-value, and is positive when a is better", "[comparison]") {
  for (const Fixture& one : Fixture::expected("binary.json").items()) {
    const Doubles truth = one["truth"].numbers();
    const Doubles a = one["scores"].numbers();
    const Doubles b = one["scores_b"].numbers();
    OpenStudy study(
        table_text("target,a,b", a.size(), [&](size_t i) { return concat(truth[i], ",", a[i], ",", b[i]); }));
    const Fixture auroc = study
                              .evaluate(R"("input.prediction_column": ["a", "b"], "evaluation.metrics": ["auroc"],
        "uncertainty.resamples": 1)")
                              .at("comparisons.0.metrics.auroc");
    CHECK(auroc.text("test") == "delong");
    CHECK_THAT(auroc.number("estimate"), Near(pairwise_auroc(truth, a) - pairwise_auroc(truth, b)));
    CHECK_THAT(auroc.number("p_value") / one.number("paired_delong.p_value"), Near(1, 1e-6));
  }
}

TEST_CASE("A verdict needs the whole paired interval beyond the practical threshold", "[comparison]") {
  const Fixture pair = compare_errors(30, "").at("0");
  CHECK_THAT(pair.number("metrics.mae.lower"), Near(1));
  CHECK_THAT(pair.number("metrics.mae.upper"), Near(1));
  CHECK(pair.text("verdict") == "a_better");
  CHECK_FALSE(pair.has("a_noninferior"));
  CHECK(compare_errors(30, R"(, "evaluation.practical_threshold": 1.01)").text("0.verdict") == "inconclusive");
  CHECK(compare_errors(19, "").text("0.verdict") == "inconclusive");

  for (const double margin : {0.99, 1.01}) {
    const Fixture behind =
        compare_errors(30, concat(R"(, "evaluation.noninferiority_margin": )", margin), R"(["b", "a"])");
    CHECK(behind.text("0.verdict") == "b_better");
    CHECK(behind.at("0.a_noninferior").is_true() == (margin > 1));
  }
}

TEST_CASE("The permutation test swaps by patient or by cluster, and Holm adjusts three models", "[comparison]") {
  // Only swapping every unit, or none, is as extreme: 2 of 2^units. The tolerances are four standard errors.
  const std::string few = R"(, "uncertainty": {"min_samples": 2, "resamples": 4000})";
  CHECK_THAT(compare_errors(4, few).number("0.metrics.mae.p_value"), Near(2.0 / 16, 0.021));
  CHECK_THAT(compare_errors(30, few + R"(, "uncertainty.cluster_column": "ward")").number("0.metrics.mae.p_value"),
             Near(2.0 / 8, 0.028));

  const Fixture three = compare_errors(30, R"(, "uncertainty.resamples": 99)", R"(["a", "b", "c"])");
  CHECK(three.each("a") == Strings{"a", "a", "b"});
  CHECK(three.each("b") == Strings{"b", "c", "c"});
  CHECK_THAT(three.number("0.metrics.mae.p_value"), Near(0.01));
  CHECK_THAT(three.number("0.metrics.mae.p_value_holm"), Near(0.03));
  CHECK(three.number("1.metrics.mae.p_value") == 1);
}

TEST_CASE("Two tables are paired by ID, and refused if their patients or outcomes differ", "[comparison]") {
  const auto compare = [](std::string_view rows) {
    return OpenStudy("sample_id,target,prediction\n1,0,0.2\n2,1,0.8\n", "old.csv")
        .table("new.csv", concat("sample_id,target,prediction\n", rows))
        .evaluate(R"("input.compare_path": "new.csv")");
  };
  const Fixture pair = compare("2,1,0.6\n1,0,0.2\n").at("comparisons.0");
  CHECK(pair.text("b") == "new");
  CHECK_THAT(pair.number("metrics.brier.estimate"), Near(0.06));
  CHECK_THAT(REFUSAL(compare("1,0,0.2\n3,1,0.8\n")), ContainsSubstring("is not in new.csv"));
  CHECK_THAT(REFUSAL(compare("1,1,0.2\n2,0,0.8\n")), ContainsSubstring("different outcomes"));
}

TEST_CASE("A gate's bounds are inclusive, and missing evidence is to be investigated", "[gate]") {
  const auto [rules, status] = GENERATE(table<std::string, std::string>({
      {R"("min_samples": 42)", "pass"},
      {R"("min_samples": 43)", "fail"},
      {R"("metric": {"mae": {"min": 2, "max": 2}})", "pass"},
      {R"("metric": {"mae": {"max": 1.99}})", "fail"},
      {R"("metric": {"mae": {"max_ci_upper": 2.01}})", "fail"},
      {R"("metric": {"mae": {"min_ci_lower": 1.99}})", "fail"},
      {R"("metric": {"mae": {"min_ci_lower": 1, "max_ci_upper": 3}})", "pass"},
      {R"("metric": {"mae": {"max": 2}, "auroc": {"min": 0}})", "investigate"},
      {R"("metric": {"mae": {"max": 1}, "auroc": {"min": 0}})", "fail"},
      {R"("slices": {"worst_mae_max": 3, "worst_mae_min": 1})", "pass"},
      {R"("slices": {"worst_mae_max": 2.9})", "fail"},
      {R"("slices": {"worst_mae_min": 1.1})", "fail"},
      {R"("slices": {"critical": {"x": {"column": "site", "value": "a", "metric": "mae", "max": 1}}})", "pass"},
      {R"("slices": {"critical": {"x": {"column": "site", "value": "b", "metric": "mae", "max": 1}}})", "fail"},
      {R"("slices": {"critical": {"x": {"column": "site", "value": "c", "metric": "mae", "max": 9}}})", "investigate"},
      {R"("slices": {"critical": {"x": {"column": "site", "value": "a", "metric": "mae", "max_ci_upper": 9}}})",
       "investigate"},
      {R"("degradation": {"mae": {"max": 9}})", "investigate"},
      {R"("stress": {"resiliency": {"min": 0}})", "investigate"},
  }));
  CAPTURE(rules);
  CHECK(gate(rules).text("status") == status);
}

TEST_CASE("A gate reads degradation and stress, and applies to every model", "[gate]") {
  const std::string reference = R"(, "diagnostics.reference_path": "reference.csv")";
  const std::string rules = R"("degradation": {"mae": {"max": -1.01, "max_ci_lower": -1.01}})";
  CHECK(gate(rules, reference)["rules"].each("status") == Strings{"fail", "investigate"});
  CHECK(gate(rules, reference + R"(, "diagnostics.independent_cohorts": true)")["rules"].each("status") ==
        Strings{"fail", "pass"});

  OpenStudy study("a,b,target\n0.1,0.1,0\n0.9,0.9,1\n");
  const auto itself = [](const Doubles& x) { return Doubles{std::isnan(x[0]) ? 0.5 : x[0]}; };
  const Fixture both = study.model("on_b", {"b"}, itself)
                           .model("on_a", {"a"}, itself)
                           .evaluate(R"(
      "stress": {"feature": "a", "blackout_rate": 1, "jitter_iters": 0},
      "quality_gate": {"schema_version": "quality-policy/v1", "stress": {"resiliency": {"min": 0.9}}})")
                               ["quality_gate"];
  CHECK(both["rules"].each("status") == Strings{"pass", "fail"});
  CHECK(both.text("status") == "fail");
}

TEST_CASE("A quality policy that could pass by mistake is refused", "[gate]") {
  CHECK_THAT(REFUSAL(gate(R"("metric": {})")), ContainsSubstring("has no rule"));
  CHECK_THAT(REFUSAL(gate(R"("metrics": {"mae": {"max": 1}})")), ContainsSubstring("unknown key \"metrics\""));
  CHECK_THAT(REFUSAL(gate(R"("metric": {"mae": {"most": 1}})")), ContainsSubstring("unknown key \"metric.mae.most\""));
  CHECK_THAT(REFUSAL(gate(R"("metric": {"mae": {"max": "1"}})")), ContainsSubstring("needs a number"));
  CHECK_THAT(REFUSAL(gate(R"("slices": {"critical": {"x": {"column": "site", "max": 1}}})")),
             ContainsSubstring("needs a value"));
}

TEST_CASE("The membership audit compares losses, and performance leaves out the training rows", "[audit]") {
  // With a whole shift s, KS is |s| / 20 and the AUROC 1 - (20 - |s|)² / 800, so 2 AUROC - 1 is the larger.
  const auto [shift, level] = GENERATE(
      table<double, std::string>({{0, "low"}, {1, "low"}, {2, "moderate"}, {3, "moderate"}, {4, "high"}, {-1, "low"}}));
  CAPTURE(shift);
  const Fixture report = OpenStudy(split_cohort(shift)).evaluate(kSplit);
  const Fixture audit = report.at("models.0.membership_audit");
  CHECK_THAT(audit.number("member_advantage"), Near(std::abs(shift) / 20));
  CHECK_THAT(audit.number("attack_auc"), Near(1 - (std::pow(20 - std::abs(shift), 2) / 800)));
  CHECK(audit.text("risk_level") == level);
  CHECK(audit.text("status") == (level == "high" ? "fail" : "pass"));
  CHECK(has_notice(report, "audit_groups_small") == (level != "low"));
  CHECK(report.number("n_samples") == 20);
  CHECK_THAT(report.number("models.0.metrics.mae.estimate"), Near(10.5 + shift));
}

TEST_CASE("The privacy gate follows the highest risk allowed, and needs both kinds of row", "[audit]") {
  const auto status = [](double shift, std::string_view highest) {
    return OpenStudy(split_cohort(shift))
        .evaluate(concat(kSplit, R"(, "privacy.max_risk": ")", highest, "\""))
        .text("models.0.membership_audit.status");
  };
  CHECK(status(2, "low") == "fail");
  CHECK(status(9, "high") == "pass");
  const auto audit = [](std::string_view rows) { OpenStudy(concat("split,target,prediction\n", rows)).run(kSplit); };
  CHECK(REFUSAL(audit("TRUE,1,2\nfalse,2,2\nmember,1,1\nHoldout,3,1\n")) == "not refused");
  CHECK_THAT(REFUSAL(audit("test,1,2\ntest,2,2\n")), ContainsSubstring("marks only one kind"));
  CHECK_THAT(REFUSAL(audit("train,1,2\ndev,2,2\n")), ContainsSubstring("has \"dev\" in the split column"));
}

TEST_CASE("Risks of exactly 0 and 1 are counted in a notice, and a group with no events says so", "[degenerate]") {
  const Fixture report = degenerate([](size_t row, bool) { return share(row % 5, 4); });
  CHECK_THAT(report["notices"].dump(), ContainsSubstring("odd gives 24 risks of exactly 0 or 1"));
  CHECK(status_of(report, "calibration_slope") == "evaluated");
  const Fixture quiet = report.at("models.0.slices.ward.quiet");
  CHECK(quiet.text("metrics.auroc.status") == "one_class");
  CHECK(quiet.text("metrics.sensitivity.status") == "no_events");
  CHECK(quiet.number("metrics.oe_ratio.estimate") == 0);
  CHECK(quiet.text("verdict") == "inconclusive");
}

TEST_CASE("Constant scores, separation and a points score each give a reason in a whole study", "[degenerate]") {
  const Fixture constant = degenerate([](size_t, bool) { return 0.3; });
  CHECK(has_notice(constant, "constant_scores"));
  CHECK(status_of(constant, "ppv") == "none_flagged");
  CHECK(status_of(constant, "calibration_slope") == "constant_prediction");

  CHECK(status_of(degenerate([](size_t, bool) { return 0; }), "oe_ratio") == "no_expected_events");
  CHECK(status_of(degenerate([](size_t, bool event) { return event ? 1 : 0; }), "calibration_slope") == "separation");

  const Fixture points = degenerate([](size_t row, bool event) { return double(row % 4) + (event ? 2 : 0); });
  CHECK(has_notice(points, "ranking_score"));
  CHECK(status_of(points, "auroc") == "evaluated");
  CHECK(status_of(points, "net_benefit") == "not_a_probability");
  CHECK(points.text("comparisons.0.metrics.brier.status") == "not_a_probability");
}

TEST_CASE("A test that gives no p-value is not named", "[degenerate]") {
  // Every placement differs by the same amount, so DeLong's error is 0.
  const Fixture auroc = OpenStudy("target,a,b\n0,0.1,0.5\n0,0.2,0.5\n1,0.8,0.5\n1,0.9,0.5\n")
                            .evaluate(R"("input.prediction_column": ["a", "b"])")
                            .at("comparisons.0.metrics.auroc");
  CHECK_FALSE(auroc.has("p_value"));
  CHECK(auroc.text("test") == "none");
}

}  // namespace wardcheck::test
