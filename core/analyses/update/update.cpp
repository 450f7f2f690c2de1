#include "analyses/update/update.h"

#include "analyses/update/folds.h"
#include "models/columns/columns.h"
#include "table/number.h"
#include "uncertainty/formulas.h"

namespace wardcheck {
namespace {

constexpr std::string_view kMethodSetting = "update.method";
// The usual least number of events, and of non-events, for judging calibration at all.
constexpr double kEventsForAnUpdate = 100;

Estimate fixed_at(double value) {
  return {.estimate = value, .status = std::string(kEvaluated), .interval_status = "fixed"};
}

// Near 1, the digits that matter are those of what is left.
double as_typed(double threshold) {
  constexpr double kNearOne = 0.99;
  if (threshold < kNearOne) return plain_number(rounded(threshold));
  return std::round((1 - plain_number(rounded(1 - threshold))) * 1e14) / 1e14;
}

class ModelUpdate {
 public:
  ModelUpdate(const Study& study, size_t model, const std::string& asked)
      : study_(&study),
        model_(&study.models[model]),
        scored_(study.current.scored[model]),
        is_tested_(asked == "auto"),
        asked_(value_named<UpdateMethod>(asked).value_or(UpdateMethod::logistic)) {}

  void schedule(Steps& steps, const Rows& fold_of, Resampler& resampler) {
    update_ = {.status = "not_a_probability", .intercept = fixed_at(0), .slope = fixed_at(1)};
    if (!scored_->probabilities) return;
    steps.then("", 2, [this] { choose(); });
    for (const UpdateMethod method : {UpdateMethod::intercept, UpdateMethod::logistic}) {
      held_out(method).resize(scored_->size());
      for (uint32_t fold = 0; fold < kFolds; ++fold)
        steps.then("", 1, [=, this, &fold_of] {
          predict_fold(*scored_, fold_of, fold, method == UpdateMethod::logistic, held_out(method));
        });
    }
    steps.then("", 2, [this, &resampler] { judge(resampler); });
  }

  Update finish(const OldScores& old_scores) {
    const bool has_threshold =
        scored_->probabilities && !model_->threshold_is_default && threshold() > 0 && threshold() < 1;
    if (has_threshold)
      update_.threshold_on_old_scale =
          update_.method == UpdateMethod::none ? threshold() : fitted_.old_risk_for(threshold());
    if (update_.method == UpdateMethod::none) return update_;
    update_.handover = handover_of(fitted_, old_scores);
    update_.brier_change = study_->estimate(derive(briers_, [](auto values) { return values[1] - values[0]; }));
    if (!has_threshold) return update_;
    const Thresholds old(*scored_);
    const double typed = as_typed(update_.threshold_on_old_scale);
    update_.same_decisions = SameDecisions{typed, old.at(threshold()).counts, old.at(typed).counts};
    return update_;
  }

 private:
  [[nodiscard]] const Doubles& risks() const { return scored_->scores.front(); }
  [[nodiscard]] double threshold() const { return scored_->thresholds.front(); }
  Doubles& held_out(UpdateMethod method) { return held_out_.at(static_cast<size_t>(method)); }

  // Sandwich errors from a handful of clusters are far too small.
  [[nodiscard]] bool has_few_clusters() const {
    const Rows& cluster_of = study_->current.cluster_of;
    return !cluster_of.empty() && count_numbers(cluster_of) < study_->intervals.min_samples;
  }

  [[nodiscard]] Estimate coefficient(const CalibrationFit& fit, size_t index) const {
    Statistic statistic{.point = fit.coefficients[index],
                        .status = kEvaluated,
                        .withheld = study_->intervals.enabled ? "skipped_min_samples" : "disabled"};
    if (study_->intervals.enabled && !has_few_clusters()) {
      statistic.formula = wald(statistic.point, std::sqrt(fit.covariance[index][index]), study_->intervals.level);
      statistic.formula_method =
          study_->current.cluster_of.empty() && scored_->estimator().has_likelihood ? "wald" : "sandwich_wald";
    }
    return study_->estimate(statistic);
  }

  void choose() {
    const UpdateFits fits = fit_updates(*scored_, study_->current.cluster_of);
    const auto fit_for = [&](UpdateMethod method) -> const CalibrationFit& {
      return method == UpdateMethod::intercept ? fits.intercept : fits.logistic;
    };
    if (!has_few_clusters()) {
      update_.p_against_none = fits.p_against_none;
      update_.p_against_intercept = fits.p_against_intercept;
    }
    // A new intercept cannot mend risks that run backwards.
    update_.status = status_of(status_of(fits.logistic) == kSlopeNotPositive ? fits.logistic : fit_for(asked_));
    if (update_.status == kEvaluated && is_tested_ && std::isnan(update_.p_against_none))
      update_.status = "too_few_clusters";
    if (update_.status != kEvaluated) return;
    update_.method = is_tested_ ? fits.closed_test() : asked_;
    if (update_.method == UpdateMethod::none) return;
    const CalibrationFit& fit = fit_for(update_.method);
    fitted_ = recalibration_of(fit, scored_->estimator().link);
    update_.intercept = coefficient(fit, 0);
    if (update_.method == UpdateMethod::logistic) update_.slope = coefficient(fit, 1);
  }

  void judge(Resampler& resampler) {
    held_out(UpdateMethod::none) = risks();
    for (const UpdateMethod method : {UpdateMethod::none, UpdateMethod::intercept, UpdateMethod::logistic}) {
      const auto scored =
          std::make_shared<const Scored>(study_->kind().rescored(*scored_, lone_column(std::move(held_out(method)))));
      // A Tally is weighted for censoring wherever there is follow-up, so these three hold for it too.
      const auto measure = [&](std::string_view name) { return measure_once(risk_metric(name), *scored); };
      update_.cross_validated.add(name_of(method), {measure("brier"), measure("log_loss"),
                                                    model_->threshold_is_default ? kMissing : measure("net_benefit")});
      if (method == UpdateMethod::none || method != update_.method) continue;
      update_.curves_after =
          risk_curves(*scored, Thresholds(*scored), study_->current.cluster_of, study_->intervals.level);
      for (const SharedScored& one : {scored_, scored})
        briers_.push_back(&resampler.measure({one, {&risk_metric("brier")}}).front().second);
    }
  }

  const Study* study_;
  const Model* model_;
  SharedScored scored_;
  bool is_tested_;
  UpdateMethod asked_;  // the closed test starts from the logistic fit
  Update update_;
  Recalibration fitted_;
  std::array<Doubles, 3> held_out_;
  std::vector<const Statistic*> briers_;  // before and after
};

void find_in_update(const Update& update, double fewest_events, Conclusions& conclusions) {
  const auto add = [&](UpdateFinding code, Tone tone, const Estimate& value = {}) {
    conclusions.find({.question = Question::update, .code = code, .tone = tone, .value = value});
  };
  if (update.status != kEvaluated)
    return add(UpdateFinding::update_impossible, Tone::unsure, no_estimate(update.status));
  if (!update.brier_change) return add(UpdateFinding::update_not_needed, Tone::plain);
  add(UpdateFinding::update_made, Tone::plain);
  add(UpdateFinding::update_gain, update.brier_change->upper < 0 ? Tone::good : Tone::unsure, *update.brier_change);
  if (update.same_decisions) add(UpdateFinding::update_threshold, Tone::plain);
  if (fewest_events < kEventsForAnUpdate) add(UpdateFinding::update_few_events, Tone::unsure, fixed_at(fewest_events));
}

class UpdateAnalysis final : public Analysis {
 public:
  UpdateAnalysis(const Study& study, const Settings& settings)
      : study_(&study), score_scale_(settings.get<ColumnOptions>().score_scale) {
    for (size_t model = 0; model < study.models.size(); ++model)
      updates_.emplace_back(study, model, settings.get<UpdateOptions>().method);
  }

  void schedule(Steps& steps, Resampling& resampling) override {
    steps.then("Fitting the updates", 2, [&] {
      fold_of_ = deal_folds(study_->current.outcome.truth.front(), study_->current.cluster_of, study_->seed());
      for (ModelUpdate& update : updates_) update.schedule(steps, fold_of_, resampling.current.resampler());
    });
  }

  void conclude(size_t index, Conclusions& conclusions) override {
    const Model& model = study_->models[index];
    const Strings columns = model.scorer->claims().score_columns;
    Update update =
        updates_[index].finish(columns.empty() ? OldScores{model.name, 1, model.gives_survival}
                                               : OldScores{columns[model.layout(columns.size()).positions.front()],
                                                           score_scale_, model.gives_survival});
    files_.push_back({stem_for(model.name, collect(files_, &UpdatedFile::stem)),
                      update.handover ? model.scorer->updated(model, update.handover->update()) : UpdatedModel{}});
    const ScoredCohort& cohort = study_->current;
    find_in_update(update, class_sizes(*cohort.scored[index], true, cohort.cluster_of).fewest, conclusions);
    conclusions.report.add(UpdatePart{std::move(update)});
  }

  void conclude(Conclusions& conclusions) override { conclusions.kept.add(files_); }

 private:
  const Study* study_;
  double score_scale_;
  Rows fold_of_;
  std::vector<ModelUpdate> updates_;
  std::vector<UpdatedFile> files_;
};

Cost check_update(const Draft& draft, const Settings& settings) {
  if (settings.get<UpdateOptions>().method.empty()) return {};
  if (draft.kind().gives_one_risk()) return {.bytes_per_score = 40};
  refuse({Cause::invalid_setting, kMethodSetting, "", {{std::string(kMethodSetting), ""}}},
         "Updating (--recalibrate) is for a model that gives one risk, and this study is ", draft.kind().name, ".");
}

}  // namespace

SettingTable UpdateOptions::settings() {
  return {{kMethodSetting,
           "--recalibrate <method>",
           &UpdateOptions::method,
           "Update the risks",
           "Refit a miscalibrated model's intercept, or its slope too (logistic). auto lets a test choose, or keep the "
           "model.",
           {.choices = {"auto", "intercept", "logistic"}}}};
}

AnalysisKind update_analysis() {
  return {.options = option_group<UpdateOptions>(),
          .check = check_update,
          .start = [](const Study& study, const Settings& settings, Notices& /*notices*/) -> std::unique_ptr<Analysis> {
            if (settings.get<UpdateOptions>().method.empty()) return nullptr;
            return std::make_unique<UpdateAnalysis>(study, settings);
          },
          .model_part = part_type<Omittable<UpdatePart>>,
          .findings = declaration_of(UpdateFinding{})};
}

}  // namespace wardcheck
