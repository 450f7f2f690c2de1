#include "pasteur/predictions.h"

#include "models/scoring.h"
#include "models/supplied/supplied.h"

namespace wardcheck {
namespace {

// Pasteur judges whether binary models agree at 0.5, whatever the study's threshold, and this file follows it.
Doubles agreement(const Study& study, const ScoresByModel& scores, size_t rows) {
  std::vector<std::vector<Flags>> decisions;
  for (size_t model = 0; model < scores.size(); ++model) {
    const Doubles thresholds = study.kind().gives_one_risk() ? Doubles{0.5} : study.models[model].thresholds;
    if (!study.kind().predicts_risks && std::isnan(thresholds.front())) return Doubles(rows, kMissing);
    if (!scores[model].empty()) decisions.push_back(study.kind().decide(scores[model], thresholds));
  }
  Doubles agree(rows);
  for (size_t row = 0; row < rows; ++row) {
    agree[row] =
        std::ranges::all_of(decisions, [&](const auto& one) { return same_decision(one, row, decisions.front(), row); })
            ? 1
            : 0;
    if (std::ranges::any_of(scores, [&](const Columns& own) { return !own.empty() && std::isnan(own.front()[row]); }))
      agree[row] = kMissing;
  }
  return agree;
}

Sheet predictions_sheet(const Study& study, const std::string& variant, Strings ids, const Columns& truth,
                        const ScoresByModel& scores) {
  const size_t rows = ids.size();
  const Strings& labels = study.current.outcome.labels;
  const auto named = [&](const std::string& stem, size_t output) {
    return study.kind().has_several_outputs ? concat(stem, "__", labels[output]) : stem;
  };
  const bool risks = study.kind().predicts_risks;
  Sheet sheet{"predictions"};
  sheet.add(std::string(bundle::kId), std::move(ids));
  sheet.add("variant_name", Strings(rows, variant));
  for (size_t output = 0; output < truth.size(); ++output)
    sheet.add(named(risks ? "label" : "target", output), risks ? "uint32" : "double", truth[output]);
  for (size_t model = 0; model < scores.size(); ++model) {
    const std::string& name = study.models[model].name;
    for (size_t output = 0; output < truth.size(); ++output) {
      sheet.add(named(holds_predictions(name) ? name : "model_" + name, output), "double",
                scores[model].empty() ? Doubles(rows, kMissing) : scores[model][output]);
    }
  }
  sheet.add("all_agree", "boolean", agreement(study, scores, rows));
  return sheet;
}

// With no perturbation, the clean scores.
Sheet patients_sheet(const Study& study, const Perturbation* perturbation, const ScoresByModel& changed) {
  const ScoredCohort& cohort = study.current;
  ScoresByModel scores(study.models.size());
  for (size_t model = 0; model < scores.size(); ++model) {
    const Columns& clean = cohort.scored[model]->scores;
    if (perturbation == nullptr) scores[model] = clean;
    if (perturbation != nullptr && study.models[model].can_be_stressed())
      scores[model] = overlaid_scores(clean, *perturbation, changed[model]);
  }
  Columns labels = cohort.outcome.truth;
  for (size_t row = 0; row < cohort.size(); ++row) {
    if (cohort.outcome.follow_up.is_censored(row)) labels.front()[row] = kMissing;
  }
  Sheet sheet = predictions_sheet(study, perturbation == nullptr ? "clean" : perturbation->variant.name, ids_of(cohort),
                                  labels, scores);
  if (!cohort.timeline.empty()) sheet.add("score_time", collect(cohort.timeline.times, time_text));
  sheet.keep_rows(file_order(cohort));
  return sheet;
}

}  // namespace

void schedule_predictions(const Study& study, const StressPlan& plan, Steps& steps, const Outbox& outbox,
                          Notices& notices) {
  const auto score = [&](const Variant& variant, std::function<Sheet(const ScoresByModel&)> make) {
    const Pass pass{variant, [outbox, make = std::move(make)](const ScoresByModel& scores) { outbox(make(scores)); }};
    steps.stage("", 1, [&study, &notices, pass] { return score_passes(study.models, std::vector{pass}, notices); });
  };
  steps.then("Writing the predictions", 1, [&study, outbox] { outbox(patients_sheet(study, nullptr, {})); });
  for (const Perturbation* perturbation : plan.perturbations()) {
    score(perturbation->variant,
          [&study, perturbation](const ScoresByModel& scores) { return patients_sheet(study, perturbation, scores); });
  }
  if (!plan.flipper) return;
  score(plan.flipper->variant, [&study, &grid = *plan.flipper](const ScoresByModel& scores) {
    const Columns truth(study.current.outcome.truth.size(),
                        Doubles(grid.t.size(), study.kind().predicts_risks ? 0 : kMissing));
    Sheet sheet = predictions_sheet(study, "flipper", ids_of(grid), truth, scores);
    if (!study.current.timeline.empty()) sheet.add("score_time", Strings(grid.t.size()));
    return sheet;
  });
}

}  // namespace wardcheck
