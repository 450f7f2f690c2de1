#include "analyses/stress/resiliency.h"

#include "metrics/describe.h"

namespace wardcheck {

namespace {

constexpr double kChanceAuroc = 0.5;

// (stressed - floor) / (clean - floor) for each label whose clean skill is above `least`.
Resiliency share_kept(const Skills& clean, const Skills& stressed, double floor, double least) {
  Resiliency result;
  for (size_t label = 0; label < clean.size(); ++label) {
    Statistic& kept = result.by_label.emplace_back(derive({clean[label], stressed[label]}, [floor](auto skill) {
      return skill[0] > floor ? (skill[1] - floor) / (skill[0] - floor) : kMissing;
    }));
    if (clean[label]->point <= least) kept = {.status = "no_skill_to_lose"};
  }
  Skills counted;
  for (const Statistic& kept : result.by_label) {
    if (kept.status == kEvaluated) counted.push_back(&kept);
  }
  if (counted.empty()) counted.push_back(&result.by_label.front());
  result.overall = derive(counted, [](auto ratios) { return moments(ratios).mean; });
  result.worst_label = derive(counted, [](auto ratios) { return moments(ratios).min; });
  return result;
}

}  // namespace

Metrics metrics_under_stress(const Study& study, size_t model) {
  Metrics metrics = study.stress_metrics();
  for (const Metrics& more : {study.judged_metrics(study.models[model]), study.kind().metrics().under_blackout}) {
    for (const Metric* metric : more) {
      if (!includes(metrics, metric)) metrics.push_back(metric);
    }
  }
  return metrics;
}

Skills skills_of(const OutcomeKind& kind, const ModelMeasurements& measured) {
  Skills skills;
  for (const Measured* one : kind.has_several_outputs ? measured.by_label : std::vector{measured.overall}) {
    skills.push_back(&one->at(kind.metrics().skill->name));
  }
  return skills;
}

ModelMeasurements measure_version(const OutcomeKind& kind, Resampler& resampler, const SharedScored& scored,
                                  const Metrics& metrics, bool by_label) {
  ModelMeasurements measured{&resampler.measure({.scored = scored, .metrics = metrics, .paired = true})};
  for (size_t label = 0; by_label && kind.has_several_outputs && label < scored->labels(); ++label) {
    measured.by_label.push_back(
        &resampler.measure({.scored = scored, .metrics = {kind.metrics().skill}, .label = label}));
  }
  return measured;
}

Resiliency resiliency(const OutcomeKind& kind, const Skills& clean, const Skills& stressed) {
  return share_kept(clean, stressed, 0, kind.has_several_outputs ? kChanceAuroc : 0);
}

Resiliency skill_kept(const OutcomeKind& kind, const Skills& clean, const Skills& stressed) {
  const double chance = kind.metrics().skill->is_auroc() ? kChanceAuroc : 0;
  return share_kept(clean, stressed, chance, chance);
}

Effect count_crossings(const OutcomeKind& kind, const Scored& clean, const Scored& stressed, size_t patients) {
  Effect effect{.patients = patients};
  if (!kind.makes_decisions(clean)) return effect;
  double changed = 0;
  double raised = 0;
  double missed = 0;
  for (size_t row = 0; row < clean.size(); ++row) {
    if (same_decision(clean.flagged, row, stressed.flagged, row)) continue;
    ++changed;
    raised += stressed.flagged.front()[row];
    missed += clean.flagged.front()[row] * clean.truth.front()[row];
  }
  effect.decisions_changed = changed;
  if (kind.has_several_outputs) return effect;
  effect.newly_flagged = raised;
  effect.no_longer_flagged = changed - raised;
  if (kind.predicts_risks) effect.events_no_longer_flagged = missed;
  return effect;
}

Effect with_changes(Effect effect, const Study& study, size_t model, const Measured& clean, const Measured& stressed) {
  const auto change = [&](const Metric& metric) {
    const std::vector both{&stressed.at(metric.name), &clean.at(metric.name)};
    if (metric.better == Better::ratio_near_one)
      effect.log_ratios.get_or_add(metric.name) =
          study.estimate(derive(both, [](auto values) { return std::log(values[0] / values[1]); }));
    return study.estimate(derive(both, [](auto values) { return values[0] - values[1]; }));
  };
  const Metric& primary = *study.primary;
  effect.primary = study.estimate(stressed.at(primary.name));
  effect.primary_change = change(primary);
  effect.verdict = verdict_on(study.estimate(improvement(primary, stressed.at(primary.name), clean.at(primary.name))));
  if (const Metric* calibration = study.kind().metrics().calibration) {
    effect.calibration = study.estimate(stressed.at(calibration->name));
    effect.calibration_change = change(*calibration);
  }
  for (const Metric* metric : study.judged_metrics(study.models[model]))
    effect.suspicions.push_back(suspect_shift(study, *metric, clean.at(metric->name), stressed.at(metric->name)));
  return effect;
}

}  // namespace wardcheck
