// The commands about what leaves a site: releases, receipts and pooling.
#include "analyses/audit/audit.h"
#include "release/pooling.h"
#include "session/command.h"
#include "session/settings.h"

namespace wardcheck {
namespace {

// A receipt, and what the engine has found by hashing it and checking its signature.
struct ReceiptRequest : Evidence {
  std::string name;
  std::string text;
  JsonPart trust_store;  // one, or a list of them
  WARDCHECK_FIELDS(ReceiptRequest, digest, signature_matches, now, require_trusted_signer, name, text, trust_store)
};

struct SealRequest {
  std::string text;
  std::string digest;
  std::string signature;
  WARDCHECK_FIELDS(SealRequest, text, digest, signature)
};

struct SignerRequest {
  std::string text;
  std::string signer_id;
  std::string key_id;
  std::string now;
  WARDCHECK_FIELDS(SignerRequest, text, signer_id, key_id, now)
};

struct PoolingRequest : PoolingOptions {
  std::vector<ReceiptRequest> receipts;
  WARDCHECK_FIELDS(PoolingRequest, sites, times, expected_sites, assume_disjoint_sites, receipts)
};

struct PolicyRequest {
  Document policy;
  WARDCHECK_FIELDS(PolicyRequest, policy)
};

struct ReleaseRequest {
  StudyDocument study;
  Doubles uniforms;
  WARDCHECK_FIELDS(ReleaseRequest, study, uniforms)
};

struct RecordRequest {
  std::optional<std::string> ledger;  // none for a new one
  std::string digest;
  std::string id;
  std::string now;
  std::string last_written;
  WARDCHECK_FIELDS(RecordRequest, ledger, digest, id, now, last_written)
};

struct Withdrawal {
  std::string explanation;
  WARDCHECK_FIELDS(Withdrawal, explanation)
};

// TypeScript knows it as Release, which here is the name of the gate itself.
struct ReleaseState {
  ReleaseDecision decision;
  std::string evaluation;  // the public results in canonical JSON, if they are allowed
  // A receipt exists only together with a ledger that records it.
  std::string ledger;
  std::string receipt;
  WARDCHECK_FIELDS(Release, decision, evaluation, ledger, receipt)
};

Verification verify(Session& /*session*/, const ReceiptRequest& receipt) {
  return verify_receipt(receipt.name, receipt.text, *receipt.trust_store.json, receipt);
}

Aggregate pool(Session& session, const PoolingRequest& request) {
  const auto verified = [&](const ReceiptRequest& one) {
    return SiteReceipt{one.name, one.text, verify(session, one)};
  };
  return aggregate(collect(request.receipts, verified), request);
}

// A study that is sent to other sites is checked without their data, so that it does not fail at each of them.
StudyDocument check_template(Session& /*session*/, const StudyRequest& request) {
  const Settings settings = study_format().read(request.study);
  const std::string& task = settings.get<TaskOptions>().task;
  const double threshold = settings.get<EvaluationOptions>().threshold.value_or(kMissing);
  Problems problems;
  if ((task.empty() || kind_named(task)->predicts_risks) && (threshold < 0 || threshold > 1)) {
    problems.add({Cause::invalid_setting, "evaluation.threshold"}, "The threshold (--threshold) is ", threshold,
                 ", but risks lie between 0 and 1. For 15%, give 0.15. For a score in points, give its column a "
                 "threshold of its own (key evaluation.column_thresholds).");
  }
  problems.attempt([&] { read_quality_policy(settings.get<GateOptions>().policy); });
  if (const Document policy = settings.get<ReleaseOptions>().policy; !policy.json.empty())
    problems.attempt([&] { read_release_policy(policy); });
  problems.raise_if_any();
  return study_format().write(settings);
}

size_t model_to_share(const Run& run) { return released_model(run.settings.get<ReleaseOptions>(), run.study->models); }

Release& proposed(Session& session) {
  std::optional<Release>& release = session.results().release;
  if (!release) refuse({Cause::invalid_request}, "No release has been proposed.");
  return *release;
}

// Also puts the decision into the report.
ReleaseState announce(Session& session) {
  const Release& release = proposed(session);
  session.results().run->report.release = release.decision();
  return {release.decision(), release.evaluation()};
}

// The settings of a release may change after the run, and the report then gives the new ones.
void adopt_release_settings(Run& run, const Settings& sharing) {
  if (sharing.get<AuditOptions>().max_risk != run.settings.get<AuditOptions>().max_risk) {
    refuse({Cause::invalid_setting, "privacy.max_risk"},
           "The audit was judged against another highest membership risk (--max-privacy-risk). Run the study again.");
  }
  for (const Setting& setting : ReleaseOptions::settings()) {
    const std::string path(setting.path);
    run.settings.given.erase(path);
    if (sharing.given.contains(path)) run.settings.given[path] = sharing.given.at(path);
  }
  run.report.study = study_format().write(with_contracts_named(run.settings, run.study->files));
}

ReleaseState propose_release(Session& session, const ReleaseRequest& request) {
  Results& results = session.results();
  Run& run = *results.run;
  results.release.reset();
  adopt_release_settings(run, study_format().read(request.study));
  const size_t model = model_to_share(run);
  const auto options = run.settings.get<ReleaseOptions>();
  // With no policy nothing can leave, so nothing needs counting.
  const bool has_policy = !options.policy.json.empty();
  if (has_policy && !results.censuses.contains(model))
    results.censuses.emplace(model, take_census(*run.study, run.settings.get<DriftOptions>(), model));
  const Doubles& uniforms =
      results.noise.try_emplace({model, options.epsilon.value_or(0), options.sensitivity}, request.uniforms)
          .first->second;
  results.release.emplace(run.report, model, has_policy ? results.censuses.at(model) : Census{}, options, uniforms);
  return announce(session);
}

ReleaseState review_release(Session& session, const Nothing& /*request*/) {
  proposed(session).try_another_ledger();
  return announce(session);
}

ReleaseState enter_release(Session& session, const RecordRequest& request) {
  const std::string ledger =
      proposed(session).enter_in_ledger(request.ledger, request.last_written, request.digest, request.now);
  ReleaseState state = announce(session);
  state.ledger = ledger;
  if (!ledger.empty()) state.receipt = proposed(session).public_receipt(request.id, request.now);
  return state;
}

ReleaseState withdraw_release(Session& session, const Withdrawal& request) {
  if (proposed(session).allowed()) proposed(session).withdraw(request.explanation);
  return announce(session);
}

std::string make_local_receipt(Session& session, const RecordRequest& request) {
  const Run& run = *session.results().run;
  return local_receipt(run.report, model_to_share(run), request.id);
}

}  // namespace

Commands sharing_commands() {
  return {
      command(
          "check_policy",
          +[](Session&, const PolicyRequest& request) { return read_release_policy(request.policy).id; }),
      command("check_template", check_template),
      command("propose_release", propose_release),
      command("review_release", review_release),
      command("record_release", enter_release),
      command("withdraw_release", withdraw_release),
      command("local_receipt", make_local_receipt),
      command(
          "challenge",
          +[](Session&, const ReceiptRequest& receipt) {
            return challenge_receipt(receipt.name, receipt.text, *receipt.trust_store.json);
          }),
      command("verify", verify),
      command(
          "state_signer",
          +[](Session&, const SignerRequest& request) {
            return state_signer(request.text, request.signer_id, request.key_id, request.now);
          }),
      command(
          "seal",
          +[](Session&, const SealRequest& request) {
            return seal_receipt(request.text, request.digest, request.signature);
          }),
      command("aggregate", pool),
  };
}

}  // namespace wardcheck
