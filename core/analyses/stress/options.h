#pragma once

#include "base/settings.h"

namespace wardcheck {

struct StressOptions {
  std::string feature;
  bool scan = false;
  Strings companions;
  double blackout_rate = 0.1;
  double jitter_scale = 1;
  std::optional<double> jitter_sd;
  size_t jitter_draws = 3;
  size_t flipper_pairs = 200;
  size_t flipper_steps = 20;
  std::string unit_preset;
  std::optional<double> unit_factor;
  std::optional<double> unit_offset;
  double unit_rate = 0.1;
  bool sweep = false;

  static SettingTable settings();
  void check(const Settings& settings) const;
};

// A value in the wrong unit is the true one times `factor`, plus `offset`.
struct UnitMixUp {
  std::string_view name;
  double factor;
  double offset;
};

// From the preset, or from the factor and the offset. None if the options ask for neither.
std::optional<UnitMixUp> unit_mix_up(const StressOptions& options);

}  // namespace wardcheck
