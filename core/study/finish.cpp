#include "study/finish.h"

#include "cohort/awaiting.h"
#include "cohort/ids.h"
#include "metrics/describe.h"
#include "models/score_columns.h"
#include "models/scoring.h"
#include "outcomes/classes.h"
#include "study/capacity.h"

namespace wardcheck {
namespace {

Stage score(const std::vector<Model>& models, ScoredCohort& cohort, Notices& notices) {
  const auto keep = [&models, &cohort](ScoresByModel scores) {
    for (size_t i = 0; i < models.size(); ++i) {
      const OutcomeKind& kind = *cohort.outcome.kind;
      const bool probabilities = !kind.predicts_risks || are_probabilities(scores[i]);
      cohort.scored.push_back(std::make_shared<Scored>(kind.scored(
          cohort.outcome.truth, std::move(scores[i]), models[i].thresholds, probabilities, cohort.outcome.follow_up)));
    }
  };
  return score_passes(models, {{unaltered(cohort), keep}}, notices);
}

// A model's own threshold is another setting, which a change to the study's would not reach.
std::vector<Mend> as_percent(const Study& study, double threshold) {
  if (study.threshold != threshold || threshold < 0 || threshold >= 100) return {};
  return {{"evaluation.threshold", rounded(threshold / 100)}};
}

void check_threshold_of_ranking(const Model& model, const Scored& scored, Notices& notices) {
  const double threshold = scored.thresholds.front();
  const Doubles& scores = scored.scores.front();
  const auto is_whole = [](double score) { return score == std::round(score); };
  if (const Moments range = moments(scores); threshold > range.max || threshold < range.min) {
    notify(notices, StudyNotice::threshold_out_of_range, "The threshold ", threshold, " is outside ", model.name,
           "'s scores, which run from ", rounded(range.min), " to ", rounded(range.max),
           ". Give it a threshold of its own.");
  } else if (threshold > 0 && threshold < 1 && std::ranges::all_of(scores, is_whole)) {
    notify(notices, StudyNotice::threshold_between_points, "The threshold ", threshold, " looks like a risk, but ",
           model.name,
           " gives points, so it flags everyone with 1 or more. Give it a threshold of its own, in points.");
  }
}

// Ten votes of a hundred add up to 0.09999999 in float32, so a forest can miss a round threshold for many patients.
void note_near_misses(const Model& model, const Scored& scored, Notices& notices) {
  constexpr double kRounding = 1e-5;
  constexpr double kMoreThanChance = 1e-3;
  for (size_t output = 0; output < scored.labels(); ++output) {
    const double threshold = scored.thresholds[output];
    const double lowest = threshold - (kRounding * std::abs(threshold));
    const auto near = static_cast<size_t>(std::ranges::count_if(
        scored.scores[output], [&](double score) { return score < threshold && score >= lowest; }));
    if (share(near, scored.size()) < kMoreThanChance) continue;
    notify(notices, StudyNotice::scores_just_below_threshold, model.name, " gives ", counted(near, "score"),
           " that only rounding keeps below the threshold ", threshold,
           ", and that are not flagged. The model that it came from may flag them. To flag them here, lower the "
           "threshold (--threshold) very slightly.");
  }
}

void check_thresholds(const Study& study, Notices& notices) {
  const bool some_rank = !std::ranges::all_of(study.current.scored, &Scored::probabilities);
  for (size_t i = 0; i < study.models.size(); ++i) {
    const Scored& scored = *study.current.scored[i];
    const Model& model = study.models[i];
    if (study.reference && study.reference->scored[i]->probabilities != scored.probabilities) {
      refuse({Cause::mismatch, "diagnostics.reference_path"}, model.name,
             " has scores from 0 to 1 in one cohort and not in the other. Put both on the same scale.");
    }
    if (model.threshold_is_default) {
      notify(notices, StudyNotice::default_threshold,
             "No decision threshold (--threshold) was given. Numbers that need one use 0.5, which may suit no clinical "
             "use.");
    }
    if (!model.threshold_is_default) note_near_misses(model, scored, notices);
    const double threshold = scored.thresholds.front();
    if (!scored.probabilities && !model.threshold_is_default) check_threshold_of_ranking(model, scored, notices);
    if (!study.kind().predicts_risks || !scored.probabilities || !(threshold < 0 || threshold > 1)) continue;
    if (!some_rank)
      refuse({Cause::invalid_setting, "evaluation.threshold", "", as_percent(study, threshold)},
             "The threshold (--threshold) is ", threshold, ", but ", model.name,
             "'s risks lie between 0 and 1. For 15%, give 0.15.");
    notify(notices, StudyNotice::threshold_out_of_range, "The threshold ", threshold, " is outside ", model.name,
           "'s risks, which lie between 0 and 1. Give it a threshold of its own.");
  }
}

// Choosing a column such as age for the outcome makes the task regression, with no other sign that anything is wrong.
void note_unlike_outcome(const Study& study, Notices& notices) {
  if (study.kind().predicts_risks) return;
  const Moments outcome = moments(study.current.outcome.truth.front());
  for (size_t i = 0; i < study.models.size() && outcome.mean > 1; ++i) {
    if (!are_probabilities(study.current.scored[i]->scores)) continue;
    notify(notices, StudyNotice::scores_unlike_outcome, study.models[i].name,
           "'s scores all lie between 0 and 1, as risks do, but ", in_quotes(study.current.outcome.labels.front()),
           " runs from ", rounded(outcome.min), " to ", rounded(outcome.max),
           ". Check that it is the outcome column (--target).");
  }
}

void keep_scores(ScoredCohort& cohort, const Rows& positions) {
  for (SharedScored& scored : cohort.scored) scored = std::make_shared<Scored>(subset(*scored, positions));
}

// 1 for each training row.
Doubles read_membership(const Cohort& cohort, const Column& split) {
  static const Strings kMembers{"train", "member", "1"};
  static const Strings kOthers{"test", "holdout", "validation", "0"};
  Doubles is_member;
  for (size_t i = 0; i < cohort.size(); ++i) {
    const std::string word = class_key(split.text(cohort.rows[i]));
    is_member.push_back(static_cast<double>(std::ranges::count(kMembers, word)));
    if (is_member.back() == 1 || std::ranges::count(kOthers, word) > 0) continue;
    refuse(
        {Cause::bad_cell, "input.split_column", cohort.table->name()}, cohort.place(i), " has ",
        in_quotes(split.text(cohort.rows[i])), " in the split column ", in_quotes(split.name()),
        ". Use train, member, 1 or true for training rows, and test, holdout, validation, 0 or false for the others.");
  }
  return is_member;
}

void set_training_aside(ScoredCohort& cohort, const Column& split) {
  const Doubles is_member = read_membership(cohort, split);
  Rows training;
  Rows others;
  for (uint32_t i = 0; i < cohort.size(); ++i) (is_member[i] == 1 ? training : others).push_back(i);
  const bool is_audited = cohort.role == CohortRole::current;
  if (is_audited && (training.empty() || others.empty())) {
    refuse({Cause::invalid_setting, "input.split_column"},
           "The membership audit needs both training rows and others, but column ", in_quotes(split.name()),
           " marks only one kind. ", "Add the other rows, or leave out the split column (--split-column).");
  }
  if (is_audited)
    cohort.training = collect(cohort.scored, [&](const SharedScored& scored) {
      return std::make_shared<const Scored>(subset(*scored, training));
    });
  cohort.keep(others, "a training row");
  keep_scores(cohort, others);
}

// The highest of many scores overstates the risk, and the more so the longer the stay.
void take_as_ranks(ScoredCohort& cohort, const Study& study, Notices& notices) {
  for (SharedScored& scored : cohort.scored) {
    Scored ranks = *scored;
    ranks.probabilities = false;
    scored = std::make_shared<Scored>(std::move(ranks));
  }
  notify(notices, CohortNotice::highest_is_no_risk,
         "A stay's highest score is not a risk, so calibration and net benefit are not measured.",
         study.models.size() == 1 ? ""
                                  : concat(" Every model is judged at the moment of ", study.models.front().name,
                                           "'s highest score, so they are not compared on equal terms."));
}

// The rows that could be left out only once they had been scored.
void narrow(ScoredCohort& cohort, const Study& study, const CohortOptions& options, Notices& notices) {
  const auto pick_rows = [&] {
    if (options.picks_rows_after_scoring())
      keep_scores(cohort, keep_one_per_id(cohort, options, cohort.scored.front()->scores.front()));
  };
  if (cohort.timeline.empty()) pick_rows();
  const std::string& split = options.split_column;
  // A reference need not mark its training rows.
  if (!split.empty() && (cohort.role == CohortRole::current || cohort.table->find(split) != nullptr))
    set_training_aside(cohort, cohort.table->column(split, "input.split_column"));
  if (cohort.timeline.empty()) return;
  cohort.log = {cohort.timeline, cohort.cluster_of, cohort.scored};
  pick_rows();
  if (options.per_id == PerId::max && study.kind().predicts_risks) take_as_ranks(cohort, study, notices);
}

void divide(ScoredCohort& cohort, const Study& study, Notices& notices) {
  for (const auto& slice : study.subgroups.slices) {
    Grouping grouping = make_subgroups(cohort, slice, study.subgroups.slice_groups, notices);
    if (std::ranges::count(cohort.groupings, grouping.name, &Grouping::name) > 0)
      refuse({Cause::invalid_setting, "input.slice_columns"}, "The subgroups (--slice) list ", in_quotes(grouping.name),
             " twice.");
    // The reference may spell the column in another letter case.
    if (cohort.role != CohortRole::current) grouping.name = study.current.groupings[cohort.groupings.size()].name;
    cohort.groupings.push_back(std::move(grouping));
  }
}

}  // namespace

void schedule_finish(Draft draft, Steps& steps, Notices& notices,
                     std::function<void(std::shared_ptr<const Study>)> done) {
  const CohortOptions options = draft.options;
  const auto study = std::make_shared<Study>(draft, ScoredCohort{std::move(draft.current)});
  if (draft.reference) study->reference = {std::move(*draft.reference), CohortRole::reference};
  std::vector cohorts{&study->current};
  if (study->reference) cohorts.push_back(&*study->reference);

  for (ScoredCohort* cohort : cohorts)
    steps.stage("Scoring the patients", study->can_be_stressed() ? 2 : 0.2,
                [=, &notices] { return score(study->models, *cohort, notices); });
  steps.then("", 0.1, [=, &notices, done = std::move(done)] {
    check_thresholds(*study, notices);
    note_unlike_outcome(*study, notices);
    for (ScoredCohort* cohort : cohorts) {
      const auto watched = options.periods.is_monitored() ? std::make_shared<ScoredCohort>(*cohort) : nullptr;
      if (watched) keep_scores(*cohort, keep_known_outcomes(*cohort));
      for (ScoredCohort* one : {cohort, watched.get()}) {
        if (one == nullptr) continue;
        narrow(*one, *study, options, notices);
        divide(*one, *study, notices);
      }
      cohort->watched = watched;
    }
    fill_capacity(*study, notices);
    done(study);
  });
}

}  // namespace wardcheck
