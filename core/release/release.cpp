#include "release/release.h"

#include "analyses/audit/audit.h"
#include "base/json.h"
#include "release/canonical.h"
#include "release/ledger.h"
#include "release/receipt.h"
#include "release/summary.h"

namespace wardcheck {
namespace {

constexpr const char* kTooFew = "invalid_candidate_or_insufficient_counts";
constexpr const char* kLedgerObjects = "changed_repeated_release_requires_review";

UnsealedReceipt envelope(const Report& report, const ModelReport& model, const std::string& id,
                         PublicEvaluation evaluation) {
  UnsealedReceipt receipt{.receipt_id = id,
                          .created_at = report.created_at,
                          .shareable = {.run = {report.version}, .evaluation = std::move(evaluation)}};
  if (const auto* part = model.parts.find<AuditPart>())
    receipt.shareable.privacy.audits.push_back(
        {name_of(part->membership_audit.status), name_of(part->membership_audit.risk_level)});
  return receipt;
}

PublicInputSchema input_schema(const ModelReport& model) {
  const auto without_names = [](const Feed& feed) { return PublicInput{feed.type, feed.columns.size()}; };
  return {model.source, collect(model.inputs, without_names), model.thresholds.size()};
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
  if (options.policy.json.empty()) {
    block(Decision::needs_review, "invalid_policy", "No release policy was given, so nothing is public.");
    return;
  }
  try {
    policy_ = read_release_policy(options.policy);
  } catch (const Refusal& fault) {
    block(Decision::needs_review, "invalid_policy", fault.what());
    return;
  }
  const Approval approval = approve(report, *model_, census, policy_, options.adds_noise());

  decision_ = {Decision::allow, {"explicit_policy_passed"}, "The policy allows this release.", approval.withheld};
  decide(census, approval);
  if (!allowed()) return;
  evaluation_ = public_evaluation(report, *model_, approval);
  if (evaluation_.metrics.empty()) {
    const std::string why = approval.withheld.empty() ? "" : concat(" ", approval.withheld.front().why);
    block(Decision::needs_review, kTooFew, "No metric is left to release." + why);
  } else if (approval.perturbed) {
    add_laplace_noise(evaluation_.metrics, options.sensitivity / options.epsilon.value_or(kMissing), uniforms);
  }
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
    block(Decision::needs_review, kTooFew,
          concat("A cohort has fewer than ", std::max(policy_.min_samples, policy_.min_cell_size),
                 " patients, or an outcome class with fewer than ", policy_.min_cell_size,
                 std::isnan(report_->cohort.clusters) ? "." : ". One patient's rows count once."));
  }
}

std::string Release::evaluation() const { return allowed() ? canonical_json(json_text(evaluation_)) : ""; }

std::string Release::enter_in_ledger(const std::optional<std::string>& ledger, std::string_view last_written,
                                     const std::string& digest, const std::string& now) {
  if (!allowed()) return "";
  try {
    if (ledger && is_earlier_copy(*ledger, last_written)) {
      withdraw(
          "This ledger is older than the one that was just saved, and lacks its last release. Go on with that one.");
      return "";
    }
    const auto recorded = record_release(ledger.value_or(empty_ledger()), policy_, digest, now);
    if (recorded) return *recorded;
    before_withdrawal_ = decision_;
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

std::string Release::public_receipt(const std::string& id, const std::string& now) const {
  if (!allowed()) return "";
  UnsealedReceipt receipt = envelope(*report_, *model_, id, evaluation_);
  receipt.created_at = now;
  Shareable& body = receipt.shareable;
  body.benchmark = policy_.public_benchmark;
  body.privacy.release = {name_of(decision_.decision), decision_.reason_codes, policy_.id, policy_.min_samples,
                          policy_.min_cell_size};
  if (options_.adds_noise())
    body.privacy.mechanism = {name_of(PrivacyMode::metric_perturbation), options_.epsilon, options_.sensitivity, false};
  if (policy_.include_model_digest && !model_->sha256.empty()) body.provenance.model_sha256 = model_->sha256;
  if (policy_.include_input_schema) body.provenance.input_schema = input_schema(*model_);
  return json_text(receipt);
}

std::string local_receipt(const Report& report, size_t model, const std::string& id) {
  const ModelReport& described = report.models.at(model);
  // It is laid out as a public receipt is, and then takes the private parts of the report whole.
  Json receipt =
      envelope(report, described, id, public_evaluation(report, described, approve_everything(report, described)));
  receipt["scope"] = "local";
  Json& evaluation = receipt["shareable"]["evaluation"];
  if (const auto* drift = described.parts.find<Drift>()) evaluation["degradation_summary"] = drift->degradation_summary;
  if (report.quality_gate) evaluation["quality_gate"] = *report.quality_gate;

  receipt["shareable"]["privacy"]["release"] = std::optional<ReleaseDecision>(report.release);
  receipt["local"] = {{"model", described.name}, {"study", Json::parse(report.study.json)}, {"inputs", report.inputs}};
  return json_text(receipt);
}

}  // namespace wardcheck
