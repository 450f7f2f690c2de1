// What the core works out for each lesson.
import type { BandPoint, Histogram } from "./report.ts";

export interface Control<Name extends string = string> {
  name: Name;
  positions: number[];
  value: number;
}

type Numbers<Name extends string> = Record<Name, number>;
type Curves<Name extends string> = Record<Name, BandPoint[]>;
/** Each is a curve along a control, and a number where the control stands. */
type Traced<Name extends string> = { numbers: Numbers<Name>; curves: Curves<Name> };
type Unit = "total" | "ward" | "icu";

export interface LessonResults {
  auc: {
    controls: Control<"separation" | "levels">[];
    numbers: Numbers<"auroc" | "right" | "tied" | "wrong">;
    curves: Curves<"roc" | "with" | "without">;
    /** Each pair's credit: a row per patient with the outcome, a column per patient without. */
    grid: number[][];
  };
  calibration: {
    controls: Control<"odds_factor" | "boldness">[];
    numbers: Numbers<"auroc" | "oe_ratio" | "calibration_slope" | "mean_risk" | "event_rate">;
    curves: Curves<"roc" | "calibration" | "groups">;
  };
  "net-benefit": {
    controls: Control<"threshold" | "odds_factor">[];
    numbers: Numbers<"found" | "missed" | "false_alarms" | "alarms_worth_one_found" | "net_benefit" | "treat_all">;
    statuses: { best: "model" | "treat_all" | "treat_none" };
    curves: Curves<"model" | "treat_all">;
  };
  "missing-lab": Traced<"resiliency" | "sensitivity" | "flag_rate"> & {
    controls: Control<"rate" | "fill">[];
    numbers: Numbers<"newly_flagged" | "no_longer_flagged" | "oe_ratio" | "clean_sensitivity">;
  };
  noise: Traced<"stability" | "flip_rate"> & {
    controls: Control<"sd" | "threshold">[];
    curves: Curves<"steady" | "flipping">;
  };
  walking: Traced<"position" | "never_flipped"> & {
    controls: Control<"pair" | "threshold">[];
    numbers: { flips_at: number | null };
    /** Each pair's risks, at evenly spaced steps. */
    grid: number[][];
  };
  r2: Traced<`${"strong" | "weak"}_${"r2" | "rmse"}_ratio`> & { controls: Control<"rate" | "weak_r2">[] };
  "case-mix": {
    controls: Control<"icu_share" | "icu_error_factor">[];
    /** Each is a rise in MAE. */
    numbers: Numbers<Unit | "composition" | "within">;
    statuses: Record<Unit, "degraded" | "improved" | "within_threshold">;
    curves: Curves<Unit>;
  };
  bootstrap: {
    controls: Control<"size" | "one_in">[];
    numbers: Numbers<"truth" | "events" | "auroc" | "lower" | "upper" | "width">;
    curves: Curves<"intervals">;
    histograms: { resamples: Histogram };
  };
  "small-cells": {
    controls: Control<"size" | "min_cell_size">[];
    numbers: Numbers<"tp" | "fn" | "fp" | "tn">;
    statuses: { released: "nothing" | "threshold_free" | "everything" };
    /** Patients and events: of three clinics, of all, and of all less the first two. */
    grid: [number, number][];
  };
}

export type LessonId = keyof LessonResults;
export type LessonResult = LessonResults[LessonId];
