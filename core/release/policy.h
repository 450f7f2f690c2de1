// release-policy/v1: what a site has approved for release.
#pragma once

#include "base/json_fwd.h"
#include "base/settings.h"

namespace wardcheck {

WARDCHECK_ENUM(PrivacyMode, none, metric_perturbation)

// These can change after a run, with no need to run again.
struct ReleaseOptions {
  Document policy;
  std::string model;
  std::optional<PrivacyMode> mode;
  std::optional<double> epsilon;
  double sensitivity = 1;

  static SettingTable settings();
  void check(const Settings& settings) const;
  [[nodiscard]] bool adds_noise() const { return epsilon && mode != PrivacyMode::none; }
};

struct ReleasePolicy {
  std::string id;
  bool enabled = false;
  size_t min_samples = 20;
  size_t min_cell_size = 5;
  bool require_privacy_audit = true;
  bool include_degradation = false;
  bool include_quality_gate = false;
  bool include_input_schema = false;
  bool include_slice_inference = false;
  bool include_model_digest = false;
  Named<Strings> slices;
  Named<std::string> public_shift_features;  // each feature's public name
  Named<std::string> public_benchmark;
  bool reviewed_repeat = false;
  std::string review_reference;
};

// Refuses an unknown key, and any value of the wrong type.
ReleasePolicy read_release_policy(const Document& policy);

}  // namespace wardcheck
