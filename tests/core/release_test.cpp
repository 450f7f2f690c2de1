#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "open_study.h"
#include "release/ledger.h"

namespace wardcheck::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// A site's confusion counts at a threshold of 0.5.
struct Site {
  std::string name;
  size_t tp = 10;
  size_t fp = 10;
  size_t fn = 10;
  size_t tn = 10;
  bool two_scores = false;
};

using Sites = std::vector<Site>;

std::string sites_table(const Sites& sites, std::string_view prefix = "c") {
  std::string text = "sample_id,patient,site,target,prediction,split,flag\n";
  size_t id = 0;
  for (const Site& site : sites) {
    for (const auto& [count, event, flagged] :
         {std::tuple{site.tp, 1, 1}, {site.fp, 0, 1}, {site.fn, 1, 0}, {site.tn, 0, 0}}) {
      for (size_t i = 0; i < count; ++i, ++id) {
        const double risk = 0.1 + (0.5 * flagged) + (site.two_scores ? 0 : share(id, 1000));
        text += concat(prefix, id, ",", prefix, id / 10, ",", site.name, ",", event, ",", risk, ",",
                       event == flagged ? "train" : "test", ",", int(id < 4), "\n");
      }
    }
  }
  return text;
}

std::string policy(std::string_view more = "") {
  return concat(R"({"schema_version": "release-policy/v1", "id": "p", "enabled": true, "require_privacy_audit": false)",
                more, "}");
}

constexpr std::string_view kSites = R"(, "slices": {"site": ["a", "b"]})";
constexpr std::string_view kReference = R"(, "diagnostics.reference_path": "reference.csv")";
constexpr std::string_view kFailingGate =
    R"(, "quality_gate": {"schema_version": "quality-policy/v1", "metric": {"auroc": {"min": 1}, "f1": {"min": 0}}})";

struct Case {
  Sites current{{"a"}, {"b"}};
  std::string policy;
  std::string settings;
  std::string reference = sites_table({{"a"}, {"b"}}, "r");

  [[nodiscard]] Fixture answer() const {
    OpenStudy study(sites_table(current));
    const std::string all = R"("input.slice_columns": ["site"], "uncertainty.resamples": 20)" + settings;
    study.table("reference.csv", reference).run(all);
    return study.release(policy, all);
  }

  [[nodiscard]] std::string decision() const {
    const Fixture given = answer();
    CHECK(given.text("receipt").empty() == (given.text("decision.decision") != "allow"));
    return concat(given.text("decision.decision"), ": ", given.text("decision.reason_codes.0"));
  }

  [[nodiscard]] Fixture published() const {
    return Fixture::parse(answer().text("receipt")).at("shareable.evaluation");
  }
};

Fixture published(Sites sites, std::string_view more = kSites, std::string settings = "") {
  return Case{std::move(sites), policy(more), std::move(settings)}.published();
}

std::string digest(char digit) { return std::string(64, digit); }

}  // namespace

TEST_CASE("The release gate gives the first decision that applies", "[release]") {
  const std::string bare = R"({"schema_version": "release-policy/v1", "id": "p")";
  const std::string audited = bare + R"(, "enabled": true})";
  const std::string gate(kFailingGate);
  const std::string split = R"(, "input.split_column": "split")";
  const std::string tolerant = split + R"(, "privacy.max_risk": "high")";
  const Sites tiny{{"a", 2, 20, 2, 20}};
  CHECK(Case{tiny, bare + "}", gate}.decision() == "deny: release_disabled");
  CHECK(Case{tiny, audited, gate}.decision() == "deny: upstream_release_gate_not_passed");
  CHECK(Case{tiny, policy(R"(, "include_quality_gate": true)"), split}.decision() ==
        "deny: upstream_release_gate_not_passed");
  CHECK(Case{tiny, audited}.decision() == "needs_review: required_privacy_evidence_missing");
  CHECK(Case{.policy = bare + R"(, "enabled": true, "include_degradation": true})", .settings = tolerant}.decision() ==
        "needs_review: required_privacy_evidence_missing");
  CHECK(Case{.policy = audited, .settings = tolerant}.decision() == "allow: explicit_policy_passed");

  const std::string too_few = "needs_review: invalid_candidate_or_insufficient_counts";
  CHECK(Case{tiny, policy()}.decision() == too_few);
  CHECK(Case{.policy = policy(R"(, "min_samples": 81)")}.decision() == too_few);
  CHECK(Case{.policy = policy(R"(, "min_samples": 80)")}.decision() == "allow: explicit_policy_passed");
  CHECK(Case{.policy = policy(), .settings = R"(, "uncertainty.cluster_column": "patient")"}.decision() == too_few);
  CHECK(Case{.policy = policy(R"(, "include_degradation": true)"),
             .settings = std::string(kReference),
             .reference = sites_table(tiny, "r")}
            .decision() == too_few);
}

TEST_CASE("The membership risk allowed cannot be changed once the audit has run", "[release]") {
  OpenStudy study(sites_table({{"a"}, {"b"}}));
  const std::string split = R"("input.split_column": "split", "uncertainty.enabled": false)";
  study.run(split);
  CHECK(REFUSAL(study.release(policy(), split + R"(, "privacy.max_risk": "high")")).starts_with("[privacy.max_risk]"));
}

TEST_CASE("A policy with any doubtful key or value releases nothing", "[release]") {
  OpenStudy study(sites_table({{"a"}}));
  study.run(R"("uncertainty.enabled": false)");
  CHECK(study.release(policy(R"(, "include_protocol": false)")).text("decision.decision") == "allow");
  for (const std::string& doubtful :
       {policy(R"(, "include_protocol": true)"), policy(R"(, "min_cell": 11)"), policy(R"(, "min_cell_size": 0)"),
        policy(R"(, "min_cell_size": 5.5)"), policy(R"(, "min_samples": "20")"), policy(R"(, "reviewed_repeat": "no")"),
        policy(R"(, "slices": {"site": ["a"], "flag": [0, 1]})"), policy(R"(, "slices": {"site": ["a", "a"]})"),
        policy(R"(, "public_benchmark": {"hospital": "x"})"),
        policy(R"(, "public_shift_features": ["a", {"feature": "b", "alias": "a"}])"),
        std::string(R"({"schema_version": "release-policy/v1", "enabled": true})"), std::string("[]")}) {
    CAPTURE(doubtful);
    const Fixture answer = study.release(doubtful);
    CHECK(answer.text("decision.reason_codes.0") == "invalid_policy");
    CHECK(answer.text("receipt") + answer.text("evaluation") + answer.text("ledger") == "");
  }
}

TEST_CASE("A partition is published whole or not at all", "[release]") {
  const Fixture whole = published({{"a", 15, 5, 5, 15}, {"b", 0, 5, 0, 5}});
  CHECK(whole.number("slices.site.a.metrics.sensitivity") == 0.75);
  CHECK(whole.number("slices.site.b.n") == 10);
  CHECK_FALSE(whole.at("slices.site.a").has("uncertainty"));
  for (const Sites& sites : {Sites{{"a"}}, Sites{{"a"}, {"b"}, {"c"}}, Sites{{"a"}, {"c"}},
                             Sites{{"a"}, {"b", 0, 0, 0, 4}}, Sites{{"a"}, {"b", 4, 10, 0, 10}}})
    CHECK(published(sites)["slices"].dump() == "{}");
  CHECK(published({{"a"}, {"b"}}, "")["slices"].dump() == "{}");

  Case drifted{.policy = policy(concat(kSites, R"(, "include_degradation": true)")), .settings = concat(kReference)};
  CHECK(drifted.published().at("degradation_summary.slices.site").keys() == Strings{"a", "b"});
  drifted.reference = sites_table({{"a"}, {"b", 4, 10, 0, 10}}, "r");
  CHECK_THAT(drifted.published().dump(), !ContainsSubstring("site"));
}

TEST_CASE("A small confusion count takes every number that depends on the threshold with it", "[release]") {
  const Fixture cells = published({{"a"}, {"b", 10, 4, 10, 10}});
  CHECK(cells["metrics"].has("f1"));
  CHECK(cells.at("slices.site.a.metrics").keys() == Strings{"auroc", "auroc_delong", "average_precision", "oe_ratio",
                                                            "calibration_intercept", "calibration_slope"});

  const Fixture whole = published({{"a", 10, 4, 10, 10}}, R"(, "include_quality_gate": true)", concat(kFailingGate));
  CHECK_THAT(whole.dump(), !ContainsSubstring("f1"));
  CHECK(whole.text("quality_gate.status") == "fail");
  CHECK(whole.at("quality_gate.rules").each("rule") == Strings{"metric.auroc.min"});
}

TEST_CASE("A subgroup with few different scores gets no metric that would give a small count back", "[release]") {
  // With two scores, AUROC and O/E are two equations in the true and false positives.
  const Fixture evaluation = published({{"a"}, {"b", 10, 2, 10, 10, true}});
  CHECK(evaluation.at("slices.site.b.metrics").dump() == "{}");
  CHECK(evaluation["metrics"].has("auroc"));
}

TEST_CASE("A partition goes if its other cells can be subtracted from the whole to leave a small count", "[release]") {
  // The two events that b misses are all that are missed, less the events of a.
  const Site a = GENERATE(Site{"a", 0, 0, 10, 10}, Site{"a", 10, 10, 10, 10, true});
  CHECK(published({a, {"b", 10, 10, 2, 10}})["slices"].dump() == "{}");
  CHECK(published({a, {"b", 10, 10, 5, 10}})["slices"].has("site"));
}

TEST_CASE("Diagnostics need approval and separate cohorts, and a feature needs large cells", "[release]") {
  const std::string features = R"(, "public_shift_features": ["flag", {"feature": "site", "alias": "place"}])";
  Case one{.policy = policy(features), .settings = concat(kReference, R"(, "diagnostics": {"numeric_metadata": ["flag"],
               "categorical_metadata": ["site"]})")};
  CHECK_FALSE(one.published().has("degradation_summary"));
  one.policy = policy(features + R"(, "include_degradation": true)");
  const Fixture distributions = one.published().at("degradation_summary.distributions");
  CHECK(distributions.keys() == Strings{"place"});
  CHECK_FALSE(distributions["place"].has("min_observed_cell"));
  one.reference = sites_table({{"a"}, {"b"}}, "c");
  CHECK_FALSE(one.published().has("degradation_summary"));
}

TEST_CASE("No change is released between cohorts whose IDs differ only in spelling", "[release]") {
  Case one{.policy = policy(R"(, "include_degradation": true)"), .settings = std::string(kReference)};
  CHECK(one.published().has("degradation_summary"));
  one.reference = sites_table({{"a"}, {"b"}}, "C");
  CHECK_FALSE(one.published().has("degradation_summary"));
}

TEST_CASE("Perturbation adds Laplace noise, and withholds all that would undo it", "[release]") {
  const Fixture noisy =
      Case{.policy = policy(concat(kSites, R"(, "include_degradation": true,
                                 "include_quality_gate": true)")),
           .settings = concat(kReference, kFailingGate, R"(, "privacy": {"epsilon": 4, "sensitivity": 2})")}
          .published();
  // The lower quartile of a Laplace distribution is its scale times log 1/2.
  CHECK_THAT(noisy.number("metrics.accuracy"), Near(0.5 + (0.5 * std::log(0.5))));
  CHECK(noisy["slices"].dump() == "{}");
  CHECK(noisy.at("uncertainty.metrics").dump() == "{}");
  CHECK(noisy.at("quality_gate.rules").dump() == "[]");
  CHECK(noisy["degradation_summary"].dump() == R"({"status":"withheld_metric_basis_mismatch"})");
}

TEST_CASE("The ledger only grows, and changed content needs a review that was not used before", "[ledger]") {
  std::string ledger = empty_ledger();
  const auto enters = [&](const ReleasePolicy& under, char content) {
    const auto grown = record_release(ledger, under, digest(content), "2026-01-05");
    ledger = grown.value_or(ledger);
    return grown.has_value();
  };
  CHECK(enters({.id = "p"}, 'a'));
  CHECK(enters({.id = "p"}, 'a'));
  CHECK(enters({.id = "other"}, 'b'));
  CHECK_FALSE(enters({.id = "p"}, 'b'));
  CHECK_FALSE(enters({.id = "p", .reviewed_repeat = true}, 'b'));
  CHECK_FALSE(enters({.id = "p", .review_reference = "R1"}, 'b'));
  CHECK(enters({.id = "p", .reviewed_repeat = true, .review_reference = "R1"}, 'b'));
  CHECK_FALSE(enters({.id = "p", .reviewed_repeat = true, .review_reference = "R1"}, 'c'));
  CHECK(Fixture::parse(ledger)["entries"].each("evaluation_sha256") ==
        Strings{digest('a'), digest('a'), digest('b'), digest('b')});
}

TEST_CASE("A ledger that objects or is corrupt stops the receipt", "[ledger]") {
  OpenStudy study(sites_table({{"a"}}));
  study.run(R"("uncertainty.enabled": false)");
  const std::string good = study.release(policy()).text("ledger");
  const auto receipt_with = [&](std::string_view ledger, char content) {
    study.release(policy());
    const Fixture answer = study.ask("record_release", concat(R"("now": "2026-01-06", "digest": ")", digest(content),
                                                              R"(", "ledger": )", json_string(ledger)));
    CHECK(answer.text("receipt").empty() == answer.text("ledger").empty());
    return answer.text("receipt").empty() ? answer.text("decision.reason_codes.0") : "released";
  };
  const std::string objects = "changed_repeated_release_requires_review";
  CHECK(receipt_with(good, 'a') == "released");
  CHECK(receipt_with(good, 'b') == objects);
  for (const std::string& corrupt :
       Strings{"", "[]", good.substr(0, good.size() / 2), R"({"schema_version": "release-ledger/v1"})",
               R"({"schema_version": "release-ledger/v1", "entries": [{"policy_id": "p"}]})"}) {
    CAPTURE(corrupt);
    CHECK(receipt_with(corrupt, 'a') == objects);
  }
}

}  // namespace wardcheck::test
