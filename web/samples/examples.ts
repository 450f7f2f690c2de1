// The built-in examples. data/CREDITS.md says where each comes from.
import type { StudySettings } from "../../wasm/engine/types.ts";

export interface Example {
  summary: string;
  folder: string;
  files: string[];
  settings: StudySettings;
}

/** `packed` is JSON of each sample's bytes, one to a character, by path. */
export function sampleFiles(packed: string, folder: string, names: string[]): Map<string, Blob> {
  const all: Record<string, string> = JSON.parse(packed);
  return new Map(
    names.map((name) => [
      name,
      new Blob([Uint8Array.from(all[`${folder}/${name}`] ?? "", (byte) => byte.charCodeAt(0))]),
    ]),
  );
}

function onDiabetes(model: string, summary: string, target: string[], feature: string): Example {
  return {
    summary,
    folder: "diabetes",
    files: ["cohort.csv", `${model}.onnx`, `${model}.metadata.json`],
    settings: {
      project: `Example: ${summary.toLowerCase()} in diabetes`,
      about: {
        setting: "221 patients of the diabetes study of Efron and colleagues (2004), none of whom trained the model.",
      },
      input: { sample_id_column: "patient_id", target_column: target, slice_columns: ["sex"] },
      stress: { feature, scan: true },
      uncertainty: { include_slices: true },
    },
  };
}

export const EXAMPLES: Example[] = [
  {
    summary: "Two breast cancer models on real, public data.",
    folder: "breast",
    files: ["cohort.csv", "logistic.onnx", "forest.onnx", "metadata.json"],
    settings: {
      project: "Example: two breast cancer models",
      about: {
        setting:
          "Half of the Wisconsin diagnostic cohort (Wolberg and colleagues, CC BY 4.0). The other half trained the models.",
        outcome: "The mass was malignant.",
      },
      input: { sample_id_column: "patient_id", target_column: "malignant" },
      evaluation: { threshold: 0.3 },
      stress: { feature: "concavity", scan: true },
    },
  },
  {
    summary: "A formula from a paper",
    folder: "paper",
    files: ["cohort.csv", "pneumonia.yaml"],
    settings: {
      project: "Example: a made-up formula, updated for made-up patients",
      about: { setting: "Simulated admissions to an imaginary hospital. No real patient is behind any row." },
      input: {
        sample_id_column: "patient_id",
        target_column: "died",
        derive: ["over 80=age > 80"],
        slice_columns: ["over 80"],
      },
      evaluation: { threshold: 0.2 },
      update: { method: "auto" },
      uncertainty: { include_slices: true },
    },
  },
  {
    summary: "Drift over two years",
    folder: "drift",
    files: ["current.csv", "reference.csv"],
    settings: {
      project: "Example: a score, a year later",
      about: { setting: "Simulated admissions to an imaginary hospital." },
      input: {
        sample_id_column: "admission_id",
        target_column: "deteriorated",
        prediction_column: "risk",
        slice_columns: ["ward", "admitted:quarter"],
      },
      evaluation: { threshold: 0.2 },
      diagnostics: {
        independent_cohorts: true,
        numeric_metadata: ["age", "lactate"],
        categorical_metadata: ["ward", "sex"],
      },
      uncertainty: { include_slices: true },
    },
  },
  {
    summary: "Alerts from a score log",
    folder: "log",
    files: ["scores.csv", "events.csv"],
    settings: {
      project: "Example: a sepsis score, on made-up stays",
      about: { setting: "Simulated stays in an imaginary hospital. No real patient is behind any row." },
      input: {
        sample_id_column: "stay_id",
        prediction_column: "risk",
        score_time: "scored_at",
        events_path: "events.csv",
        event_time: "recorded_at",
        event_where: ["event=Sepsis"],
        window: "12h",
        min_lead: "1h",
        slice_columns: ["ward"],
        path: "scores.csv",
      },
      evaluation: { threshold: 0.15 },
      uncertainty: { include_slices: true },
    },
  },
  {
    summary: "Monitoring by month",
    folder: "assay",
    files: ["admissions.csv"],
    settings: {
      project: "Example: an assay changes, in made-up admissions",
      about: { setting: "Simulated admissions to an imaginary hospital. No real patient is behind any row." },
      input: { target_column: "kidney_injury", prediction_column: "risk", slice_columns: ["ward"] },
      evaluation: { threshold: 0.25 },
      monitor: { by: "admitted:month", baseline_until: "2025-12-31" },
      diagnostics: { numeric_metadata: ["age", "creatinine"] },
      uncertainty: { include_slices: true },
    },
  },
  {
    summary: "Risk by five years",
    folder: "kidney",
    files: ["cohort.csv", "kidney-failure.yaml"],
    settings: {
      project: "Example: kidney failure by five years, in made-up patients",
      about: {
        setting: "A simulated kidney clinic. No real patient is behind any row.",
        outcome: "Kidney failure within five years. Death before it is a competing event.",
      },
      input: {
        sample_id_column: "patient_id",
        target_column: "status",
        class_labels: ["alive", "kidney failure", "died"],
        time_column: "follow_up_days",
        time_unit: "days",
        horizon: "5 years",
        slice_columns: ["age:60,75"],
      },
      evaluation: { threshold: 0.2 },
      uncertainty: { include_slices: true },
    },
  },
  onDiabetes("multiclass", "Three classes", ["band"], "bmi"),
  onDiabetes("multilabel", "Several labels", ["fast_progression", "high_glucose", "high_triglycerides"], "bmi"),
  onDiabetes("regression", "A predicted number", ["progression"], "bmi"),
];

/** Four simulated hospitals, each with a file NAME.csv, and the study that they all run. */
export const SITES_EXAMPLE: { folder: string; sites: string[]; settings: StudySettings } = {
  folder: "sites",
  sites: ["north", "east", "south", "west"],
  settings: {
    input: {
      sample_id_column: "patient_id",
      target_column: "outcome",
      prediction_column: "risk",
      slice_columns: ["sex"],
    },
    evaluation: { threshold: 0.2 },
    uncertainty: { include_slices: true },
    release: {
      schema_version: "release-policy/v1",
      id: "example",
      enabled: true,
      min_cell_size: 11,
      require_privacy_audit: false,
      include_slice_inference: true,
      slices: { sex: ["F", "M"] },
    },
  },
};
