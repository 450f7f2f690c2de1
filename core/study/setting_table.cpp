#include "study/setting_table.h"

#include <array>

#include "base/limits.h"
#include "outcomes/kinds.h"

namespace wardcheck {
namespace {

using S = Settings;
using Entries = std::vector<Setting<Settings>>;

constexpr Limits kShare{0, 1};
constexpr Limits kNotNegative{0, 1e12};
constexpr Limits kPositive{1e-12, 1e12};
constexpr Limits counts(double min, double max) { return {min, max, true}; }

Strings task_names() {
  Strings names;
  for (const OutcomeKind* kind : outcome_kinds()) {
    names.emplace_back(kind->name);
    if (!kind->alias.empty()) names.emplace_back(kind->alias);
  }
  return names;
}

Entries cohort_entries() {
  return {
      {"project", "--project <name>", &S::project, "Title", "A name for the report."},
      {"about.intended_use", "--intended-use <text>", &S::intended_use, "Intended use",
       "What the model is for, in your words."},
      {"about.setting", "--setting <text>", &S::care_setting, "Setting", "Where and when these patients were seen."},
      {"about.outcome", "--outcome-definition <text>", &S::outcome_definition, "Outcome definition",
       "What counted as the outcome, and by when."},
      {"input.path", "", &S::path, "Cohort", "The table of patients."},
      {"input.compare_path", "", &S::compare_path, "Second model's table",
       "The same patients, scored by another model."},
      {"input.sample_id_column", "--sample-id-column --id-col <column>", &S::id_column, "ID column",
       "Default: sample_id if there is one, else the row number."},
      {"input.require_sample_id", "--require-sample-id", &S::require_id, "Require an ID column",
       "Refuse a table that has no ID column."},
      {"input.target_column", "--target --target-col <column>", &S::targets, "Outcome column",
       "What happened; several for multilabel. Default: target."},
      {"input.task_type",
       "--task --task-type <task>",
       &S::task,
       "Task",
       "Default: from the contract, the model and the outcome.",
       {},
       task_names()},
      {"input.class_labels", "--class-labels <label...>", &S::class_labels, "Classes",
       "In the order of the model's outputs; for binary, negative then positive."},
      {"input.prediction_column", "--prediction-column <column>", &S::score_columns, "Score columns",
       "Each is one model. Default: prediction, when no model is given."},
      {"input.prediction_columns", "--prediction-columns <column...>", &S::class_score_columns,
       "Score columns by class", "One model, with a column for each class or label."},
      {"input.score_scale", "--score-scale <number>", &S::score_scale, "Divide scores by",
       "100 for a score from 0 to 100. A threshold applies after dividing.", kPositive},
      {"input.outcomes_path", "--outcomes <file>", &S::outcomes_path, "Outcomes table",
       "Take the outcome from this table, joined by ID."},
      {"input.absent_outcome", "--absent-outcome <value>", &S::absent_outcome, "Outcome if not listed",
       "What a patient who is not in the outcomes table gets."},
      {"input.where", "--where <test>", &S::where, "Keep only rows where",
       "One comparison each, such as age>=18 or ward=ICU."},
      {"input.exclude_incomplete", "--exclude-incomplete", &S::exclude_incomplete, "Leave out incomplete rows",
       "Rows with no outcome or score are counted and left out."},
      {"input.per_id",
       "--per-id <which>",
       &S::per_id,
       "One row per ID",
       "The first or last in the file, or the first model's highest score.",
       {},
       {"first", "last", "max"}},
      {"input.split_column", "--split-column <column>", &S::split_column, "Training rows column",
       "Marks train and test rows, for the membership audit."},
      {"input.slice_columns", "--slice <column>", &S::slices, "Subgroups",
       "A column; a+b crosses two; age:50,65,80 bins; admitted:month (quarter, year) bins a date."},
      {"input.slice_groups", "", &S::slice_groups, "Merged subgroups",
       "For a column, each new group and the labels that it takes in."},
      {"input.min_slice_size", "--min-slice-size <n>", &S::min_slice_size, "Smallest subgroup",
       "A smaller one keeps its count and gets no metrics.", counts(1, limits::kRows)},
      {"input.metadata_columns", "--metadata-column <column>", &S::metadata_columns, "Also describe",
       "More columns for the cohort table."},
  };
}

Entries reading_entries() {
  return {
      {"input.encoding", "--encoding <name>", &S::encoding, "Text encoding",
       "Such as utf-8, windows-1252 or utf-16le."},
      {"input.sheet", "--sheet <name>", &S::sheet, "Sheet",
       "A workbook's sheet, by name or number. Default: the first."},
      {"input.separator",
       "--separator <name>",
       &S::separator,
       "Separator",
       "Default: worked out from the file.",
       {},
       {"comma", "semicolon", "tab", "pipe"}},
      {"input.header_row", "--header-row <n>", &S::header_row, "Header row",
       "The line that holds the column names. Default: worked out.", counts(1, 10'000)},
      {"input.decimal_mark",
       "--decimal-mark <mark>",
       &S::decimal_mark,
       "Decimal mark",
       "Default: worked out for each column.",
       {},
       {"point", "comma"}},
      {"input.date_order",
       "--date-order <order>",
       &S::date_order,
       "Date order",
       "For dates such as 03/04/2024.",
       {},
       {"day-first", "month-first"}},
      {"input.missing_values", "--missing-value <text>", &S::missing_values, "Also means missing",
       "A word or code, such as UNK or -999, in columns of numbers."},
      {"input.text_columns", "--text-column <column>", &S::text_columns, "Treat as text",
       "A column of codes that only look like numbers."},
  };
}

Entries evaluation_entries() {
  return {
      {"evaluation.threshold", "--threshold --flip-threshold <number>", &S::threshold, "Decision threshold",
       "A patient at or above it is flagged. Default: 0.5; none for regression."},
      {"evaluation.column_thresholds", "", &S::column_thresholds, "Thresholds by score column",
       "A score column's own threshold."},
      {"evaluation.primary_metric", "--primary-metric <name>", &S::primary_metric, "Primary metric",
       "What verdicts and rankings go by. Default: AUROC, or RMSE for regression."},
      {"evaluation.metrics", "--metric <name>", &S::metrics, "Only these metrics", "Default: all that the task has."},
      {"evaluation.practical_threshold", "--practical-threshold <number>", &S::practical_threshold,
       "Difference that matters", "One model is better only if it leads by more than this.", kNotNegative},
      {"evaluation.noninferiority_margin", "--noninferiority-margin <number>", &S::noninferiority_margin,
       "Non-inferiority margin", "How far a model may trail and still be good enough.", kNotNegative},
      {"uncertainty.enabled", "--no-uncertainty", &S::uncertainty, "Intervals",
       "Confidence intervals; the flag turns them off."},
      {"uncertainty.method",
       "",
       &S::uncertainty_method,
       "Interval method",
       "",
       {},
       {"percentile_bootstrap", "bootstrap"}},
      {"uncertainty.confidence_level",
       "--confidence-level <level>",
       &S::confidence_level,
       "Confidence level",
       "As a fraction.",
       {0.5, 0.9999}},
      {"uncertainty.resamples", "--resamples <n>", &S::resamples, "Resamples", "More give steadier interval ends.",
       counts(1, limits::kResamples)},
      {"uncertainty.min_samples", "--min-samples <n>", &S::min_samples, "Fewest rows for an interval",
       "Counts clusters, if there are any.", counts(1, limits::kRows)},
      {"uncertainty.include_slices", "--include-slice-uncertainty", &S::slice_uncertainty, "Intervals for subgroups",
       "They are not adjusted for the number of subgroups."},
      {"uncertainty.sampling",
       "--sampling <how>",
       &S::sampling,
       "Resample",
       "Within each outcome class, or all rows alike.",
       {},
       {"stratified", "rows"}},
      {"uncertainty.cluster_column", "--cluster-column <column>", &S::cluster_column,
       "Patient column, for repeat visits", "Rows that share a value are resampled together."},
      {"uncertainty.seed", "--seed --random-state <n>", &S::seed, "Seed",
       "The same data and seed give the same numbers.", counts(0, 9007199254740991)},
      {"diagnostics.reference_path", "--reference <file>", &S::reference_path, "Reference cohort",
       "An earlier cohort to compare with."},
      {"diagnostics.independent_cohorts", "--independent-cohorts", &S::independent_cohorts,
       "The cohorts are independent", "No patient appears twice, within or between them."},
      {"diagnostics.degradation_threshold", "--degradation-threshold <number>", &S::degradation_threshold,
       "Change that matters", "In the primary metric's units. Default: 0.", kNotNegative},
      {"diagnostics.practical_thresholds", "", &S::practical_thresholds, "Changes that matter, by metric",
       "The same for any metric.", kNotNegative},
      {"diagnostics.prevalence_threshold", "--prevalence-threshold <share>", &S::prevalence_threshold,
       "Change in share that matters", "For a subgroup's share of the cohort.", kShare},
      {"diagnostics.numeric_metadata", "--numeric-metadata <column>", &S::numeric_metadata, "Numbers to compare",
       "Columns whose distributions may have shifted."},
      {"diagnostics.categorical_metadata", "--categorical-metadata <column>", &S::categorical_metadata,
       "Categories to compare", "Columns whose shares may have shifted."},
  };
}

Entries stress_entries() {
  Strings presets;
  for (const UnitPreset& preset : unit_presets()) presets.emplace_back(preset.name);
  return {
      {"stress.feature", "--feature <column>", &S::feature, "Input to stress", "It is blacked out and jittered."},
      {"stress.scan", "--scan", &S::scan, "Scan every input",
       "Black out and jitter each input in turn, and rank them."},
      {"stress.blackout_companions", "--blackout-companion <column>", &S::companions, "Goes missing with it",
       "Such as other results of the same blood test."},
      {"stress.blackout_rate", "--blackout-rate <share>", &S::blackout_rate, "Blackout rate",
       "The share of patients who lose the input.", kShare},
      {"stress.jitter_scale", "--jitter-scale <number>", &S::jitter_scale, "Noise scale",
       "The noise, in standard deviations of the input.", kNotNegative},
      {"stress.jitter_sd", "--jitter-sd <number>", &S::jitter_sd, "Noise in the input's units",
       "As a laboratory states it. Replaces the scale for the chosen input.", kNotNegative},
      {"stress.jitter_iters", "--jitter-iters <n>", &S::jitter_draws, "Noise draws",
       "Stability needs 2 or more; 0 skips jitter.", counts(0, 10'000)},
      {"stress.flipper_pairs", "--flipper-pairs <n>", &S::flipper_pairs, "Flipper pairs",
       "Pairs of patients to walk between; 0 skips flipper.", counts(0, 1'000'000)},
      {"stress.flipper_steps", "--flipper-steps <n>", &S::flipper_steps, "Flipper steps",
       "Points on each walk, both ends included.", counts(2, 10'000)},
      {"stress.unit_preset",
       "--unit-preset <name>",
       &S::unit_preset,
       "Unit mix-up",
       "A common case of the input arriving in another unit.",
       {},
       presets},
      {"stress.unit_factor", "--unit-factor <number>", &S::unit_factor, "Unit factor",
       "The input arrives multiplied by this."},
      {"stress.unit_offset", "--unit-offset <number>", &S::unit_offset, "Unit offset", "Added after the factor."},
      {"stress.unit_rate", "--unit-rate <share>", &S::unit_rate, "Mix-up rate",
       "The share of patients whose unit is wrong.", kShare},
      {"stress.sweep", "--sweep", &S::sweep, "Sweep the input",
       "Move it over its range, and see where decisions flip."},
      {"bundle.root", "--sim-root <folder>", &S::bundle_root, "Bundle folder",
       "Perturbed rows, as simulate or Pasteur writes them."},
      {"bundle.type",
       "",
       &S::bundle_type,
       "Bundle part",
       "Default: all that the folder holds.",
       {},
       {"blackout", "jitter", "flipper"}},
      {"bundle.labels", "--labels <file>", &S::labels_path, "Groups table", "Parquet with group_id and member_ids."},
      {"bundle.positive_group_ids", "--positive-group-id <id>", &S::group_ids, "Groups",
       "One for each class or label, in output order."},
      {"bundle.targets", "--targets <file>", &S::targets_path, "Targets table", "The true values, for regression."},
      {"bundle.targets_id_column", "--targets-id-col <column>", &S::targets_id_column, "ID column of the targets table",
       ""},
      {"bundle.predictions", "--predictions <[name=]file>", &S::supplied_predictions, "Scores of the bundle's rows",
       "Stands in for a model that is not ONNX."},
  };
}

Entries sharing_entries() {
  return {
      {"quality_gate", "--quality-policy <file>", &S::quality_gate, "Quality gate", "A quality-policy/v1."},
      {"release", "--release-policy <file>", &S::release, "Release policy",
       "A release-policy/v1. Without one, nothing is public."},
      {"privacy.release_model", "--release-model <name>", &S::release_model, "Model to share",
       "A receipt describes one model. Default: the first."},
      {"privacy.max_risk",
       "--max-privacy-risk <level>",
       &S::max_privacy_risk,
       "Highest membership risk",
       "The privacy gate fails above it.",
       {},
       {"low", "moderate", "high"}},
      {"privacy.mode", "", &S::privacy_mode, "Privacy mode", "", {}, {"none", "metric_perturbation"}},
      {"privacy.epsilon", "--perturb-epsilon <number>", &S::epsilon, "Add noise, with epsilon",
       "Laplace noise on the public metrics. It is no formal guarantee.", kPositive},
      {"privacy.sensitivity", "--perturb-sensitivity <number>", &S::sensitivity, "Sensitivity of the noise",
       "The noise's scale is this over epsilon.", kPositive},
  };
}

}  // namespace

const std::vector<Setting<Settings>>& study_settings() {
  static const Entries kAll = [] {
    Entries all;
    for (const auto part : {cohort_entries, reading_entries, evaluation_entries, stress_entries, sharing_entries}) {
      append(all, part());
    }
    return all;
  }();
  return kAll;
}

const std::vector<Setting<ModelSettings>>& model_settings() {
  using M = ModelSettings;
  static const std::vector<Setting<M>> kAll{
      {"path", "", &M::path, "File", "The ONNX model."},
      {"name", "", &M::name, "Name", "Default: the file's name."},
      {"contract", "--contract <file>", &M::contract, "Contract",
       "Default: NAME.metadata.json or metadata.json beside the model."},
      {"features", "--features <column...>", &M::features, "Input columns", "In the order that the model takes them."},
      {"null_fill", "--null-fill <number>", &M::null_fill, "Fill value",
       "Sent in place of a missing number. Default: the contract's, else NaN."},
      {"threshold", "", &M::threshold, "Own threshold", "Replaces the study's for this model."},
      {"parity_column", "--parity-column <column>", &M::parity_column, "Check against",
       "The original model's scores, to catch a faulty export."},
      {"positive_class_index", "--positive-class-index <n>", &M::positive_class_index, "Positive output",
       "Which of two outputs is the risk, if names do not say. Default: 1.", counts(0, 1)},
      {"input_name", "--input-name <name>", &M::input_name, "Input name", "Only checked against the model."},
  };
  return kAll;
}

std::span<const UnitPreset> unit_presets() {
  static constexpr auto kPresets = std::to_array<UnitPreset>({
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
  return kPresets;
}

}  // namespace wardcheck
