// These facts belong to the core, and are written by hand until the build generates them.
import type { Task } from "../../wasm/engine/types/report.ts";

export type PerformanceFinding =
  | "no_primary_metric"
  | "primary_metric"
  | "not_shown_above_chance"
  | "worse_than_chance"
  | "risks_too_high"
  | "risks_too_low"
  | "predictions_too_high"
  | "predictions_too_low"
  | "average_not_shown_off"
  | "too_extreme"
  | "runs_backwards"
  | "too_timid"
  | "at_threshold"
  | "net_benefit_better"
  | "net_benefit_worse"
  | "net_benefit_inconclusive"
  | "subgroup_worse"
  | "weakest_label"
  | "label_miscalibrated"
  | "cohort_too_small";
export type StressFinding =
  | "stress_worse"
  | "stress_better"
  | "stress_inconclusive"
  | "stress_shifts_scores"
  | "decision_flip_rate"
  | "jitter_stability";
export type ComparisonFinding = "a_better" | "b_better" | "inconclusive" | "noninferior" | "not_shown_noninferior";
export type DriftFinding =
  | "drift_worse"
  | "drift_better"
  | "drift_inconclusive"
  | "missing_share_changed"
  | "drift_without_interval"
  | "group_worse"
  | "hidden_group_worse"
  | "mostly_case_mix"
  | "new_groups";
export type AuditFinding = "membership_risk";
export type ParityFinding = "parity_match" | "parity_mismatch";
export type StudyFinding = "gate_pass" | "gate_fail" | "gate_investigate" | "primary_needs_threshold";
export type FindingCode =
  PerformanceFinding | StressFinding | ComparisonFinding | DriftFinding | AuditFinding | ParityFinding | StudyFinding;

export const outcomes: Record<
  Task,
  {
    predicts_risks: boolean;
    has_several_outputs: boolean;
    decides_by_threshold: boolean;
    has_strata: boolean;
    key_metrics: string[];
    calibration_metric: string | null;
  }
> = {
  binary: {
    predicts_risks: true,
    has_several_outputs: false,
    decides_by_threshold: true,
    has_strata: true,
    key_metrics: ["auroc", "oe_ratio", "calibration_slope", "sensitivity", "ppv", "net_benefit"],
    calibration_metric: "oe_ratio",
  },
  multiclass: {
    predicts_risks: true,
    has_several_outputs: true,
    decides_by_threshold: false,
    has_strata: true,
    key_metrics: ["macro_auroc_ovr", "micro_auroc", "accuracy"],
    calibration_metric: null,
  },
  multilabel: {
    predicts_risks: true,
    has_several_outputs: true,
    decides_by_threshold: true,
    has_strata: false,
    key_metrics: ["macro_auroc", "micro_auroc"],
    calibration_metric: null,
  },
  regression: {
    predicts_risks: false,
    has_several_outputs: false,
    decides_by_threshold: true,
    has_strata: false,
    key_metrics: ["rmse", "mae", "r2", "mean_error", "calibration_slope"],
    calibration_metric: "mean_error",
  },
};

export const scorers: Record<"onnx" | "columns" | "supplied", { can_be_stressed: boolean }> = {
  onnx: { can_be_stressed: true },
  columns: { can_be_stressed: false },
  supplied: { can_be_stressed: true },
};

export const leadingPooledMetrics: string[] = [
  "auroc",
  "macro_auroc_ovr",
  "macro_auroc",
  "rmse",
  "mae",
  "oe_ratio",
  "calibration_slope",
  "sensitivity",
  "specificity",
  "ppv",
  "net_benefit",
];
