#include "analyses/monitor/chart.h"

#include "metrics/describe.h"

namespace wardcheck {
namespace {

class Chart {
 public:
  Chart(const Track& track, const Schedule& schedule, const ChartRules& rules)
      : track_(&track),
        schedule_(&schedule),
        rules_(&rules),
        earliest_(schedule.first_watched),
        alone_(collect(all_rows(schedule.periods.size()), [&](size_t period) { return track.over(period, period); })) {}

  [[nodiscard]] WatchedSeries draw() const {
    WatchedSeries series{.baseline = shown(0)};
    for (const Scatter& period : alone_) {
      const bool has_value = period.weight > 0 && period.units >= static_cast<double>(rules_->fewest_shown);
      series.values.push_back(has_value ? shown(period.shift()) : kMissing);
      series.weights.push_back(has_value ? period.weight : 0);
      series.lower.push_back(has_value ? shown(-reach(period.weight, -1)) : kMissing);
      series.upper.push_back(has_value ? shown(reach(period.weight, 1)) : kMissing);
    }
    // Four times in five, an estimate falls short of the truth by less than this many standard errors.
    constexpr double kFourInFive = 0.8416;
    Doubles weights;
    for (size_t period = schedule_->first_watched; period < alone_.size(); ++period) {
      if (is_judged(period) && alone_[period].weight > 0) weights.push_back(alone_[period].weight);
    }
    if (weights.empty()) return series;
    series.within = std::min(size_t{schedule_->spans.back()}, weights.size());
    const double weight = static_cast<double>(series.within) * quantile(sorted_observed(weights), 0.5);
    for (const double direction : {-1, 1}) {
      const double needed = reach(weight, direction);
      const double shift = direction * (needed + (kFourInFive * error_at(needed, weight)));
      const double level = track_->level + shift;
      if (level > rules_->lowest && level < rules_->highest) series.would_see.push_back(shown(shift));
    }
    return series;
  }

  std::vector<Spell> follow() {
    std::vector<Spell> spells;
    for (size_t period = schedule_->first_watched; period < alone_.size(); ++period) {
      if (!is_judged(period)) continue;
      if (!spells.empty() && spells.back().stands) go_on(spells.back(), period);
      if ((spells.empty() || !spells.back().stands) && has_shifted(period, rules_->limit, 0))
        spells.push_back(start(period));
    }
    for (Spell& spell : spells) {
      spell.value = shown(track_->over(spell.since, spell.last).shift());
      spell.strength = strength(spell.since, spell.last, 0);
    }
    return spells;
  }

 private:
  [[nodiscard]] double shown(double shift) const {
    const double level = std::isnan(shift) ? shift : std::clamp(track_->level + shift, rules_->lowest, rules_->highest);
    return rules_->is_squared ? std::sqrt(level) : level;
  }

  [[nodiscard]] double least(double direction) const {
    // The mean of a constant differs from it by rounding.
    return std::max(direction < 0 ? rules_->least_fall : rules_->least_rise, 1e-9 * std::abs(track_->level));
  }

  [[nodiscard]] bool matters(double shift) const { return shift != 0 && std::abs(shift) >= least(shift); }

  [[nodiscard]] bool is_unvaried_share() const { return track_->baseline.squares == 0 && rules_->highest == 1; }

  // Of a stretch with this weight, once it has shifted so far.
  [[nodiscard]] double error_at(double shift, double weight) const {
    const Scatter& baseline = track_->baseline;
    return is_unvaried_share() ? std::sqrt(shift * baseline.weight / baseline.units / weight)
                               : baseline.standard_error(weight);
  }

  [[nodiscard]] double reach(double weight, double direction) const {
    const Scatter& baseline = track_->baseline;
    if (is_unvaried_share())
      return std::max(least_units_seen(baseline, weight, rules_->limit) * baseline.weight / baseline.units / weight,
                      least(direction));
    return std::max(least_shift_seen(track_->baseline, weight, direction, rules_->limit), least(direction));
  }

  [[nodiscard]] bool is_judged(size_t period) const {
    const PeriodStatus status = schedule_->periods[period].status;
    if (status == PeriodStatus::empty && !rules_->needs_scores) return alone_[period].weight > 0;
    return status == PeriodStatus::judged || (status == PeriodStatus::outcomes_awaited && !rules_->needs_outcome);
  }

  [[nodiscard]] size_t start_of(size_t span, size_t period) const {
    return std::max(earliest_ + span, period + 1) - span;
  }

  // 0 if the shift does not matter, or does not go the way of `direction`. That is 0 for either way.
  [[nodiscard]] double strength(size_t first, size_t period, double direction) const {
    const Scatter span = first == period ? alone_[period] : track_->over(first, period);
    if (span.units < static_cast<double>(std::max<size_t>(rules_->fewest_shown, 1)) || !matters(span.shift()) ||
        span.sum * direction < 0)
      return 0;
    return deviate_of(track_->baseline, span, track_->may_differ);
  }

  [[nodiscard]] bool has_shifted(size_t period, double limit, double direction) const {
    Rows firsts = collect(schedule_->spans, [&](size_t span) { return static_cast<uint32_t>(start_of(span, period)); });
    firsts.erase(std::ranges::unique(firsts).begin(), firsts.end());
    return std::ranges::any_of(firsts, [&](size_t first) { return strength(first, period, direction) >= limit; });
  }

  // The change most likely began where the span that starts there is strongest.
  [[nodiscard]] Spell start(size_t period) const {
    std::pair<double, size_t> strongest;
    for (size_t first = start_of(size_t{schedule_->spans.back()}, period); first <= period; ++first)
      strongest = std::max(strongest, {strength(first, period, 0), first});
    const size_t since = strongest.second;
    return {
        .since = since, .raised = period, .last = period, .first_value = shown(track_->over(since, period).shift())};
  }

  // It takes less to keep an alarm than to raise one, so that it does not flicker. But a fault that has plainly been
  // mended ends at once, although the longer spans still hold it.
  void go_on(Spell& spell, size_t period) {
    constexpr double kLimitToKeep = 2;
    constexpr double kErrorsToMend = 3;
    const double shift = track_->over(spell.since, spell.last).shift();
    const Scatter& now = alone_[period];
    const double error = track_->baseline.standard_error(now.weight);
    const bool is_usual = !matters(now.shift()) || now.sum * shift < 0 || std::abs(now.shift()) < kLimitToKeep * error;
    const bool is_mended = now.weight > 0 && is_usual && std::abs(now.shift() - shift) > kErrorsToMend * error;
    spell.stands = !is_mended && has_shifted(period, kLimitToKeep, shift);
    if (spell.stands) spell.last = period;
    if (!spell.stands) earliest_ = period;
  }

  const Track* track_;
  const Schedule* schedule_;
  const ChartRules* rules_;
  size_t earliest_;  // no span reaches back past this period
  std::vector<Scatter> alone_;
};

}  // namespace

WatchedSeries chart_track(const Track& track, const Schedule& schedule, const ChartRules& rules) {
  Chart chart(track, schedule, rules);
  WatchedSeries series = chart.draw();
  series.spells = chart.follow();
  series.needs_outcome = rules.needs_outcome;
  return series;
}

}  // namespace wardcheck
