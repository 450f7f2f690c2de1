#include "session/session.h"

#include "analyses/audit/audit.h"
#include "base/json.h"
#include "models/onnx/facts.h"
#include "pasteur/predictions.h"
#include "pasteur/result.h"
#include "pasteur/simulate.h"
#include "session/answers.h"
#include "session/preview.h"
#include "session/settings.h"

namespace wardcheck {
namespace {

size_t model_to_share(const Run& run) { return released_model(run.settings.get<ReleaseOptions>(), run.study->models); }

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
    intake_ = std::make_unique<TableIntake>(text_at(request, "name"), text_at(request, "format"),
                                            read_options(study_format().read({{json_text(request.at("study"))}}),
                                                         at_path(request, "like_the_cohort") == true));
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
    return propose_roles(workspace_, study_format().read({{json_text(request.at("study"))}}));
  } else if (question == "check") {
    return describe_study(check_study(workspace_, study_format().read({{json_text(request.at("study"))}})));
  } else {
    return answer_about_results(question, request);
  }
  return nullptr;
}

Json Session::answer_about_results(std::string_view question, const Json& request) {
  if (question == "report") {
    Report& report = results().run->report;
    report.version = text_at(request, "version");
    report.created_at = text_at(request, "now");
    return report;
  }
  if (question == "threshold") return results().queries.threshold(request);
  if (question == "patients") return results().queries.patients(request);
  if (question == "paths") return results().queries.paths(request);
  if (question != "pasteur") return answer_about_release(question, request);
  const Report& report = results().run->report;
  Json evaluations = Json::array();
  for (const ModelReport& model : report.models)
    evaluations.push_back({{"model_label", model.name}, {"evaluation", pasteur_json(report, model)}});
  return {{"evaluations", evaluations}};
}

Json Session::answer_about_release(std::string_view question, const Json& request) {
  if (question == "local_receipt") {
    const Report& report = results().run->report;
    return local_receipt(report, model_to_share(*results().run), text_at(request, "id"));
  }
  if (!question.ends_with("_release")) return answer(question, request);
  Report& report = results().run->report;
  std::optional<Release>& release = results().release;
  if (question == "propose_release") {
    release.reset();
    const Settings sharing = study_format().read({{json_text(request.at("study"))}});
    Run& run = *results().run;
    if (sharing.get<AuditOptions>().max_risk != run.settings.get<AuditOptions>().max_risk) {
      refuse({Cause::invalid_setting, "privacy.max_risk"},
             "The audit was judged against another highest membership risk (--max-privacy-risk). Run the study again.");
    }
    for (const Setting& setting : ReleaseOptions::settings()) {
      const std::string path(setting.path);
      run.settings.given.erase(path);
      if (sharing.given.contains(path)) run.settings.given[path] = sharing.given.at(path);
    }
    report.study = study_format().write(run.settings);
    const size_t model = model_to_share(run);
    auto& censuses = results().censuses;
    if (!censuses.contains(model))
      censuses.emplace(model, take_census(*run.study, run.settings.get<DriftOptions>(), model));
    release.emplace(report, model, censuses.at(model), run.settings.get<ReleaseOptions>(),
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
          {"receipt", ledger.empty() ? "" : release->public_receipt(text_at(request, "id"), text_at(request, "now"))}};
}

void Session::start(std::string_view work, std::string_view request_text) {
  stop();
  const Json request = parse_json(request_text, "The study");
  if (work == "run") {
    results_.reset();
    schedule_run(workspace_, study_format().read({{json_text(request.at("study"))}}), steps_,
                 [this](std::shared_ptr<Run> run) { results_ = std::make_unique<Results>(std::move(run)); });
  } else if (work == "bundle") {
    *result_ = schedule_simulation(workspace_, study_format().read({{json_text(request.at("study"))}}), steps_,
                                   [this](Sheet sheet) { outbox_.push_back(std::move(sheet)); });
  } else if (work == "table") {
    schedule_table_preview(workspace_.table(text_at(request, "path")), steps_, *result_);
  } else if (work == "sweep") {
    results().queries.schedule_sweep(request, steps_, *result_);
  } else if (work == "predictions") {
    Run& run = *results().run;
    schedule_predictions(
        *run.study, run.kept.at<KeptStress>()->plan(), steps_,
        [this](Sheet sheet) { outbox_.push_back(std::move(sheet)); }, run.notices);
  } else {
    throw std::invalid_argument(concat("unknown work ", work));
  }
}

}  // namespace wardcheck
