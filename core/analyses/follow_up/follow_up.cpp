#include "analyses/follow_up/follow_up.h"

namespace wardcheck {
namespace {

// Those who reach the horizon stand in for all who left, so when they are few every measure is unsteady.
void note_few_at_horizon(const Cohort& cohort, std::string_view which, const Duration& horizon, Notices& notices) {
  constexpr size_t kFewest = 20;
  const size_t reached = cohort.outcome.follow_up.count(Ending::event_free);
  if (reached >= kFewest && 10 * reached >= cohort.size()) return;
  notify(notices, HorizonNotice::few_at_horizon, "Only ", reached, " of the ", counted(cohort.size(), "patient"),
         " in ", which, cohort.table->name(), reached == 1 ? " was" : " were", " followed to the horizon of ",
         horizon.text(),
         " with no event. The results rest heavily on so few, and their intervals may be too narrow. Use a nearer "
         "horizon if the model has one.");
}

class FollowUpAnalysis final : public Analysis {
 public:
  FollowUpAnalysis(const Study& study, const FollowUpOptions& options, Notices& notices)
      : study_(&study), unit_(options.unit()), horizon_(options.read_horizon()) {
    note_few_at_horizon(study.current, "", horizon_, notices);
    if (study.reference) note_few_at_horizon(*study.reference, "the reference from ", horizon_, notices);
  }

  void schedule(Steps& /*steps*/, Resampling& resampling) override {
    current_ = measure(study_->current, resampling);
    if (study_->reference) reference_ = measure(*study_->reference, resampling);
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    conclusions.report.add(RiskOverTimePart{risk_over_time(*study_->current.scored[model], horizon_.length)});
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
  std::optional<TimeUnit> unit_;
  Duration horizon_;
  Pending<FollowUpSummary> current_;
  Pending<FollowUpSummary> reference_;
};

}  // namespace

AnalysisKind follow_up_analysis() {
  return {.foresee =
              [](const Draft& draft, const Settings& settings, Notices& notices) {
                if (draft.kind().may_be_censored)
                  note_few_at_horizon(draft.current, "", settings.get<FollowUpOptions>().read_horizon(), notices);
              },
          .start = [](const Study& study, const Settings& settings, Notices& notices) -> std::unique_ptr<Analysis> {
            if (!study.kind().may_be_censored) return nullptr;
            return std::make_unique<FollowUpAnalysis>(study, settings.get<FollowUpOptions>(), notices);
          },
          .model_part = part_type<Omittable<RiskOverTimePart>>,
          .study_part = part_type<Omittable<FollowUpPart>>,
          .notices = declaration_of(HorizonNotice{})};
}

}  // namespace wardcheck
