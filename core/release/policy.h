// release-policy/v1: what a site has approved for release.
#pragma once

#include "base/json_fwd.h"
#include "base/text.h"
#include "base/types.h"

namespace wardcheck {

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
ReleasePolicy read_release_policy(const Json& policy);

}  // namespace wardcheck
