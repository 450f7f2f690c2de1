#include "release/release.h"

#include "analyses/audit/audit.h"
#include "base/json.h"
#include "release/canonical.h"
#include "release/ledger.h"
#include "release/receipt.h"
#include "release/summary.h"

namespace wardcheck {
namespace {

constexpr const char* kLedgerObjects = "changed_repeated_release_requires_review";

Json envelope(std::string_view scope, const std::string& id, const Stamp& stamp, const ModelReport& model,
              const Json& evaluation) {
  Json audits = Json::array();
  if (const auto* part = model.parts.find<AuditPart>())
    audits.push_back({{"type", "membership_inference"},
                      {"status", name_of(part->membership_audit.status)},
                      {"risk_level", name_of(part->membership_audit.risk_level)}});
  return {{"schema_version", kReceiptSchema},
          {"receipt_id", id},
          {"created_at", stamp.created_at},
          {"scope", scope},
          {"shareable",
           {{"run", {{"tool", "wardcheck"}, {"version", stamp.version}}},
            {"benchmark", Json::object()},
            {"evaluation", evaluation},
            {"privacy", {{"mechanism", {{"mode", "none"}}}, {"audits", audits}, {"release", nullptr}}},
            {"provenance", Json::object()},
            {"artifacts", Json::array()}}}};
}

// Counts and types, with no name.
Json input_schema(const ModelReport& model) {
  Json inputs = Json::array();
  for (const Feed& feed : model.inputs) inputs.push_back({{"type", feed.type}, {"columns", feed.columns.size()}});
  return {{"source", model.source}, {"inputs", inputs}, {"outputs", model.thresholds.size()}};
}

}  // namespace

size_t released_model(const ReleaseOptions& options, const std::vector<Model>& models) {
  const Strings names = collect(models, &Model::name);
  if (options.model.empty()) return 0;
  const auto found = std::ranges::find(names, options.model);
  if (found == names.end()) {
    refuse({Cause::invalid_setting, "privacy.release_model"}, "The study has no model ", in_quotes(options.model),
           " to share (--release-model). Its models are ", quoted_list(names), ".");
  }
  return found - names.begin();
}

Release::Release(const Report& report, size_t model, const Census& census, const ReleaseOptions& options,
                 std::span<const double> uniforms)
    : report_(&report), model_(&report.models.at(model)), options_(options) {
  try {
    policy_ = read_release_policy(options.policy);
  } catch (const Refusal& fault) {
    block(Decision::needs_review, "invalid_policy", fault.what());
    return;
  }
  const Approval approval = approve(report, *model_, census, policy_, options.adds_noise());
  perturbed_ = approval.perturbed;
  decision_ = {Decision::allow, {"explicit_policy_passed"}, "The policy allows this release.", approval.withheld};
  decide(census, approval);
  if (allowed())
    evaluation_ = json_text(
        write_evaluation(report, *model_, approval, options.sensitivity / options.epsilon.value_or(1), uniforms));
}

void Release::block(Decision decision, std::string code, std::string explanation) {
  decision_ = {decision, {std::move(code)}, explanation, {{"Everything", explanation}}};
}

void Release::decide(const Census& census, const Approval& approval) {
  const auto* const part = model_->parts.find<AuditPart>();
  const MembershipAudit* const audit = part == nullptr ? nullptr : &part->membership_audit;
  const auto too_small = [&](const CohortCounts& cohort) {
    return cohort.whole.size < std::max(policy_.min_samples, policy_.min_cell_size) ||
           cohort.whole.smallest(Count::outcome_class) < policy_.min_cell_size;
  };
  if (!policy_.enabled) {
    block(Decision::deny, "release_disabled", "The policy is not enabled.");
  } else if (audit && audit->status == AuditStatus::fail) {
    block(Decision::deny, "upstream_release_gate_not_passed",
          concat("The privacy gate failed: the membership risk is ", name_of(audit->risk_level), "."));
  } else if (report_->quality_gate && report_->quality_gate->status != GateStatus::pass &&
             !policy_.include_quality_gate) {
    block(Decision::deny, "upstream_release_gate_not_passed",
          "The quality gate did not pass. A policy with include_quality_gate lets the result out, marked as such.");
  } else if (policy_.require_privacy_audit && (!audit || policy_.include_degradation)) {
    block(Decision::needs_review, "required_privacy_evidence_missing",
          policy_.include_degradation
              ? "The policy requires a membership audit, and none can cover the reference cohort."
              : "The policy requires a membership audit, and none ran. Mark the training rows (--split-column), or "
                "have the requirement reviewed.");
  } else if (too_small(census.current) || (approval.diagnostics && census.reference && too_small(*census.reference))) {
    block(Decision::needs_review, "invalid_candidate_or_insufficient_counts",
          concat("A cohort has fewer than ", std::max(policy_.min_samples, policy_.min_cell_size),
                 " patients, or an outcome class with fewer than ", policy_.min_cell_size, "."));
  }
}

std::string Release::evaluation() const { return allowed() ? canonical_json(evaluation_) : ""; }

std::string Release::enter_in_ledger(const std::optional<std::string>& ledger, const std::string& digest,
                                     const std::string& now) {
  if (!allowed()) return "";
  try {
    const auto recorded = record_release(ledger.value_or(empty_ledger()), policy_, digest, now);
    if (recorded) return *recorded;
    block(Decision::needs_review, kLedgerObjects, recorded.error());
  } catch (const Refusal& fault) {
    withdraw(concat(fault.what(), " Restore it from a copy: without it, earlier releases cannot be checked."));
  }
  return "";
}

void Release::try_another_ledger() {
  if (const auto before = std::exchange(before_withdrawal_, std::nullopt)) decision_ = *before;
}

void Release::withdraw(std::string explanation) {
  before_withdrawal_ = decision_;
  block(Decision::needs_review, kLedgerObjects, std::move(explanation));
  decision_.reason_codes.emplace_back("ledger_unusable");
}

std::string Release::public_receipt(const std::string& id, const Stamp& stamp) const {
  if (!allowed()) return "";
  Json receipt = envelope("shareable", id, stamp, *model_, Json::parse(evaluation_));
  Json& body = receipt["shareable"];
  body["benchmark"] = policy_.public_benchmark;
  body["privacy"]["release"] = {{"decision", name_of(decision_.decision)},
                                {"reason_codes", decision_.reason_codes},
                                {"policy_id", policy_.id},
                                {"min_samples", policy_.min_samples},
                                {"min_cell_size", policy_.min_cell_size}};
  if (perturbed_) {
    body["privacy"]["mechanism"] = {{"mode", "metric_perturbation"},
                                    {"epsilon", options_.epsilon},
                                    {"sensitivity", options_.sensitivity},
                                    {"formal_guarantee", false}};
  }
  if (policy_.include_model_digest && !model_->sha256.empty()) body["provenance"]["model_sha256"] = model_->sha256;
  if (policy_.include_input_schema) body["provenance"]["input_schema"] = input_schema(*model_);
  return json_text(receipt);
}

std::string local_receipt(const Report& report, size_t model, const std::string& id, const Stamp& stamp) {
  const ModelReport& described = report.models.at(model);
  Json evaluation = write_evaluation(report, described, approve_everything(report, described), 0, {});
  if (const auto* drift = described.parts.find<Drift>()) evaluation["degradation_summary"] = drift->degradation_summary;
  if (report.quality_gate) evaluation["quality_gate"] = *report.quality_gate;
  Json receipt = envelope("local", id, stamp, described, evaluation);
  receipt["shareable"]["privacy"]["release"] = std::optional<ReleaseDecision>(report.release);
  receipt["local"] = {{"model", described.name}, {"study", Json::parse(report.study.json)}, {"inputs", report.inputs}};
  return json_text(receipt);
}

}  // namespace wardcheck
