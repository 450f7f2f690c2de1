#include "report/json_forms.h"

namespace wardcheck {

WARDCHECK_JSON(Slice, n, status, metrics, events, missing_an_input, few_events, gap, verdict)
WARDCHECK_JSON(Benefit, best_without_model, treat_all, gain)
WARDCHECK_JSON(SampleSize, for_oe_ratio, for_calibration_slope, for_auroc, required, enough)
WARDCHECK_JSON(ValueCurves, observed, residuals, errors)
WARDCHECK_JSON(Performance, metrics, per_label, excluded_labels, slices, at_threshold, benefit, sample_size, confusion,
               risk_curves, value_curves)
WARDCHECK_JSON(Effect, patients, primary, primary_change, verdict, calibration, calibration_change, newly_flagged,
               events_no_longer_flagged, no_longer_flagged, decisions_changed)
WARDCHECK_JSON(StressCurves, blackout_roc, total_blackout_roc, jitter_spread, flipper_spread, flips)
WARDCHECK_JSON(ScannedInput, rank, resiliency, jitter_stability, decision_flip_rate, effect, by_rate, by_scale)
WARDCHECK_JSON(Parity, column, n, tolerance, largest_gap, beyond_tolerance)
WARDCHECK_JSON(MembershipAudit, n_members, n_others, member_advantage, attack_auc, risk_level, status, by_chance)
WARDCHECK_JSON(Difference, estimate, lower, upper, method, status, interval_status, a, b, p_value, p_value_holm, test)
WARDCHECK_JSON(Comparison, a, b, metrics, verdict, a_noninferior)
WARDCHECK_JSON(ColumnSummary, name, missing, mean, sd, lower_quartile, median, upper_quartile, categories, levels)
WARDCHECK_JSON(CohortTable, file, n, clusters, exclusions, classes, columns)
WARDCHECK_JSON(Subgrouping, column, labels, over_time)
WARDCHECK_JSON(StressFacts, feature, jitter_sd, jitter_draws, flipper_pairs, scan_rows)
WARDCHECK_JSON(Finding, question, code, tone, model, subject, detail, value)
WARDCHECK_JSON(Overlay, low, high, categories, reference, current)
WARDCHECK_JSON(JudgedChange, estimate, lower, upper, method, status, interval_status, verdict, few_events)
WARDCHECK_JSON(ByMetricAndSlice<JudgedChange>, overall, slices)
WARDCHECK_JSON(ByMetricAndSlice<Estimate>, overall, slices)

inline void to_json(Json& json, const ChangeInterval& interval) {
  json = {{"status", interval.status}, {"lower", interval.lower}, {"upper", interval.upper}};
  if (interval.valid_resamples)
    json.update({{"estimate", interval.estimate}, {"valid_resamples", *interval.valid_resamples}});
}

inline void to_json(Json& json, const Distribution& d) {
  json = {{"type", d.numeric ? "numeric" : "categorical"},
          {"status", d.status},
          {"n_reference", d.n_reference},
          {"n_current", d.n_current},
          {"missing_reference", d.missing_reference},
          {"missing_current", d.missing_current}};
  if (d.numeric) {
    json.update({{"mean_reference", d.reference.mean},
                 {"mean_current", d.current.mean},
                 {"std_reference", d.reference.sd()},
                 {"std_current", d.current.sd()},
                 {"standardized_mean_change", d.standardized_mean_change},
                 {"ks_distance", d.ks_distance}});
  } else {
    json.update({{"min_observed_cell", whole_if_possible(d.min_observed_cell)},
                 {"total_variation_distance", d.total_variation_distance}});
  }
}

WARDCHECK_JSON(Change, reference, current, raw_delta_current_minus_reference, degradation, relative_degradation,
               practical_threshold, status, interval)
WARDCHECK_JSON(SliceChange, n_reference, n_current, prevalence_reference, prevalence_current, prevalence_change,
               material_prevalence_change, status, metrics)
WARDCHECK_JSON(RankedSlice, column, value, degradation, status)
WARDCHECK_JSON(DeltaUncertainty, schema_version, method, enabled, confidence_level, resamples, seed, min_samples,
               include_slices, independent_cohorts_declared, overlapping_sample_ids, sampling)

void to_json(Json& json, const DegradationSummary& s) {
  json = {{"schema_version", s.schema_version},
          {"metric_basis", s.metric_basis},
          {"metric", s.metric},
          {"n_reference", s.n_reference},
          {"n_current", s.n_current},
          {"prevalence_threshold", s.prevalence_threshold},
          {"limitations", s.limitations},
          {"overall", s.overall},
          {"slices", s.slices},
          {"ranked_slices", s.ranked_slices},
          {"distributions", s.distributions},
          {"uncertainty", s.uncertainty}};
}

WARDCHECK_JSON(Drift, degradation_summary, case_mix, joint_intervals, changes, overlays, reference)

namespace {

// A part that does not apply is left out.
void add_present(Json& json, const Json& parts) {
  for (const auto& [key, value] : parts.items()) {
    if (!value.is_null()) json[key] = value;
  }
}

Json model_json(const ModelReport& model) {
  Json json{{"name", model.name},
            {"source", model.source},
            {"inputs", model.inputs},
            {"null_fill", model.null_fill},
            {"thresholds", model.thresholds},
            {"threshold_is_default", model.threshold_is_default},
            {"probabilities", model.probabilities}};
  json.update(static_cast<const Performance&>(model));
  for (size_t label = 0; label < model.per_label.size(); ++label)
    json["per_label"][model.per_label[label].first].update(model.stress_by_label[label]);
  if (model.per_label.empty()) json.erase("per_label");
  json.update(
      {{"stress", model.stress}, {"stress_effects", model.stress_effects}, {"stress_curves", model.stress_curves}});
  if (!model.scan.empty()) json["scan"] = model.scan;
  add_present(json, {{"sweep", model.sweep}, {"parity", model.parity}, {"membership_audit", model.membership_audit}});
  if (model.drift) add_present(json, *model.drift);
  return json;
}

}  // namespace

Json report_json(const Report& report, const Stamp& stamp) {
  Json json{{"schema_version", "wardcheck-report/v1"},
            {"version", stamp.version},
            {"created_at", stamp.created_at},
            {"task", report.kind->name},
            {"task_source", report.task_source},
            {"labels", report.labels},
            {"primary_metric", report.primary_metric},
            {"n_samples", report.cohort.n},
            {"exclusions", report.cohort.exclusions},
            {"study", write_settings(report.study)},
            {"inputs", report.inputs},
            {"notices", report.notices},
            {"findings", report.findings},
            {"cohort", report.cohort},
            {"subgroups", report.subgroups},
            {"stressed", report.stressed},
            {"models", Json::array()},
            {"comparisons", report.comparisons}};
  for (const ModelReport& model : report.models) json["models"].push_back(model_json(model));
  add_present(json, {{"reference_cohort", report.reference_cohort},
                     {"quality_gate", report.quality_gate},
                     {"release", report.release}});
  return json;
}

}  // namespace wardcheck
