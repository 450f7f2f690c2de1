#include "session/session.h"

#include "models/onnx/facts.h"
#include "pasteur/predictions.h"
#include "report/json_forms.h"
#include "session/answers.h"
#include "session/preview.h"

namespace wardcheck {
namespace {

Stamp stamp_of(const Json& request) { return {text_at(request, "version"), text_at(request, "now")}; }

size_t model_to_share(const Report& report) {
  Strings names;
  for (const ModelReport& model : report.models) names.push_back(model.name);
  return released_model(report.study, names);
}

}  // namespace

Session::Session() : result_(std::make_unique<Json>()) {}
Session::~Session() = default;

Session::Results& Session::results() {
  if (!results_) refuse({Cause::invalid_request}, "There are no results yet. Run the study first.");
  return *results_;
}

void Session::stop() {
  steps_ = {};
  outbox_.clear();
  intake_.reset();
  *result_ = nullptr;
}

std::string Session::ask(std::string_view question, std::string_view request) {
  return json_text(answer_about_files(question, parse_json(request, "The study")), question == "report" ? 2 : -1);
}

Json Session::answer_about_files(std::string_view question, const Json& request) {
  const std::string path = text_at(request, "path");
  if (question == "result") return std::move(*result_);
  if (question == "stop") {
    stop();
  } else if (question == "begin_table") {
    intake_ = std::make_unique<TableIntake>(
        text_at(request, "name"), text_at(request, "format"),
        read_options(read_settings(request.at("study")), at_path(request, "like_the_cohort") == true));
  } else if (question == "add_rows") {
    intake_->add_rows(request.at("rows"));
  } else if (question == "end_table") {
    const auto table = std::make_shared<Table>(std::exchange(intake_, nullptr)->finish());
    workspace_.files[path] = {.table = table};
  } else if (question == "add_model") {
    const auto facts = std::make_shared<ModelFacts>(read_model_facts(file_name(path), request.at("graph")));
    File& file = workspace_.files[path] = {.model = facts, .bytes = number_at(request, "bytes")};
    for (const Json& side : request.at("side_files"))
      file.side_files.push_back({"weights", text_at(side, "name"), text_at(side, "sha256")});
  } else if (question == "add_document") {
    workspace_.files[path] = {.text = text_at(request, "text")};
  } else if (question == "set_digest") {
    workspace_.files.at(path).sha256 = text_at(request, "sha256");
  } else if (question == "forget") {
    workspace_.files.erase(path);
  } else if (question == "forget_results") {
    results_.reset();
  } else if (question == "set_bundle_files") {
    workspace_.bundle_files = request.at("files").get<Strings>();
  } else if (question == "propose") {
    return propose_roles(workspace_, read_settings(request.at("study")));
  } else if (question == "check") {
    Prepared prepared(workspace_, read_settings(request.at("study")), Prepared::Purpose::evaluate);
    std::ignore = prepared.stress_plan();
    return describe_study(prepared);
  } else {
    return answer_about_results(question, request);
  }
  return nullptr;
}

Json Session::answer_about_results(std::string_view question, const Json& request) {
  if (question == "report") return report_json(results().run->report(), stamp_of(request));
  if (question == "threshold") return results().queries.threshold(request);
  if (question == "patients") return results().queries.patients(request);
  if (question == "paths") return results().queries.paths(request);
  if (question != "pasteur") return answer_about_release(question, request);
  const Report& report = results().run->report();
  Json evaluations = Json::array();
  for (const ModelReport& model : report.models)
    evaluations.push_back(
        {{"model_label", model.name}, {"evaluation", pasteur_json(report, model, stamp_of(request))}});
  return {{"evaluations", evaluations}};
}

Json Session::answer_about_release(std::string_view question, const Json& request) {
  if (question == "local_receipt") {
    const Report& report = results().run->report();
    return local_receipt(report, model_to_share(report), text_at(request, "id"), stamp_of(request));
  }
  if (!question.ends_with("_release")) return answer(question, request);
  Report& report = results().run->report();
  std::optional<Release>& release = results().release;
  if (question == "propose_release") {
    release.reset();
    const Settings sharing = read_settings(request.at("study"));
    Settings& study = report.study;
    if (sharing.max_privacy_risk != study.max_privacy_risk) {
      refuse({Cause::invalid_setting, "privacy.max_risk"},
             "The audit was judged against another highest membership risk (--max-privacy-risk). Run the study again.");
    }
    std::tie(study.release, study.release_model, study.privacy_mode, study.epsilon, study.sensitivity) =
        std::tie(sharing.release, sharing.release_model, sharing.privacy_mode, sharing.epsilon, sharing.sensitivity);
    const size_t model = model_to_share(report);
    auto& censuses = results().censuses;
    if (!censuses.contains(model)) censuses.emplace(model, take_census(results().run->study(), model));
    release.emplace(report, model, censuses.at(model), at_path(request, "study.release"),
                    request.at("uniforms").get<Doubles>());
  }
  if (!release) refuse({Cause::invalid_request}, "No release has been proposed.");
  if (question == "review_release") release->try_another_ledger();
  std::string ledger;
  if (question == "record_release")
    ledger = release->enter_in_ledger(scalar_text(at_path(request, "ledger")), text_at(request, "digest"),
                                      text_at(request, "now"));
  if (question == "withdraw_release" && release->allowed()) release->withdraw(text_at(request, "explanation"));
  report.release = release->decision();
  // The receipt exists only together with a ledger that records it.
  return {{"decision", release->decision()},
          {"evaluation", release->evaluation()},
          {"ledger", ledger},
          {"receipt", ledger.empty() ? "" : release->public_receipt(text_at(request, "id"), stamp_of(request))}};
}

void Session::start_run(const Settings& settings) {
  results_.reset();
  const auto run = std::make_shared<std::unique_ptr<Run>>();
  steps_.then("Making the cohort", 1, [this, run, settings] {
    *run = std::make_unique<Run>(workspace_, settings);
    (*run)->schedule(steps_);
  });
  steps_.then("", 0, [this, run] { results_ = std::make_unique<Results>(std::move(*run)); });
}

void Session::start_bundle(const Settings& settings) {
  if (!settings.bundle_root.empty() || settings.per_id == "max")
    refuse({Cause::invalid_setting}, "A bundle is made from a cohort table with one row for each ID.");
  const auto prepared = std::make_shared<Prepared>(workspace_, settings, Prepared::Purpose::simulate);
  const Strings features = prepared->bundle_features();
  const auto plan = std::make_shared<StressPlan>(prepared->stress_plan());
  if (settings.feature.empty())
    notify(prepared->study.notices, PasteurNotice::no_feature,
           "The bundle has no blackout or jitter, since no input was chosen (--feature).");
  schedule_bundle(prepared->study, *plan, features, steps_,
                  [this](Sheet sheet) { outbox_.push_back(std::move(sheet)); });
  steps_.then("", 0, [this, prepared, plan] {
    *result_ = {{"record", prepared->bundle_record()}, {"notices", prepared->study.notices}};
  });
}

void Session::start(std::string_view work, std::string_view request_text) {
  stop();
  const Json request = parse_json(request_text, "The study");
  if (work == "run") {
    start_run(read_settings(request.at("study")));
  } else if (work == "bundle") {
    start_bundle(read_settings(request.at("study")));
  } else if (work == "table") {
    schedule_table_preview(workspace_.table(text_at(request, "path")), steps_, *result_);
  } else if (work == "sweep") {
    results().queries.schedule_sweep(request, steps_, *result_);
  } else if (work == "predictions") {
    Run& run = *results().run;
    schedule_predictions(run.study(), run.stress().plan(), steps_,
                         [this](Sheet sheet) { outbox_.push_back(std::move(sheet)); });
  } else {
    throw std::invalid_argument(concat("unknown work ", work));
  }
}

}  // namespace wardcheck
