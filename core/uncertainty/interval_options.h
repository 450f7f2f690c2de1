#pragma once

#include "base/settings.h"

namespace wardcheck {

WARDCHECK_ENUM(IntervalMethod, percentile_bootstrap, bootstrap)
WARDCHECK_ENUM(Sampling, stratified, rows)

struct IntervalOptions {
  bool enabled = true;
  IntervalMethod method{};  // both names mean the same, and plb's study files use either
  double level = 0.95;
  size_t resamples = 1000;
  size_t min_samples = 20;
  bool include_slices = false;
  Sampling sampling = Sampling::stratified;
  uint64_t seed = 42;

  static SettingTable settings();
};

}  // namespace wardcheck
