#include "analyses/stress/options.h"

namespace wardcheck {
namespace {

constexpr auto kPresets = std::to_array<UnitMixUp>({
    {"glucose-mgdl-to-mmol", 1 / 18.016, 0},
    {"glucose-mmol-to-mgdl", 18.016, 0},
    {"creatinine-mgdl-to-umol", 88.42, 0},
    {"creatinine-umol-to-mgdl", 1 / 88.42, 0},
    {"haemoglobin-gdl-to-gl", 10, 0},
    {"haemoglobin-gl-to-gdl", 0.1, 0},
    {"lb-to-kg", 0.45359237, 0},
    {"kg-to-lb", 1 / 0.45359237, 0},
    {"celsius-to-fahrenheit", 1.8, 32},
    {"fahrenheit-to-celsius", 1 / 1.8, -32 / 1.8},
});

}  // namespace

SettingTable StressOptions::settings() {
  const Strings presets = collect(kPresets, [](const UnitMixUp& preset) { return std::string(preset.name); });
  return {
      {"stress.feature", "--feature <column>", &StressOptions::feature, "Input to stress",
       "It is blacked out and jittered."},
      {"stress.scan", "--scan", &StressOptions::scan, "Scan every input",
       "Black out and jitter each input in turn, and rank them."},
      {"stress.blackout_companions", "--blackout-companion <column>", &StressOptions::companions,
       "Goes missing with it", "Such as other results of the same blood test."},
      {"stress.blackout_rate", "--blackout-rate <share>", &StressOptions::blackout_rate, "Blackout rate",
       "The share of patients who lose the input.", kShare},
      {"stress.jitter_scale", "--jitter-scale <number>", &StressOptions::jitter_scale, "Noise scale",
       "The noise, in standard deviations of the input.", kNotNegative},
      {"stress.jitter_sd", "--jitter-sd <number>", &StressOptions::jitter_sd, "Noise in the input's units",
       "As a laboratory states it. Replaces the scale for the chosen input.", kNotNegative},
      {"stress.jitter_iters",
       "--jitter-iters <n>",
       &StressOptions::jitter_draws,
       "Noise draws",
       "Stability needs 2 or more; 0 skips jitter.",
       {0, 10'000}},
      {"stress.flipper_pairs",
       "--flipper-pairs <n>",
       &StressOptions::flipper_pairs,
       "Flipper pairs",
       "Pairs of patients to walk between; 0 skips flipper.",
       {0, 1'000'000}},
      {"stress.flipper_steps",
       "--flipper-steps <n>",
       &StressOptions::flipper_steps,
       "Flipper steps",
       "Points on each walk, both ends included.",
       {2, 10'000}},
      {"stress.unit_preset",
       "--unit-preset <name>",
       &StressOptions::unit_preset,
       "Unit mix-up",
       "A common case of the input arriving in another unit.",
       {.choices = presets}},
      {"stress.unit_factor", "--unit-factor <number>", &StressOptions::unit_factor, "Unit factor",
       "The input arrives multiplied by this."},
      {"stress.unit_offset", "--unit-offset <number>", &StressOptions::unit_offset, "Unit offset",
       "Added after the factor."},
      {"stress.unit_rate", "--unit-rate <share>", &StressOptions::unit_rate, "Mix-up rate",
       "The share of patients whose unit is wrong.", kShare},
      {"stress.sweep", "--sweep", &StressOptions::sweep, "Sweep the input",
       "Move it over its range, and see where decisions flip."},
  };
}

void StressOptions::check(const Settings& /*settings*/) const {
  const bool own_units = unit_factor || unit_offset;
  if (feature.empty() && (!companions.empty() || own_units || !unit_preset.empty() || sweep || jitter_sd)) {
    refuse({Cause::invalid_setting, "stress.feature"},
           "Companions, noise in the input's units, a unit mix-up and the sweep each need an input to stress "
           "(--feature).");
  }
  if (own_units && !unit_preset.empty())
    refuse({Cause::invalid_setting, "stress.unit_preset"},
           "Give a unit mix-up by name or by factor and offset, not both.");
}

std::optional<UnitMixUp> unit_mix_up(const StressOptions& options) {
  if (options.unit_factor || options.unit_offset)
    return UnitMixUp{"", options.unit_factor.value_or(1), options.unit_offset.value_or(0)};
  for (const UnitMixUp& preset : kPresets) {
    if (preset.name == options.unit_preset) return preset;
  }
  return std::nullopt;
}

}  // namespace wardcheck
