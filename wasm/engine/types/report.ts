// wardcheck-report/v1, as the core writes it. A test checks this against reports of every task.
import type { StudySettings } from "../../../build/generated/catalogue.ts";

/** Null where the number does not exist. */
export type Value = number | null;
export type Task = "binary" | "multiclass" | "multilabel" | "regression";
export type Verdict = "better" | "worse" | "inconclusive";
export type ByName<T> = Record<string, T>;

export interface Estimate {
  estimate: Value;
  lower: Value;
  upper: Value;
  method: string;
  /** "evaluated", or why there is no estimate. */
  status: string;
  /** "evaluated", or why there is no interval. */
  interval_status: string;
}

export interface Notice {
  code: string;
  message: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface BandPoint extends Point {
  lower: Value;
  upper: Value;
}

export interface Histogram {
  low: number;
  high: number;
  counts: number[];
}

/** The 10th, 50th and 90th percentiles at one x. */
export interface Spread {
  x: number;
  low: number;
  median: number;
  high: number;
  mean: number;
  n: number;
}

export interface OperatingPoint {
  threshold: number;
  counts: { tp: number; fp: number; fn: number; tn: number };
  sensitivity: Value;
  specificity: Value;
  ppv: Value;
  npv: Value;
  flag_rate: Value;
  flagged_per_event_found: Value;
  net_benefit: Value;
  net_benefit_treat_all: Value;
  flagged_per_thousand: number;
  found_per_thousand: number;
  missed_per_thousand: number;
  near_threshold: number;
}

export interface RiskCurves {
  label: string;
  roc: Point[];
  precision_recall: Point[];
  decision: { threshold: number; model: Value; treat_all: Value }[];
  calibration_status: string;
  calibration: BandPoint[];
  calibration_groups: BandPoint[];
  events: Histogram;
  non_events: Histogram;
}

export interface Slice {
  n: number;
  status: string;
  metrics: ByName<Estimate>;
  events: Value;
  missing_an_input: number;
  few_events: boolean;
  gap: Estimate;
  verdict: Verdict;
}

export interface Performance {
  metrics: ByName<Estimate>;
  per_label?: ByName<ByName<Estimate>>;
  excluded_labels: string[];
  slices: ByName<ByName<Slice>>;
  at_threshold: OperatingPoint | null;
  benefit: { best_without_model: string; treat_all: number; gain: Estimate } | null;
  sample_size: {
    for_oe_ratio: Value;
    for_calibration_slope: Value;
    for_auroc: Value;
    required: Value;
    enough: boolean;
  } | null;
  confusion: number[][];
  risk_curves: RiskCurves[];
  value_curves: { observed: Spread[]; residuals: Spread[]; errors: Histogram } | null;
}

/** Changes are stressed minus clean. */
export interface Effect {
  patients: number;
  primary: Estimate;
  primary_change: Estimate;
  verdict: Verdict | "";
  calibration: Estimate;
  calibration_change: Estimate;
  newly_flagged: Value;
  no_longer_flagged: Value;
  /** Of those, the patients with the outcome. Binary only. */
  events_no_longer_flagged: Value;
  decisions_changed: Value;
}

export interface ScannedInput {
  rank: number;
  resiliency: Estimate;
  jitter_stability: Estimate;
  decision_flip_rate: Estimate;
  effect: Effect;
  by_rate: BandPoint[];
  by_scale: BandPoint[];
}

export interface Sweep {
  feature: string;
  output: string;
  patients: number;
  points: (Spread & { flag_rate: Value })[];
  own_value: Value;
  flips_at: number[];
  share_flipping: Value;
  share_flipping_back: Value;
}

export interface Change {
  reference: Value;
  current: Value;
  raw_delta_current_minus_reference: Value;
  degradation: Value;
  relative_degradation: Value;
  practical_threshold: number;
  status: "degraded" | "improved" | "within_threshold" | "undefined";
  interval: { status: string; lower: Value; upper: Value; estimate?: Value; valid_resamples?: number };
}

export interface SliceChange {
  n_reference: number;
  n_current: number;
  prevalence_reference: number;
  prevalence_current: number;
  prevalence_change: number;
  material_prevalence_change: boolean;
  status: string;
  metrics: ByName<Change>;
}

export interface Distribution {
  type: "numeric" | "categorical";
  status: string;
  n_reference: number;
  n_current: number;
  missing_reference: number;
  missing_current: number;
  mean_reference?: Value;
  mean_current?: Value;
  std_reference?: Value;
  std_current?: Value;
  standardized_mean_change?: Value;
  ks_distance?: Value;
  min_observed_cell?: Value;
  total_variation_distance?: Value;
}

export interface DegradationSummary {
  schema_version: "degradation-summary/v1";
  metric_basis: "clean_metrics";
  metric: string;
  n_reference: number;
  n_current: number;
  prevalence_threshold: number;
  limitations: string[];
  overall: ByName<Change>;
  slices: ByName<ByName<SliceChange>>;
  ranked_slices: { column: string; value: string; degradation: number; status: string }[];
  distributions: ByName<Distribution>;
  uncertainty: {
    schema_version: "cohort-delta-uncertainty/v1";
    method: "independent_percentile_bootstrap";
    enabled: boolean;
    confidence_level: number;
    resamples: number;
    seed: number;
    min_samples: number;
    include_slices: boolean;
    independent_cohorts_declared: boolean;
    overlapping_sample_ids: boolean;
    sampling: string;
  };
}

/** A degradation, with the interval that applies to it. */
export interface JudgedChange extends Estimate {
  verdict: Verdict;
  few_events: boolean;
}

export interface ByMetricAndSlice<T> {
  overall: ByName<T>;
  /** Column, label, metric. */
  slices: ByName<ByName<ByName<T>>>;
}

export interface Overlay {
  low: Value;
  high: Value;
  categories: string[];
  reference: number[];
  current: number[];
}

export interface Drift {
  degradation_summary: DegradationSummary;
  case_mix: ByName<{ composition: Value; within: Value; new_groups: Value }>;
  joint_intervals?: ByMetricAndSlice<Estimate>;
  changes: ByMetricAndSlice<JudgedChange>;
  overlays: ByName<Overlay>;
  reference: Performance;
}

export interface Feed {
  input: string;
  type: string;
  columns: string[];
}

export interface ModelReport extends Performance, Partial<Drift> {
  name: string;
  source: "onnx" | "columns" | "supplied";
  inputs: Feed[];
  null_fill: Value;
  thresholds: Value[];
  threshold_is_default: boolean;
  probabilities: boolean;
  stress: ByName<Estimate>;
  stress_effects: ByName<Effect>;
  stress_curves: {
    blackout_roc: Point[];
    total_blackout_roc: Point[];
    jitter_spread: Spread[];
    flipper_spread: Spread[];
    flips: Histogram;
  };
  scan?: ByName<ScannedInput>;
  sweep?: Sweep;
  parity?: { column: string; n: number; tolerance: number; largest_gap: number; beyond_tolerance: number };
  membership_audit?: {
    n_members: number;
    n_others: number;
    member_advantage: number;
    attack_auc: number;
    risk_level: string;
    status: string;
    by_chance: number;
  };
}

export interface Difference extends Estimate {
  a: Value;
  b: Value;
  p_value: Value;
  p_value_holm: Value;
  test: string;
}

export interface Comparison {
  a: string;
  b: string;
  metrics: ByName<Difference>;
  verdict: "a_better" | "b_better" | "inconclusive";
  a_noninferior: boolean | null;
}

export interface Exclusion {
  reason: string;
  n: number;
}

export interface Level {
  label: string;
  n: number;
}

export interface ColumnSummary {
  name: string;
  missing: number;
  mean: Value;
  sd: Value;
  lower_quartile: Value;
  median: Value;
  upper_quartile: Value;
  categories: number;
  levels: Level[];
}

export interface CohortTable {
  file: string;
  n: number;
  clusters: Value;
  exclusions: Exclusion[];
  classes: Level[];
  columns: ColumnSummary[];
}

export type Question = "trust" | "good" | "holds" | "compare" | "changed";

export interface Finding {
  question: Question;
  code: string;
  tone: "good" | "bad" | "unsure" | "plain";
  model: string;
  subject: string;
  detail: string;
  value: Estimate;
}

export interface QualityGate {
  status: "pass" | "fail" | "investigate";
  rules: { rule: string; model: string; status: string; metric: string; value: Value; bound: number; note: string }[];
}

export interface ReleaseDecision {
  decision: "allow" | "deny" | "needs_review";
  reason_codes: string[];
  explanation: string;
  withheld: { what: string; why: string }[];
}

export interface Subgrouping {
  column: string;
  labels: string[];
  over_time: boolean;
}

export interface Report {
  schema_version: "wardcheck-report/v1";
  version: string;
  created_at: string;
  task: Task;
  task_source: string;
  labels: string[];
  primary_metric: string;
  n_samples: number;
  exclusions: Exclusion[];
  study: StudySettings;
  inputs: { role: string; name: string; sha256: string }[];
  notices: Notice[];
  findings: Finding[];
  cohort: CohortTable;
  reference_cohort?: CohortTable;
  subgroups: Subgrouping[];
  stressed: { feature: string; jitter_sd: Value; jitter_draws: number; flipper_pairs: number; scan_rows: number };
  models: ModelReport[];
  comparisons: Comparison[];
  quality_gate?: QualityGate;
  release?: ReleaseDecision;
}
