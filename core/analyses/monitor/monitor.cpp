#include "analyses/monitor/monitor.h"

#include <numeric>

#include "analyses/monitor/episodes.h"
#include "analyses/monitor/watchlist.h"
#include "base/limits.h"

namespace wardcheck {
namespace {

std::vector<Alarm> list_alarms(const Monitor& monitor) {
  std::vector<std::pair<size_t, Alarm>> alarms;
  for (const WatchedSeries& series : monitor.series) {
    for (const Spell& spell : series.spells) {
      alarms.emplace_back(spell.raised, Alarm{series, series, monitor.periods[spell.raised].label,
                                              monitor.periods[spell.since].label, series.baseline, spell.first_value});
    }
  }
  // Later rows may change the order of the groups, and must not change this one.
  std::ranges::sort(alarms, {}, [](const auto& one) {
    const Alarm& alarm = one.second;
    return std::tie(one.first, alarm.column, alarm.group, alarm.input, alarm.measure, alarm.category);
  });
  return collect(alarms, &std::pair<size_t, Alarm>::second);
}

// A small group's empty periods are no news, so ten rows must have been due.
std::optional<size_t> gone_since(const std::vector<size_t>& own, const std::vector<Period>& periods) {
  constexpr double kRowsDue = 10;
  size_t since = own.size();
  while (since > 0 && own[since - 1] == 0) --since;
  std::array<size_t, 2> everyone{};
  for (size_t period = 0; period < own.size(); ++period) everyone.at(period < since ? 0 : 1) += periods[period].n;
  const double due = share(std::reduce(own.begin(), own.end()), everyone[0]) * static_cast<double>(everyone[1]);
  return due >= kRowsDue && periods[since].status != PeriodStatus::baseline ? std::optional(since) : std::nullopt;
}

bool judges_outcomes(const Monitor& monitor, bool has_lag) {
  const auto recent = std::span(monitor.periods).last(std::min<size_t>(monitor.periods.size(), monitor.spans.back()));
  const auto has_outcomes = [](const Period& period) { return period.status <= PeriodStatus::judged; };
  return monitor.overview.front().status == PlaceStatus::watched &&
         (has_lag || std::ranges::any_of(recent, has_outcomes));
}

PlaceOverview overview_of(const Stretches& place, const Monitor& monitor, std::string_view primary) {
  const size_t periods = monitor.periods.size();
  PlaceOverview overview{place.place,
                         place.in_baseline == 0 ? PlaceStatus::not_in_baseline : PlaceStatus::baseline_too_small,
                         {},
                         std::vector<size_t>(periods)};
  if (place.is_watched()) overview.status = PlaceStatus::outcomes_too_few;
  for (size_t period = 0; period < periods; ++period) overview.n.push_back(place.over(period, period).size());
  overview.gone_since = gone_since(overview.n, monitor.periods);
  for (const WatchedSeries& series : monitor.series) {
    if (static_cast<const Place&>(series) != place.place) continue;
    if (series.measure == primary) overview.status = PlaceStatus::watched;
    for (const Spell& spell : series.spells) {
      for (size_t period = spell.raised; period <= spell.last; ++period) ++overview.alarms[period];
    }
  }
  return overview;
}

void find_in_monitor(const Monitor& monitor, bool is_first_model, Conclusions& conclusions) {
  const auto add = [&](MonitorFinding code, Tone tone) -> Finding& {
    return conclusions.find({Question::working, code, tone});
  };
  for (const Episode& episode : monitor.episodes) {
    Finding& finding = add(MonitorFinding::monitor_alarm, episode.stands ? Tone::bad : Tone::unsure);
    finding.subject = episode.column.value_or("");
    finding.detail = episode.group.value_or("");
  }
  if (monitor.standing && monitor.episodes.empty()) add(MonitorFinding::monitor_quiet, Tone::good);
  // The rest is about the rows, and so the same for every model.
  if (!is_first_model) return;
  if (!monitor.standing) add(MonitorFinding::nothing_monitored, Tone::unsure);
  const auto note = [&](const auto& all, auto status, MonitorFinding code) {
    if (std::ranges::any_of(all, [&](const auto& one) { return one.status == status; })) add(code, Tone::unsure);
  };
  note(monitor.periods, PeriodStatus::outcomes_awaited, MonitorFinding::outcomes_awaited);
  note(monitor.periods, PeriodStatus::partial, MonitorFinding::period_partial);
  note(monitor.periods, PeriodStatus::empty, MonitorFinding::periods_empty);
  if (monitor.series.empty()) return;
  note(monitor.overview, PlaceStatus::not_in_baseline, MonitorFinding::groups_new);
  if (std::ranges::any_of(monitor.overview, [](const PlaceOverview& place) { return place.gone_since.has_value(); }))
    add(MonitorFinding::groups_gone, Tone::unsure);
  const auto is_small = [](const PlaceOverview& place) {
    return place.status == PlaceStatus::baseline_too_small || place.status == PlaceStatus::outcomes_too_few;
  };
  if (std::ranges::any_of(monitor.overview, is_small)) add(MonitorFinding::baseline_too_small, Tone::unsure);
}

class MonitorAnalysis final : public Analysis {
 public:
  MonitorAnalysis(const Study& study, const Settings& settings, Notices& notices)
      : study_(&study),
        options_(settings.get<MonitorOptions>()),
        columns_(settings.get<DriftOptions>()),
        has_lag_(!settings.get<PeriodOptions>().outcome_lag.empty()),
        calendar_(settings.get<PeriodOptions>().calendar()),
        frame_(study, calendar_, options_.baseline_end()),
        watches_(list_watches(study, frame_, options_, columns_)),
        charted_(watches_.size()) {
    for (size_t model = 0; model < study.models.size(); ++model) {
      if (const Metric& metric = watched_metric(study, model); &metric != study.primary)
        notify(notices, MonitorNotice::primary_not_monitored, study.primary->label, " cannot be monitored for ",
               study.models[model].name, ", as it needs ",
               study.primary->uses_threshold && study.models[model].threshold_is_default ? "a threshold (--threshold)"
                                                                                         : "risks",
               ". ", metric.label, " is watched in its place.");
    }
  }

  void schedule(Steps& steps, Resampling& /*resampling*/) override {
    const auto series =
        static_cast<double>(watches_.size() * std::ranges::count_if(frame_.places, &Stretches::is_watched));
    if (const double values = series * static_cast<double>(frame_.schedule.periods.size());
        values > limits::kMonitoredValues) {
      refuse({Cause::past_limit, "monitor.by"}, "Monitoring (--monitor) would follow ", series, " series over ",
             frame_.schedule.periods.size(), " periods, and the limit is ", limits::kMonitoredValues,
             " values. Use fewer subgroups or columns, or a longer period.");
    }
    const double limit =
        limit_for(options_.false_alarm_rate, std::max(series, 1.0) * static_cast<double>(frame_.schedule.spans.size()) *
                                                 calendar_.periods_a_year());
    for (size_t i = 0; i < watches_.size(); ++i)
      steps.then("Following the periods", share(1, watches_.size()),
                 [this, i, limit] { charted_[i] = watches_[i].chart(limit); });
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    Monitor monitor{calendar_.length, day_text(frame_.schedule.last_day), options_.false_alarm_rate,
                    describe_baseline(), frame_.schedule.periods};
    for (size_t i = 0; i < watches_.size(); ++i) {
      if (concerns(watches_[i], model)) append(monitor.series, charted_[i]);
    }
    monitor.alarms = list_alarms(monitor);
    const auto is_judged = [](const Period& period) {
      return period.status == PeriodStatus::judged || period.status == PeriodStatus::outcomes_awaited ||
             (period.status == PeriodStatus::empty && period.unscored > 0);
    };
    if (!monitor.series.empty() && std::ranges::any_of(monitor.periods, is_judged))
      monitor.standing = std::ranges::count_if(
          monitor.series, [](const auto& series) { return !series.spells.empty() && series.spells.back().stands; });
    monitor.episodes = find_episodes(monitor.series);
    for (const Stretches& place : frame_.places)
      monitor.overview.push_back(overview_of(place, monitor, watched_metric(*study_, model).name));
    monitor.spans = frame_.schedule.spans;
    monitor.judges_outcomes = judges_outcomes(monitor, has_lag_);
    find_in_monitor(monitor, model == 0, conclusions);
    conclusions.report.add(MonitorPart{std::move(monitor)});
  }

  void conclude(Conclusions& /*conclusions*/) override {}

 private:
  // An input that only another model takes says nothing of this one.
  [[nodiscard]] bool concerns(const Watch& watch, size_t model) const {
    if (watch.model) return watch.model == model;
    if (!watch.what.input) return true;
    const std::string& input = *watch.what.input;
    const auto names_it = [&](const Strings& names) { return std::ranges::count(names, fold(input), fold) > 0; };
    return study_->models[model].feed_of(input) != nullptr || names_it(columns_.numeric_metadata) ||
           names_it(columns_.categorical_metadata) || names_it(study_->subgroups.metadata_columns);
  }

  [[nodiscard]] Baseline describe_baseline() const {
    const auto rows = frame_.places.front().baseline();

    // The baseline lies wholly in the first of the cohorts.
    return {options_.baseline_end().transform(day_text), rows.size(),
            study_->kind().count_events(frame_.cohorts.front()->outcome, frame_.with_outcomes(rows)).events};
  }

  const Study* study_;
  MonitorOptions options_;
  DriftOptions columns_;
  bool has_lag_;
  Calendar calendar_;
  Frame frame_;
  std::vector<Watch> watches_;
  std::vector<std::vector<WatchedSeries>> charted_;  // by watch
};

Cost check_monitor(const Draft& draft, const Settings& settings) {
  const auto options = settings.get<MonitorOptions>();
  const PeriodOptions& periods = draft.options.periods;
  if (!periods.is_monitored()) {
    for (const auto& [setting, value] :
         {std::pair{"monitor.baseline_until", options.baseline_until}, {"monitor.outcome_lag", periods.outcome_lag}}) {
      if (!value.empty())
        refuse({Cause::invalid_setting, setting, "", {{setting, ""}}},
               "A baseline and an outcome lag are for monitoring (--monitor), which needs a column of dates.");
    }
    return {};
  }
  if (const auto objection = draft.kind().objection_to(Use::monitoring); !objection.empty())
    refuse({Cause::invalid_setting, "monitor.by", "", {{"monitor.by", ""}}}, objection);
  const auto [first, last] = std::ranges::minmax(draft.current.days);
  if (const auto end = options.baseline_end(); end ? *end < first : !draft.reference) {
    refuse({Cause::invalid_setting,
            "monitor.baseline_until",
            "",
            {{"monitor.baseline_until", day_text(likely_baseline_end(first, last, periods.calendar()))}}},
           end ? "No row lies in the baseline. " : "Monitoring needs a baseline. ",
           "Give its last day (--baseline-until), between ", day_text(first), " and ", day_text(last),
           ", or a reference cohort (--reference).");
  }
  preview_periods(draft, settings);
  return {.bytes_per_score = 60};
}

}  // namespace

std::vector<Period> preview_periods(const Draft& draft, const Settings& settings) {
  if (!draft.options.periods.is_monitored()) return {};
  return schedule_of(draft.current, draft.reference ? &*draft.reference : nullptr, draft.options.periods.calendar(),
                     settings.get<MonitorOptions>().baseline_end())
      .periods;
}

AnalysisKind monitor_analysis() {
  return {.options = option_group<MonitorOptions>(),
          .check = check_monitor,
          .start = [](const Study& study, const Settings& settings, Notices& notices) -> std::unique_ptr<Analysis> {
            if (!study.current.watched) return nullptr;
            return std::make_unique<MonitorAnalysis>(study, settings, notices);
          },
          .model_part = part_type<Omittable<MonitorPart>>,
          .findings = declaration_of(MonitorFinding{}),
          .notices = declaration_of(MonitorNotice{})};
}

}  // namespace wardcheck
