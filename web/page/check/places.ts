// The form has every setting of the core. Those not placed by hand appear in their section's collapsed group.
import { catalogue } from "../../../build/generated/catalogue.ts";
import { READING_SETTINGS } from "../../../wasm/engine/settings.ts";
import { FOLLOW_UP } from "./follow-up.tsx";
import { MONITORING } from "./monitoring.tsx";
import { TIMING } from "./timing.tsx";

const inSection = (...sections: string[]): string[] =>
  catalogue.settings.study.map(({ path }) => path).filter((path) => sections.includes(path.split(".")[0] ?? ""));

export const ROWS = ["where", "exclude_incomplete", "missing_outcomes", "per_id", "require_sample_id"].map(
  (key) => `input.${key}`,
);
export const JOIN = [
  "input.outcomes_id_column",
  "input.absent_outcome",
  "input.listed_are_events",
  "input.event_where",
  "input.loose_ids",
];
const COLUMNS = ["input.target_column", "input.prediction_column", "input.sample_id_column"];
const ASKED = [
  "evaluation.threshold",
  "input.slice_columns",
  "uncertainty.cluster_column",
  "stress.feature",
  "stress.scan",
];
export const DRIFT = [
  "diagnostics.numeric_metadata",
  "diagnostics.categorical_metadata",
  "diagnostics.independent_cohorts",
];
export const AUDIT = ["input.split_column", "privacy.max_risk"];
export const SUBGROUPS = ["input.slice_groups", "input.min_slice_size", "input.metadata_columns"];
export const DECIDING = ["capacity", "threshold_table", "reference_groups", "equity_band"].map(
  (key) => `evaluation.${key}`,
);
const SET_BY_FILES = [
  "input.path",
  "input.compare_path",
  "input.outcomes_path",
  "input.events_path",
  "diagnostics.reference_path",
  "bundle.root",
  "bundle.labels",
  "bundle.targets",
  "bundle.predictions",
];
const PLACED = [
  ...READING_SETTINGS,
  ...ROWS,
  ...JOIN,
  ...TIMING,
  ...MONITORING,
  ...FOLLOW_UP,
  ...COLUMNS,
  ...ASKED,
  ...DRIFT,
  ...AUDIT,
  ...SUBGROUPS,
  ...DECIDING,
  ...SET_BY_FILES,
  "input.derive",
  "uncertainty.method",
];

export const restOf = (...sections: string[]): string[] =>
  inSection(...sections).filter((path) => !PLACED.includes(path));
