// The commands that check a study, run it, and ask about its results.
#include "pasteur/predictions.h"
#include "pasteur/result.h"
#include "pasteur/simulate.h"
#include "session/command.h"
#include "session/preview.h"
#include "session/proposal.h"
#include "session/settings.h"
#include "teaching/lesson.h"

namespace wardcheck {
namespace {

struct Stamp {
  std::string version;
  std::string now;
  WARDCHECK_FIELDS(Stamp, version, now)
};

struct LessonRequest {
  std::string id;
  Choices choices;  // a control that is not chosen keeps its starting value
  WARDCHECK_FIELDS(LessonRequest, id, choices)
};

struct PasteurResult : Document {
  static constexpr Declaration kDeclaration{"{ notices: Notice[] }"};
};

struct PasteurEvaluation {
  std::string model_label;
  PasteurResult evaluation;
  WARDCHECK_FIELDS(PasteurEvaluation, model_label, evaluation)
};

struct PasteurComparison {
  std::vector<PasteurEvaluation> evaluations;
  WARDCHECK_FIELDS(PasteurComparison, evaluations)
};

Settings settings_of(const StudyRequest& request) { return study_format().read(request.study); }

Outbox outbox_of(Session& session) {
  return [&session](Sheet sheet) { session.outbox.push_back(std::move(sheet)); };
}

void start_run(Session& session, const StudyRequest& request, Nothing& /*answer*/) {
  session.last_results.reset();
  schedule_run(session.workspace, settings_of(request), session.steps, [&session](std::shared_ptr<Run> run) {
    session.last_results = std::make_unique<Results>(std::move(run));
  });
}

void stamp_report(Session& session, const Stamp& stamp) {
  Report& report = session.results().run->report;
  report.version = stamp.version;
  report.created_at = stamp.now;
}

void start_predictions(Session& session, const Nothing& /*request*/, Nothing& /*answer*/) {
  Run& run = *session.results().run;
  schedule_predictions(*run.study, run.kept.at<KeptStress>()->plan(), session.steps, outbox_of(session), run.notices);
}

void start_bundle(Session& session, const StudyRequest& request, Simulation& answer) {
  answer = schedule_simulation(session.workspace, settings_of(request), session.steps, outbox_of(session));
}

PasteurComparison in_pasteurs_form(Session& session, const Nothing& /*request*/) {
  const Report& report = session.results().run->report;
  return {collect(report.models, [&](const ModelReport& model) {
    return PasteurEvaluation{model.name, {{json_text(pasteur_json(report, model))}}};
  })};
}

}  // namespace

Commands study_commands() {
  return {
      command(
          "settings",
          +[](Session& session, const StudyRequest& request) {
            return study_format().write(with_contracts_named(settings_of(request), session.workspace));
          }),
      command(
          "propose",
          +[](Session& session, const StudyRequest& request) {
            return propose_roles(session.workspace, settings_of(request));
          }),

      command(
          "seems_log",
          +[](Session& session, const StudyRequest& request) {
            return seems_log_with_events(session.workspace, settings_of(request));
          }),
      long_command(
          "check",
          +[](Session& session, const StudyRequest& request, StudyOutline& outline) {
            schedule_outline(session.workspace, settings_of(request), session.steps, outline);
          }),
      command(
          "event_kinds",
          +[](Session& session, const StudyRequest& request) {
            return event_kinds_of(session.workspace, settings_of(request));
          }),
      long_command("run", start_run),
      command("stamp", stamp_report),
      command(
          "forget_results", +[](Session& session, const Nothing&) { session.last_results.reset(); }),
      command(
          "report", +[](Session& session, const Nothing&) { return session.results().run->report; }),
      command(
          "report_text", +[](Session& session, const Nothing&) { return json_text(session.results().run->report, 2); }),
      command("pasteur", in_pasteurs_form),
      command(
          "threshold", +[](Session& session,
                           const ThresholdRequest& request) { return session.results().queries.threshold(request); }),
      command(
          "patients", +[](Session& session,
                          const PatientsRequest& request) { return session.results().queries.patients(request); }),
      long_command(
          "black_out",
          +[](Session& session, const InputRequest& request, Nothing& /*answer*/) {
            session.results().queries.schedule_blackout(request.input, session.steps);
          }),
      long_command(
          "patient_list",
          +[](Session& session, const PatientsRequest& request, Nothing& /*answer*/) {
            session.steps.then("Listing the patients", 1, [&session, request] {
              session.outbox.push_back(session.results().queries.patients_sheet(request));
            });
          }),
      command(
          "paths",
          +[](Session& session, const ModelRequest& request) { return session.results().queries.paths(request); }),
      long_command(
          "sweep", +[](Session& session, const SweepRequest& request,
                       Sweeps& sweeps) { session.results().queries.schedule_sweep(request, session.steps, sweeps); }),
      long_command("predictions", start_predictions),
      long_command("bundle", start_bundle),
      command(
          "lesson", +[](Session&, const LessonRequest& request) { return teach(request.id, request.choices); }),
  };
}

}  // namespace wardcheck
