// These facts belong to the core, and are written by hand until the build generates them.
import type { Task } from "../../wasm/engine/types/report.ts";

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
