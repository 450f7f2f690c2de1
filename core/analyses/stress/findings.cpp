#include "analyses/stress/stress.h"

namespace wardcheck {
namespace {

using Code = StressFinding;

// Each stress and each scanned input, on each judged metric. The subject is the input, and the detail is the stress.
Family suspect_inputs(const Study& study, const std::string& feature, const StressResult& result) {
  Family family;
  const auto add = [&](const std::string& input, const std::string& stress, const Effect& effect) {
    for (Suspicion member : effect.suspicions) family.push_back(std::move(member).at(input, stress));
  };
  const Named<Effect>& effects = result.stress_effects;
  for (const char* stress :
       {effects.find("total_blackout") == nullptr ? "blackout" : "total_blackout", "unit_mix_up"}) {
    if (const Effect* effect = effects.find(stress)) add(feature, stress, *effect);
  }
  if (result.scan) {
    for (const auto& [input, scanned] : *result.scan) add(input, "scan", scanned.effect);
  }
  judge_together(study, family);
  return family;
}

// The chosen input is spoken of for the whole cohort, and not again for the scan's sample.
bool repeats_chosen(const Suspicion& member, const std::string& feature) {
  return member.detail == "scan" && member.subject == feature;
}

void about_primary(const Suspicion& member, const Effect& effect, size_t more, Conclusions& conclusions) {
  if (!effect.primary_change.exists()) return;
  Code code = member.standing == Standing::too_small ? Code::stress_slight : Code::stress_inconclusive;
  if (member.is_shown()) code = member.course == Course::better ? Code::stress_better : Code::stress_slight;
  if (member.is_concern()) code = Code::stress_worse;
  conclusions
      .find(member.finding(Question::holds, code, member.is_concern() ? Tone::bad : Tone::plain, effect.primary_change))
      .more = member.is_concern() ? more : 0;
}

// The primary metric's change is always said, for the scan of the input that costs it most. Another metric's change is
// said only if it is shown.
void about_stress(const Study& study, size_t model, const std::string& stress, const std::string& feature,
                  const StressResult& result, const Family& family, Conclusions& conclusions) {
  const bool is_scan = stress == "scan";
  const auto effect_of = [&](const Suspicion& member) -> const Effect& {
    return is_scan && result.scan ? result.scan->at(member.subject).effect : result.stress_effects.at(stress);
  };
  const auto is_news = [&](const Suspicion& member) {
    return member.detail == stress && !repeats_chosen(member, feature);
  };
  const auto first = std::ranges::find(family, stress, &Suspicion::detail);
  if (first == family.end()) return;
  const auto is_concern = [&](const Suspicion& member) { return is_news(member) && member.is_concern(); };
  const Worst costliest = worst_of(family, *study.primary, is_concern);
  if (const Suspicion* member = is_news(*first) ? &*first : costliest.member)
    about_primary(*member, effect_of(*member), costliest.more, conclusions);
  for (const Metric* metric : study.judged_metrics(study.models[model])) {
    if (metric == study.primary) continue;
    Worst worst = worst_of(family, *metric, is_concern);
    if (worst.member == nullptr)
      worst = worst_of(family, *metric, [&](const Suspicion& member) { return is_news(member) && member.is_shown(); });
    if (worst.member == nullptr) continue;
    const Suspicion& member = *worst.member;
    const bool of_scores = metric == study.kind().metrics().calibration;
    conclusions
        .find(member.finding(Question::holds, of_scores ? Code::stress_shifts_scores : Code::stress_shifts_flags,
                             member.is_harmful() ? Tone::bad : Tone::plain,
                             of_scores ? effect_of(member).calibration : member.shift.change))
        .more = worst.more;
  }
}

void about_needed_inputs(const std::string& feature, const StressResult& result, Conclusions& conclusions) {
  Strings needed;
  if (result.stress.at("resiliency").status == kCannotBeMissing) needed.push_back(feature);
  for (const auto& [name, input] : result.scan.value_or(Named<ScannedInput>{})) {
    if (input.resiliency.status == kCannotBeMissing && !includes(needed, name)) needed.push_back(name);
  }
  if (!needed.empty())
    conclusions.find({Question::holds, Code::no_score_if_missing, Tone::unsure, needed.front()}).judged = needed;
}

// Of the chosen input, or if there is none, of the scanned input whose noise moves the scores most.
void about_noise(bool by_decisions, const std::string& feature, const StressResult& result, Conclusions& conclusions) {
  const Code code = by_decisions ? Code::decision_flip_rate : Code::jitter_stability;
  std::string noisiest = feature;
  Estimate value = result.stress.at(name_of(code));
  double lowest = HUGE_VAL;
  for (const auto& [name, input] : result.scan.value_or(Named<ScannedInput>{})) {
    if (!feature.empty() || !(input.jitter_stability.estimate < lowest)) continue;
    lowest = input.jitter_stability.estimate;
    noisiest = name;
    value = by_decisions ? input.decision_flip_rate : input.jitter_stability;
  }
  if (value.exists())
    conclusions.find({Question::holds, code, Tone::plain, noisiest, noisiest == feature ? "" : "scan", value});
}

}  // namespace

void find_in_stress(const Study& study, size_t model, const std::string& feature, const StressResult& result,
                    Conclusions& conclusions) {
  const Family family = suspect_inputs(study, feature, result);
  // A summary shows only the first finding, so the stress that costs most comes first.
  Strings stresses{"blackout", "total_blackout", "scan", "unit_mix_up"};
  const auto is_said = [&](const Suspicion& member) { return member.is_concern() && !repeats_chosen(member, feature); };
  if (const Suspicion* worst = worst_of(family, *study.primary, is_said).member)
    std::ranges::stable_partition(stresses, [&](const std::string& stress) { return stress == worst->detail; });
  for (const std::string& stress : stresses) about_stress(study, model, stress, feature, result, family, conclusions);
  about_needed_inputs(feature, result, conclusions);
  // Decisions at the default threshold are no one's choice, so they support no finding.
  const bool by_decisions =
      study.kind().makes_decisions(*study.current.scored[model]) && !study.models[model].threshold_is_default;
  about_noise(by_decisions, feature, result, conclusions);
}

}  // namespace wardcheck
