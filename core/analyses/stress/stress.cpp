#include "analyses/stress/stress.h"

namespace wardcheck {
namespace {

class StressAnalysis final : public Analysis {
 public:
  StressAnalysis(const Study& study, const Settings& settings, StressPlanner planner, Notices& notices)
      : study_(&study),
        request_{study, study.current, settings.get<StressOptions>(), notices},
        test_(std::make_shared<StressTest>(study, planner(request_, settings))),
        scans_(study.models.size()),
        sweeps_(study.models.size()) {}

  void schedule(Steps& steps, Resampling& resampling) override {
    const Study& study = *study_;
    const StressOptions& options = request_.options;
    const auto inputs = static_cast<double>(study.input_columns().size());
    const auto passes = static_cast<double>(1 + options.jitter_draws);
    steps.stage("Stressing the inputs", inputs > 0 && !options.feature.empty() ? 2 * passes : 0.2,
                [&] { return score_passes(study.models, test_->passes(), request_.notices); });
    if (options.scan && inputs > 0) {
      steps.then("Scanning every input", 3 * inputs * passes * std::min(1.0, share(kScanRows, study.current.size())),
                 [&] { schedule_scan(study, request_, test_->plan().feature, steps, scans_); });
    }
    if (options.sweep && inputs > 0) {
      steps.then("Sweeping the input", 1, [&] {
        schedule_sweep(study, study.current.table->column(options.feature, "stress.feature").name(),
                       select_sample(study.current, kSweepRows, study.seed()), std::nullopt, steps, sweeps_,
                       request_.notices);
      });
    }
    steps.then("", 0.1, [&] {
      for (size_t model = 0; model < study.models.size(); ++model)
        pending_.push_back(test_->measure(model, resampling));
    });
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    StressResult result = pending_[model]();
    if (!scans_[model].empty()) result.scan = scans_[model];
    result.sweep = sweeps_[model];
    if (test_->scores(model).blackout_status == kCannotBeMissing)
      note_needed_input(study_->models[model], test_->plan().feature, request_.notices);
    find_in_stress(*study_, model, test_->plan().feature, result, conclusions);
    conclusions.report.add(std::move(result));
  }

  void conclude(Conclusions& conclusions) override {
    const StressPlan& plan = test_->plan();
    const bool scanned = !std::ranges::all_of(scans_, [](const auto& inputs) { return inputs.empty(); });
    conclusions.report.add(
        StressPart{{plan.feature, plan.jitter_sd, plan.jitter.size(), plan.flipper ? plan.flipper->pairs.size() : 0,
                    scanned ? std::min(kScanRows, study_->current.size()) : 0}});
    conclusions.kept.add(KeptStress(test_));
  }

 private:
  const Study* study_;
  StressRequest request_;
  std::shared_ptr<StressTest> test_;
  ScanResults scans_;
  Sweeps sweeps_;
  std::vector<Pending<StressResult>> pending_;
};

Cost check_stress(const Draft& draft, const Settings& settings) {
  const Outcome& outcome = draft.current.outcome;
  if (draft.can_be_stressed() && !draft.kind().predicts_risks && moments(outcome.truth.front()).constant()) {
    refuse({Cause::bad_cell, "input.target_column"}, "Every patient has the same value of ",
           in_quotes(outcome.labels.front()),
           ". The stress scores divide by the target's variance, so a constant target is refused. Check the outcome "
           "column (--target).");
  }
  const auto options = settings.get<StressOptions>();
  const bool keeps_versions = !options.feature.empty() || !draft.files.bundle_files.empty();
  return {.bytes_per_score = keeps_versions ? 100.0 : 0,
          .resampled_series = options.scan ? static_cast<double>(draft.input_columns().size()) / 2 : 0};
}

}  // namespace

AnalysisKind stress_analysis(StressPlanner planner) {
  return {.options = option_group<StressOptions>(),
          .check = check_stress,
          .foresee =
              [planner](const Draft& draft, const Settings& settings, Notices& notices) {
                planner({draft, draft.current, settings.get<StressOptions>(), notices}, settings);
              },
          .start =
              [planner](const Study& study, const Settings& settings, Notices& notices) {
                return std::make_unique<StressAnalysis>(study, settings, planner, notices);
              },
          .model_part = part_type<StressResult>,
          .study_part = part_type<StressPart>,
          .findings = declaration_of(StressFinding{}),
          .notices = declaration_of(StressNotice{}),
          .terms = stress_scores()};
}

}  // namespace wardcheck
