#include <catch2/matchers/catch_matchers_string.hpp>

#include "open_study.h"
#include "release/canonical.h"
#include "release/receipt.h"

namespace wardcheck::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// Hashing and signing are the caller's job, so any function of the payload will do.
std::string digest_of(std::string_view receipt) { return concat(std::hash<std::string>{}(receipt_payload(receipt))); }

std::string sealed(std::string_view receipt, const std::string& signature = "") {
  return seal_receipt(receipt, digest_of(receipt), signature);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

constexpr std::string_view kBody = R"({"schema_version": "evaluation-receipt/v1", "n": 1, "auroc": 0.7})";

std::string signed_at(const std::string& time) { return sealed(state_signer(kBody, "north", "k1", time), "c2ln"); }

std::string store_with(std::string_view more = "", std::string_view signer = "north", std::string_view key = "k1") {
  return concat(R"({"schema_version": "receipt-trust-store/v1", "keys": {")", key, R"(": {"signer_id": ")", signer,
                R"(", "public_key": "a2V5")", more, "}}}");
}

Verification verify(std::string_view receipt, std::string_view store = "null", bool matches = true,
                    bool needs_trust = false) {
  return verify_receipt("r.json", receipt, Fixture::parse(store).json(),
                        {digest_of(receipt), matches, "2026-06-01T12:00:00Z", needs_trust});
}

std::string outcome(const Verification& result) {
  return concat(result.valid ? "valid: " : "invalid: ", result.reason);
}

constexpr double kZ95 = 1.959963984540054;
constexpr double kZ80 = 1.2815515655446004;

struct Published {
  std::string metric;
  double estimate;
  double lower = kMissing;
  double upper = kMissing;
};

std::string cell_members(const std::vector<Published>& metrics, double level) {
  Strings values;
  Strings intervals;
  for (const auto& [name, estimate, lower, upper] : metrics) {
    values.push_back(concat("\"", name, "\": ", estimate));
    if (!std::isnan(lower))
      intervals.push_back(concat("\"", name, R"(": {"lower": )", lower, R"(, "upper": )", upper, "}"));
  }
  return concat(R"("metrics": {)", join(values, ","), R"(}, "uncertainty": {"confidence_level": )", level,
                R"(, "metrics": {)", join(intervals, ","), "}}");
}

// Its one subgroup, "all", is the whole site.
std::string site(size_t n, const std::vector<Published>& metrics, double level = 0.95) {
  const std::string members = cell_members(metrics, level);
  return concat(R"({"schema_version": "evaluation-receipt/v1", "scope": "shareable", "receipt_id": "id)", n,
                R"(", "shareable": {"benchmark": {"id": "b1"}, "provenance": {"model_sha256": "m1"},
      "privacy": {"mechanism": {"mode": "none"}},
      "evaluation": {"task_type": "binary", "threshold": 0.2, "sample_counts": {"n_samples": )",
                n, "}, ", members, R"(, "slices": {"ward": {"all": {"n": )", n, ", ", members, "}}}}}}");
}

Fixture pool_sealed(const Strings& receipts, std::string_view options) {
  Strings entries;
  for (const auto& receipt : receipts) {
    entries.push_back(concat(R"({"name": "s)", entries.size(), R"(.json", "digest": ")", digest_of(receipt),
                             R"(", "text": )", json_string(receipt), "}"));
  }
  return OpenStudy("", "").ask("aggregate", concat(options, R"(, "receipts": [)", join(entries, ","), "]"));
}

constexpr std::string_view kDisjoint = R"("assume_disjoint_sites": true)";

Fixture pool(Strings receipts, std::string_view options = kDisjoint) {
  for (auto& receipt : receipts) receipt = sealed(receipt);
  return pool_sealed(receipts, options);
}

}  // namespace

TEST_CASE("Canonical JSON is what Python writes", "[receipt]") {
  for (const Fixture& one : Fixture::expected("canonical.json").items()) {
    CAPTURE(one.text("name"));
    CHECK(canonical_json(one.text("text")) == one.text("canonical"));
  }
}

TEST_CASE("The payload is all but the top-level integrity, however the file is laid out", "[receipt]") {
  CHECK(receipt_payload(R"({"z": {"integrity": 1.0}, "integrity": {"a": [1]}, "a": 1})") ==
        R"({"a":1,"z":{"integrity":1.0}})");
  CHECK(receipt_payload(sealed(kBody)) == receipt_payload(kBody));
}

TEST_CASE("An altered receipt does not verify, even if only 1 became 1.0", "[receipt]") {
  const std::string receipt = sealed(kBody);
  CHECK(outcome(verify(receipt)) == "valid: unsigned");
  CHECK(outcome(verify(replaced(receipt, "0.7", "0.8"))) == "invalid: hash_mismatch");
  CHECK(outcome(verify(replaced(receipt, "\"n\": 1", "\"n\": 1.0"))) == "invalid: hash_mismatch");
  CHECK(outcome(verify(replaced(receipt, "\"sha256\"", "\"md5\""))) == "invalid: hash_mismatch");
  CHECK(outcome(verify(kBody)) == "invalid: hash_mismatch");
  CHECK(outcome(verify(sealed(R"({"n": 1})"))) == "invalid: not_a_receipt");
  CHECK_THAT(REFUSAL(verify(replaced(receipt, "\"n\": 1", "\"n\": 2, \"n\": 1"))), ContainsSubstring("twice"));
}

TEST_CASE("A signature counts only if a trusted, current key of that signer made it", "[receipt]") {
  const std::string receipt = signed_at("2026-03-01T00:00:00Z");
  CHECK(outcome(verify(receipt, store_with(), true, true)) == "valid: trusted_signer");
  CHECK(verify(receipt, store_with()).signer_id == "north");
  CHECK(outcome(verify(receipt)) == "valid: signature_not_checked");
  CHECK_FALSE(verify(receipt).signature_valid.has_value());
  CHECK(verify(receipt).signer_id.empty());

  CHECK(outcome(verify(receipt, store_with(), false)) == "invalid: signature_invalid");
  CHECK(outcome(verify(receipt, store_with(R"(, "revoked": true)"))) == "invalid: key_revoked");
  CHECK_THAT(REFUSAL(verify(receipt, store_with(R"(, "revokd": true)"))), ContainsSubstring("unknown field"));
  CHECK(outcome(verify(receipt, store_with(R"(, "algorithm": "ed25519", "comment": "x")"))) == "valid: trusted_signer");
  CHECK(outcome(verify(receipt, store_with("", "south"))) == "invalid: signer_mismatch");
  CHECK(outcome(verify(receipt, store_with("", "north", "k2"))) == "invalid: signer_not_trusted");
  CHECK(outcome(verify(replaced(receipt, "ed25519", "rsa"), store_with())) == "invalid: signer_not_trusted");
  CHECK(outcome(verify(sealed(receipt), store_with())) == "invalid: signature_missing");
  CHECK(outcome(verify(receipt, "null", true, true)) == "invalid: trusted_signer_required");
  CHECK(outcome(verify(sealed(kBody), store_with(), true, true)) == "invalid: trusted_signer_required");
}

TEST_CASE("A key must be valid both now and when it signed, in whichever zone its times are written", "[receipt]") {
  const auto with = [](std::string_view key, std::string_view time) {
    return verify(signed_at("2026-03-01T00:00:00Z"), store_with(concat(", \"", key, "\": \"", time, "\""))).reason;
  };
  CHECK(with("valid_from", "2026-03-01") == "trusted_signer");
  CHECK(with("valid_from", "2026-03-01T00:00:01Z") == "key_not_yet_valid");
  CHECK(with("expires_at", "2026-06-01T12:00:00Z") == "key_expired");
  CHECK(with("expires_at", "2026-06-01T17:30:00+05:30") == "key_expired");
  CHECK(with("expires_at", "2026-06-01T07:00:01-0500") == "trusted_signer");
  CHECK(with("expires_at", "2026-06-01T14:00:01+02") == "trusted_signer");
  for (const auto* time : {"soon", "2026-02-30", "1e99-01-01"})
    CHECK_THAT(REFUSAL(with("expires_at", time)), ContainsSubstring("times such as"));
}

TEST_CASE("Pooling published intervals agrees with metafor on each metric's scale", "[pooling]") {
  const Named<double (*)(double)> from_scale{{{"calibration_slope", [](double x) { return x; }},
                                              {"oe_ratio", [](double x) { return std::exp(x); }},
                                              {"auroc", [](double x) { return 1 / (1 + std::exp(-x)); }}}};
  for (const Fixture& one : Fixture::expected("pooling.json").items()) {
    const Doubles estimates = one["estimates"].numbers();
    const Doubles errors = one["standard_errors"].numbers();
    Strings receipts;
    for (size_t i = 0; i < estimates.size(); ++i) {
      const double half = errors[i] * (i % 2 == 0 ? kZ95 : kZ80);
      std::vector<Published> metrics;
      for (const auto& [name, from] : from_scale)
        metrics.push_back({name, from(estimates[i]), from(estimates[i] - half), from(estimates[i] + half)});
      receipts.push_back(site(100 + i, metrics, i % 2 == 0 ? 0.95 : 0.8));
    }
    const Fixture result = pool(receipts);
    CHECK(result.at("subgroups.ward.all.pooled").dump() == result["pooled"].dump());
    for (const auto& [name, from] : from_scale) {
      CAPTURE(one.text("name"), name);
      const Fixture pooled = result["pooled"][name];
      for (const auto* key : {"estimate", "lower", "upper", "prediction_lower", "prediction_upper"})
        CHECK_THAT(pooled.number(key), Near(from(one.number(key)), 1e-5));
      for (const auto* key : {"tau2", "i2"}) CHECK_THAT(pooled.number(key), Near(one.number(key), 1e-5));
    }
  }
}

TEST_CASE("Means pool exactly, and each site that is absent from a measure is named", "[pooling]") {
  const Fixture result =
      pool({site(100, {{"mae", 1}, {"rmse", 1}, {"auroc", 0.7, 0.6, 0.8}}), site(300, {{"mae", 3}, {"rmse", 3}}),
            replaced(site(50, {{"mae", 9}}), "\"none\"", "\"metric_perturbation\"")},
           concat(kDisjoint, R"(, "sites": ["a", "b", "noisy"], "expected_sites": ["a", "late"])"));
  CHECK(result.number("n_sites") == 3);
  CHECK(result.number("n_samples") == 450);
  CHECK_THAT(result.number("pooled.mae.estimate"), Near(2.5));
  CHECK_THAT(result.number("pooled.rmse.estimate"), Near(std::sqrt(7)));
  CHECK(result.at("pooled.mae.absent_sites").dump() == R"(["late","noisy"])");
  CHECK(result.text("pooled.auroc.status") == "too_few_sites");
  CHECK(result["notices"].each("code") == Strings{"site_absent", "site_perturbed"});
}

TEST_CASE("A site at the end of a scale stays in the pool, or is named with its value", "[pooling]") {
  // Wilson's interval for 0 of 20. Two such sites pool to their own (0 + 1/2) / (20 + 1).
  const Published none{"sensitivity", 0, 0, kZ95 * kZ95 / (20 + (kZ95 * kZ95))};
  const Fixture result = pool({site(100, {none, {"auroc", 0.9, 0.8, 1}}), site(200, {none, {"auroc", 0.9, 0.8, 0.95}}),
                               site(300, {{"auroc", 1, 1, 1}})});
  CHECK_THAT(result.number("pooled.sensitivity.estimate"), Near(0.5 / 21, 1e-9));
  CHECK_THAT(result.number("pooled.auroc.estimate"), Near(0.9, 1e-9));
  CHECK(result.number("pooled.auroc.n_sites") == 2);
  CHECK_THAT(result["notices"].dump(), ContainsSubstring(R"(AUROC is pooled without \"s2\" (1))"));
}

TEST_CASE("Sites that differ far beyond their intervals raise a notice", "[pooling]") {
  const auto notices = [](double other) {
    return pool({site(100, {{"auroc", 0.7, 0.68, 0.72}}),
                 site(200, {{"auroc", other, other - 0.02, other + 0.02}})})["notices"]
        .each("code");
  };
  CHECK(notices(0.71).empty());
  CHECK(notices(0.85) == Strings{"sites_differ"});
}

TEST_CASE("Pooling refuses receipts that are altered, local, repeated or not comparable", "[pooling]") {
  const std::string first = site(100, {{"mae", 1}});
  const std::string second = site(200, {{"mae", 2}});
  const auto with = [&](std::string_view from, std::string_view to) {
    return REFUSAL(pool({first, replaced(second, from, to)}));
  };
  CHECK_THAT(with("binary", "regression"), ContainsSubstring("differ in their task"));
  CHECK_THAT(with("0.2", "0.3"), ContainsSubstring("differ in their threshold"));
  CHECK_THAT(with("b1", "b2"), ContainsSubstring("differ in their benchmark"));
  CHECK_THAT(with("m1", "m2"), ContainsSubstring("differ in their model digest"));
  CHECK_THAT(with("\"shareable\",", "\"local\","), ContainsSubstring("is a local receipt"));
  CHECK_THAT(with("id200", "id100"), ContainsSubstring("duplicates"));
  CHECK_THAT(REFUSAL(pool({first, replaced(first, "id100", "again")})), ContainsSubstring("duplicates"));
  CHECK_THAT(REFUSAL(pool_sealed({sealed(first), replaced(sealed(second), "b1", "b2")}, kDisjoint)),
             ContainsSubstring("s1.json does not verify"));
  CHECK_THAT(REFUSAL(pool({first, second}, R"("sites": [])")), ContainsSubstring("--assume-disjoint-sites"));
}

TEST_CASE("A trend puts one site's receipts in order of time, and pools nothing", "[pooling]") {
  const Fixture trend = pool({site(100, {{"mae", 1}}), site(200, {{"mae", 2}})}, R"("times": ["2026-07", "2026-01"])");
  CHECK(trend["sites"].each("name") == Strings{"2026-01", "2026-07"});
  CHECK(trend.number("sites.0.metrics.mae.estimate") == 2);
  CHECK(trend["pooled"].dump() == "{}");
  const Fixture months = pool({site(100, {{"mae", 1}}), site(200, {{"mae", 2}})}, R"("times": ["2024-10", "2024-9"])");
  CHECK(months["sites"].each("name") == Strings{"2024-9", "2024-10"});
}

}  // namespace wardcheck::test
