#include "analyses/follow_up/follow_up.h"

#include "analyses/suspicions.h"
#include "outcomes/survival/options.h"

namespace wardcheck {
namespace {

// Those who reach the horizon stand in for all who left, so when they are few every measure is unsteady.
void note_few_at_horizon(const Cohort& cohort, std::string_view which, const Duration& horizon, Notices& notices) {
  constexpr size_t kFewest = 20;
  const size_t reached = cohort.outcome.follow_up.count(Ending::event_free);
  if (reached >= kFewest && 10 * reached >= cohort.size()) return;
  notify(notices, HorizonNotice::few_at_horizon, reached == 0 ? "None" : concat("Only ", reached), " of the ",
         counted(cohort.size(), "patient"), " in ", which, cohort.table->name(), reached > 1 ? " were" : " was",
         " followed to the horizon of ", horizon.text(),
         " with no event. Results that need the risk by then are unsteady. Use a nearer horizon if the model has one.");
}

void note_doubts(const Setup& study, const Cohort& cohort, const Duration& horizon, Notices& notices) {
  note_few_at_horizon(cohort, "", horizon, notices);
  if (const size_t events = cohort.outcome.follow_up.count(Ending::event); static_cast<double>(events) < kFewEvents) {
    notify(notices, HorizonNotice::few_events_by_horizon, cohort.table->name(), " has ", counted(events, "event"),
           " by the horizon of ", horizon.text(), ". Under ", kFewEvents,
           " are too few to judge a model by. Check the horizon (--horizon) and its unit.");
  }
  // A month may be meant as 30 days, and a year as 365.
  constexpr double kSame = 0.03;
  for (const Model& model : study.models) {
    const auto named = duration_in(model.name);
    if (!named || !horizon.unit || std::abs((named->in(horizon.unit) / horizon.length) - 1) < kSame) continue;
    notify(notices, HorizonNotice::horizon_unlike_name, "By its name, ", model.name, " gives the risk by ",
           named->text(), ", but the horizon (--horizon) is ", horizon.text(),
           ". A risk can be judged too high or too low only at its own horizon.");
  }
}

// Reading checked this for all the rows, but some may have been set aside since.
void require_horizon_reached(const Cohort& cohort, const Duration& horizon) {
  if (!ends_early(cohort.outcome.follow_up)) return;
  refuse({Cause::invalid_setting, kHorizonSetting, cohort.table->name()}, "Of the rows of ", cohort.table->name(),
         " that are left to judge the model, none was followed to the horizon (--horizon) of ", horizon.text(),
         ". The longest follow-up is ",
         rounded(horizon.length * std::ranges::max(cohort.outcome.follow_up.times) / cohort.outcome.follow_up.horizon),
         ".");
}

void note_brief_follow_up(const Model& model, const Scored& scored, const RiskOverTime& over_time, Notices& notices) {
  const auto note = [&](const std::string& who, std::string_view effect) {
    notify(notices, HorizonNotice::scores_followed_briefly, "Of the patients ", who,
           ", none was followed to the horizon. ", effect);
  };
  for (const RiskGroup& group : over_time.groups) {
    if (std::isnan(group.observed_risk))
      note(concat("to whom ", model.name, " gives ", rounded(group.lowest), " to ", rounded(group.highest)),
           "So censoring may well be related to risk, and every result biased.");
  }
  if (model.threshold_is_default) return;
  const Contrast sides = split_at(scored.scores.front(), scored.thresholds.front());
  for (const Rows* side : {&sides.with, &sides.without}) {
    if (ends_early(scored.follow_up.of(*side)))
      note(concat("whom ", model.name, side == &sides.with ? " flags" : " does not flag"),
           "The measures at the threshold count their events only so far, which may be too few.");
  }
}

class FollowUpAnalysis final : public Analysis {
 public:
  FollowUpAnalysis(const Study& study, const FollowUpOptions& options, Notices& notices)
      : study_(&study), notices_(&notices), unit_(options.unit()), horizon_(options.read_horizon()) {
    require_horizon_reached(study.current, horizon_);
    if (study.reference) require_horizon_reached(*study.reference, horizon_);
    note_doubts(study, study.current, horizon_, notices);
    if (study.reference) note_few_at_horizon(*study.reference, "the reference from ", horizon_, notices);
  }

  void schedule(Steps& /*steps*/, Resampling& resampling) override {
    current_ = measure(study_->current, resampling);
    if (study_->reference) reference_ = measure(*study_->reference, resampling);
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    const Scored& scored = *study_->current.scored[model];
    const RiskOverTime over_time = risk_over_time(scored, horizon_.length);
    note_brief_follow_up(study_->models[model], scored, over_time, *notices_);
    conclusions.report.add(RiskOverTimePart{over_time});
  }

  void conclude(Conclusions& conclusions) override {
    conclusions.report.add(FollowUpPart{current_(), reference_ ? std::optional(reference_()) : std::nullopt});
  }

 private:
  Pending<FollowUpSummary> measure(const ScoredCohort& cohort, Resampling& resampling) const {
    const Measured& risk =
        resampling.of(cohort).resampler().measure({cohort.scored.front(), {study_->kind().metrics().observed}});
    return [this, &risk, &own = cohort.outcome.follow_up] {
      return FollowUpSummary{own.horizon,
                             unit_,
                             horizon_,
                             own.count(Ending::event),
                             own.count(Ending::competing),
                             own.count(Ending::censored_early),
                             own.count(Ending::event_free),
                             study_->estimate(risk.front().second)};
    };
  }

  const Study* study_;
  Notices* notices_;
  std::optional<TimeUnit> unit_;
  Duration horizon_;
  Pending<FollowUpSummary> current_;
  Pending<FollowUpSummary> reference_;
};

}  // namespace

AnalysisKind follow_up_analysis() {
  return {.foresee =
              [](const Draft& draft, const Settings& settings, Notices& notices) {
                if (!draft.current.outcome.follow_up.times.empty())
                  note_doubts(draft, draft.current, settings.get<FollowUpOptions>().read_horizon(), notices);
              },
          .start = [](const Study& study, const Settings& settings, Notices& notices) -> std::unique_ptr<Analysis> {
            if (study.current.outcome.follow_up.times.empty()) return nullptr;
            return std::make_unique<FollowUpAnalysis>(study, settings.get<FollowUpOptions>(), notices);
          },
          .model_part = part_type<Omittable<RiskOverTimePart>>,
          .study_part = part_type<Omittable<FollowUpPart>>,
          .notices = declaration_of(HorizonNotice{})};
}

}  // namespace wardcheck
