#include "analyses/stress/stress.h"

namespace wardcheck {
namespace {

using Code = StressFinding;

void about_effect(const std::string& stress, const std::string& feature, const Effect& effect,
                  Conclusions& conclusions) {
  if (!effect.primary_change.exists()) return;
  const auto verdict = std::get<Verdict>(effect.verdict);
  conclusions.find({Question::holds,
                    code_for(verdict, Code::stress_better, Code::stress_worse, Code::stress_inconclusive),
                    verdict == Verdict::worse ? Tone::bad : Tone::plain, feature, stress, effect.primary_change});
  if (verdict_on(effect.calibration_change) != Verdict::inconclusive)
    conclusions.find({Question::holds, Code::stress_shifts_scores, Tone::plain, feature, stress, effect.calibration});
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
  if (value.exists()) conclusions.find({Question::holds, code, Tone::plain, noisiest, "", value});
}

}  // namespace

void find_in_stress(const Study& study, size_t model, const std::string& feature, const StressResult& result,
                    Conclusions& conclusions) {
  const Named<Effect>& effects = result.stress_effects;
  const std::string blackout = effects.find("total_blackout") == nullptr ? "blackout" : "total_blackout";
  if (const Effect* effect = effects.find(blackout)) about_effect(blackout, feature, *effect, conclusions);
  if (result.scan && result.scan->front().first != feature)
    about_effect("scan", result.scan->front().first, result.scan->front().second.effect, conclusions);
  if (const Effect* effect = effects.find("unit_mix_up")) about_effect("unit_mix_up", feature, *effect, conclusions);
  // Decisions at the default threshold are no one's choice, so they support no finding.
  const bool by_decisions =
      study.kind().makes_decisions(*study.current.scored[model]) && !study.models[model].threshold_is_default;
  about_noise(by_decisions, feature, result, conclusions);
}

}  // namespace wardcheck
