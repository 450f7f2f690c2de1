#include "analyses/alerts/alerts.h"

namespace wardcheck {
namespace {

double read_snooze(const std::string& text) { return read_duration(text, "The snooze (--snooze)", "alerts.snooze"); }

class AlertsAnalysis final : public Analysis {
 public:
  AlertsAnalysis(const Study& study, double snooze) : study_(&study), snooze_(snooze) {}

  void schedule(Steps& steps, Resampling& /*resampling*/) override {
    steps.then("Replaying the alerts", 0.2, [this] { kept_ = std::make_shared<const KeptAlerts>(*study_, snooze_); });
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    const Model& own = study_->models[model];
    Alerts alerts = kept_->at(model, own.thresholds.front());
    if (!own.threshold_is_default && !std::isnan(alerts.threshold) && alerts.events > 0)
      conclusions.find({.question = Question::alerts,
                        .code = AlertFinding::alerts_caught,
                        .tone = Tone::plain,
                        .value = alerts.caught_share});
    conclusions.report.add(AlertsPart{std::move(alerts)});
  }

  void conclude(Conclusions& conclusions) override { conclusions.kept.add(kept_); }

 private:
  const Study* study_;
  double snooze_;
  std::shared_ptr<const KeptAlerts> kept_;
};

Cost check_snooze(const Draft& draft, const Settings& settings) {
  const std::string snooze = settings.get<AlertOptions>().snooze;
  if (snooze.empty()) return {};
  read_snooze(snooze);
  if (draft.options.timing.has_events()) return {};
  refuse({Cause::invalid_setting, "alerts.snooze", "", {{"alerts.snooze", ""}}},
         "A snooze (--snooze) needs the time of each event (--event-time).");
}

std::unique_ptr<Analysis> start_alerts(const Study& study, const Settings& settings, Notices& /*notices*/) {
  const auto& events = study.current.timeline.events;
  if (!events) return nullptr;
  const std::string snooze = settings.get<AlertOptions>().snooze;
  return std::make_unique<AlertsAnalysis>(study, snooze.empty() ? events->window.length : read_snooze(snooze));
}

}  // namespace

SettingTable AlertOptions::settings() {
  return {
      {"alerts.snooze", "--snooze <duration>", &AlertOptions::snooze, "Snooze",
       "The quiet time after an alert. Default: the window; with no window, one alert a stay."},
  };
}

KeptAlerts::KeptAlerts(const Study& study, double snooze) : study_(&study), ward_(study.current.log.timeline, snooze) {
  for (size_t model = 0; model < study.models.size(); ++model)
    curves_.emplace_back(trade_off(ward_, scores(model)), run_up(ward_, scores(model)));
}

std::span<const double> KeptAlerts::scores(size_t model) const {
  return study_->current.log.scored[model]->scores.front();
}

Estimate KeptAlerts::caught_share(const Replay& replay) const {
  if (replay.counts.events == 0) return no_estimate("no_events");
  const Rows patient_of = gather(study_->current.log.cluster_of, collect(ward_.events(), &ForeseenEvent::begin));
  const Doubles caught = collect(replay.lead_hours, [](double lead) { return std::isnan(lead) ? 0.0 : 1.0; });
  Statistic statistic{
      .point = share(replay.counts.events_caught, replay.counts.events), .status = kEvaluated, .withheld = "disabled"};
  if (study_->intervals.enabled) {
    statistic.formula = wilson(statistic.point, effective_trials(caught, patient_of), study_->intervals.level);
    statistic.formula_method = count_numbers(patient_of) == patient_of.size() ? "wilson" : "cluster_wilson";
  }
  return study_->estimate(statistic);
}

Alerts KeptAlerts::at(size_t model, double threshold) const {
  const Replay replay = ward_.replay(scores(model), threshold);
  return {replay.counts,        std::isinf(ward_.snooze()) ? kMissing : ward_.snooze() / kHour,
          caught_share(replay), caught_ahead(ward_, replay),
          curves_[model].first, curves_[model].second};
}

AnalysisKind alerts_analysis() {
  return {.options = option_group<AlertOptions>(),
          .check = check_snooze,
          .start = start_alerts,
          .model_part = part_type<Omittable<AlertsPart>>,
          .findings = declaration_of(AlertFinding{})};
}

}  // namespace wardcheck
