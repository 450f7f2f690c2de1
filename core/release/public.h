// All that can leave a site: evaluation-receipt/v1, with the scope "shareable".
//
// These structs share none with the report, and are filled field by field. A field that is added to the report
// therefore stays private until someone adds it here.
#pragma once

#include "base/write.h"
#include "outcomes/kinds.h"

namespace wardcheck {

struct PublicInterval {
  double estimate = 0;
  double lower = kMissing;
  double upper = kMissing;
  std::string status;
  WARDCHECK_FIELDS(PublicInterval, estimate, lower, upper, status)
};

struct PublicUncertainty {
  double confidence_level = 0;
  Named<PublicInterval> metrics;
  WARDCHECK_FIELDS(PublicUncertainty, confidence_level, metrics)
};

struct PublicSlice {
  size_t n = 0;
  Named<double> metrics;
  Omittable<PublicUncertainty> uncertainty;
  WARDCHECK_FIELDS(PublicSlice, n, metrics, uncertainty)
};

struct PublicChangeInterval {
  std::string status = "disabled";
  double lower = kMissing;
  double upper = kMissing;
  Omittable<double> estimate;
  Omittable<size_t> valid_resamples;
  WARDCHECK_FIELDS(PublicChangeInterval, status, lower, upper, estimate, valid_resamples)
};

struct PublicChange {
  double reference = kMissing;
  double current = kMissing;
  double raw_delta_current_minus_reference = kMissing;
  double degradation = kMissing;
  double relative_degradation = kMissing;
  double practical_threshold = 0;
  std::string status;
  PublicChangeInterval interval;
  WARDCHECK_FIELDS(PublicChange, reference, current, raw_delta_current_minus_reference, degradation,
                   relative_degradation, practical_threshold, status, interval)
};

struct PublicSliceChange {
  size_t n_reference = 0;
  size_t n_current = 0;
  double prevalence_reference = 0;
  double prevalence_current = 0;
  double prevalence_change = 0;
  bool material_prevalence_change = false;
  std::string status;
  Named<PublicChange> metrics;
  WARDCHECK_FIELDS(PublicSliceChange, n_reference, n_current, prevalence_reference, prevalence_current,
                   prevalence_change, material_prevalence_change, status, metrics)
};

struct PublicRank {
  std::string column;
  std::string value;
  double degradation = 0;
  std::string status;
  WARDCHECK_FIELDS(PublicRank, column, value, degradation, status)
};

struct PublicDistribution {
  std::string type;
  std::string status;
  size_t n_reference = 0;
  size_t n_current = 0;
  size_t missing_reference = 0;
  size_t missing_current = 0;
  Omittable<double> mean_reference;
  Omittable<double> mean_current;
  Omittable<double> std_reference;
  Omittable<double> std_current;
  Omittable<double> standardized_mean_change;
  Omittable<double> ks_distance;
  Omittable<double> total_variation_distance;
  WARDCHECK_FIELDS(PublicDistribution, type, status, n_reference, n_current, missing_reference, missing_current,
                   mean_reference, mean_current, std_reference, std_current, standardized_mean_change, ks_distance,
                   total_variation_distance)
};

struct PublicResampling {
  std::string_view schema_version;
  std::string_view method;
  bool enabled = false;
  double confidence_level = 0;
  size_t resamples = 0;
  uint64_t seed = 0;
  size_t min_samples = 0;
  bool include_slices = false;
  bool independent_cohorts_declared = false;
  bool overlapping_sample_ids = false;
  std::string sampling;
  WARDCHECK_FIELDS(PublicResampling, schema_version, method, enabled, confidence_level, resamples, seed, min_samples,
                   include_slices, independent_cohorts_declared, overlapping_sample_ids, sampling)
};

// degradation-summary/v1.
struct PublicDegradation {
  std::string_view schema_version;
  std::string_view metric_basis;
  std::string metric;
  size_t n_reference = 0;
  size_t n_current = 0;
  double prevalence_threshold = 0;
  Strings limitations;
  Named<PublicChange> overall;
  Named<Named<PublicSliceChange>> slices;
  std::vector<PublicRank> ranked_slices;
  Named<PublicDistribution> distributions;
  PublicResampling uncertainty;
  WARDCHECK_FIELDS(PublicDegradation, schema_version, metric_basis, metric, n_reference, n_current,
                   prevalence_threshold, limitations, overall, slices, ranked_slices, distributions, uncertainty)
};

struct WithheldDegradation {
  static constexpr std::string_view status = "withheld_metric_basis_mismatch";
  WARDCHECK_FIELDS(WithheldDegradation, status)
};

struct PublicRule {
  std::string rule;
  std::string status;
  double value = kMissing;
  double bound = 0;
  WARDCHECK_FIELDS(PublicRule, rule, status, value, bound)
};

struct PublicGate {
  std::string status;
  std::vector<PublicRule> rules;
  WARDCHECK_FIELDS(PublicGate, status, rules)
};

struct SampleCounts {
  size_t n_samples = 0;
  Omittable<std::string> unit;  // "score", if a patient has many
  WARDCHECK_FIELDS(SampleCounts, n_samples, unit)
};

struct PublicHorizon {
  double length = 0;
  std::optional<std::string> unit;
  bool with_competing_events = false;  // the study allowed for them, whether or not any came
  WARDCHECK_FIELDS(PublicHorizon, length, unit, with_competing_events)
};

struct PublicEvaluation {
  TaskName task_type;
  SampleCounts sample_counts;
  std::optional<double> threshold;
  Named<double> metrics;
  PublicUncertainty uncertainty;
  Named<Named<PublicSlice>> slices;
  Omittable<std::variant<PublicDegradation, WithheldDegradation>> degradation_summary;
  Omittable<PublicGate> quality_gate;
  Omittable<PublicHorizon> horizon;
  Omittable<double> capacity;
  WARDCHECK_FIELDS(PublicEvaluation, task_type, sample_counts, threshold, metrics, uncertainty, slices,
                   degradation_summary, quality_gate, horizon, capacity)
};

struct PublicRun {
  static constexpr std::string_view tool = "wardcheck";
  std::string version;
  WARDCHECK_FIELDS(PublicRun, tool, version)
};

struct PublicMechanism {
  std::string mode = "none";
  Omittable<double> epsilon;
  Omittable<double> sensitivity;
  Omittable<bool> formal_guarantee;
  WARDCHECK_FIELDS(PublicMechanism, mode, epsilon, sensitivity, formal_guarantee)
};

struct PublicAudit {
  static constexpr std::string_view type = "membership_inference";
  std::string status;
  std::string risk_level;
  WARDCHECK_FIELDS(PublicAudit, type, status, risk_level)
};

struct PublicDecision {
  std::string decision;
  Strings reason_codes;
  std::string policy_id;
  size_t min_samples = 0;
  size_t min_cell_size = 0;
  WARDCHECK_FIELDS(PublicDecision, decision, reason_codes, policy_id, min_samples, min_cell_size)
};

struct PublicPrivacy {
  PublicMechanism mechanism;
  std::vector<PublicAudit> audits;
  PublicDecision release;
  WARDCHECK_FIELDS(PublicPrivacy, mechanism, audits, release)
};

// A model's inputs as counts and types, with no column's name.
struct PublicInput {
  std::string type;
  size_t columns = 0;
  WARDCHECK_FIELDS(PublicInput, type, columns)
};

struct PublicInputSchema {
  std::string source;
  std::vector<PublicInput> inputs;
  size_t outputs = 0;
  WARDCHECK_FIELDS(PublicInputSchema, source, inputs, outputs)
};

struct PublicProvenance {
  Omittable<std::string> model_sha256;
  Omittable<PublicInputSchema> input_schema;
  WARDCHECK_FIELDS(PublicProvenance, model_sha256, input_schema)
};

struct Shareable {
  PublicRun run;
  Named<std::string> benchmark;
  PublicEvaluation evaluation;
  PublicPrivacy privacy;
  PublicProvenance provenance;
  Strings artifacts;  // the format has this list, and it is always empty
  WARDCHECK_FIELDS(Shareable, run, benchmark, evaluation, privacy, provenance, artifacts)
};

struct UnsealedReceipt {
  static constexpr std::string_view schema_version = "evaluation-receipt/v1";
  std::string receipt_id;
  std::string created_at;
  std::string scope = "shareable";
  Shareable shareable;
  WARDCHECK_FIELDS(UnsealedReceipt, schema_version, receipt_id, created_at, scope, shareable)
};

}  // namespace wardcheck
