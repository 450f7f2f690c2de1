// The perturbed rows of a study, which all its models see.
#pragma once

#include "analyses/stress/flipper.h"
#include "analyses/stress/options.h"
#include "analyses/stress/perturbations.h"

namespace wardcheck {

WARDCHECK_ENUM(StressNotice, stress_needs_a_model, feature_not_used, text_feature, constant_feature, jitter_rounded,
               no_cutoff, no_flipper_pairs, cannot_be_missing, scan_sampled, derived_input_fixed)

// The status of a blackout that leaves a model with no score.
constexpr std::string_view kCannotBeMissing = "cannot_be_missing";
// Says how to get that blackout tested, if a setting can do it.
void note_needed_input(const Model& model, const std::string& feature, Notices& notices);

struct StressPlan {
  std::string feature;
  std::optional<Perturbation> blackout;
  std::optional<Perturbation> total_blackout;
  std::vector<Perturbation> jitter;
  std::optional<Perturbation> unit_mix_up;
  std::optional<FlipperGrid> flipper;
  double jitter_sd = kMissing;
  // Why a test is absent.
  std::string jitter_status = "not_run";
  std::string flipper_status = "not_run";

  // Those of the patients' own rows, in the order of the predictions file.
  [[nodiscard]] std::vector<const Perturbation*> perturbations() const;
};

// What is to be stressed, and how. The cohort may be a draft's, before its patients are scored.
struct StressRequest {
  const Setup& study;
  const Cohort& cohort;
  StressOptions options;
  Notices& notices;
};

// Refuses an unknown feature, and more rows than the limit.
StressPlan plan_stress(const StressRequest& request);

// The noise for one feature, or why it can have none.
struct Noise {
  double sd = kMissing;
  std::string status;
};

Noise noise_for(const StressRequest& request, const std::string& feature, double scale);

// Refuses settings that would generate more rows than the limit.
void check_generated_rows(double rows, std::string_view setting);

}  // namespace wardcheck
