// What an open study answers, besides the report.
import type { LessonId, LessonResult } from "./lessons.ts";
import type { Exclusion, Feed, Level, Notice, OperatingPoint, Point, Task, Value } from "./report.ts";

export type FileKind = "text" | "parquet" | "xlsx" | "onnx" | "document";
export type ExportKind = "report" | "receipt" | "predictions.csv" | "predictions.parquet";

export interface ColumnPreview {
  name: string;
  type: "number" | "text" | "date";
  missing: number;
  first: string[];
  /** Null if there are many. */
  values: string[] | null;
  /** An example, if the column is mostly numbers. */
  stray_text: string;
  decimal_comma: boolean;
  fits_percent: boolean;
}

export interface TablePreview {
  name: string;
  rows: number;
  format: string;
  separator: string;
  header_row: number;
  sheets: string[];
  columns: ColumnPreview[];
}

export interface StudyOutline {
  task: Task;
  task_source: string;
  labels: string[];
  n: number;
  classes: Level[];
  exclusions: Exclusion[];
  models: { name: string; inputs: Feed[]; contract: string }[];
  input_columns: string[];
  notices: Notice[];
}

export type Cause = string;

export interface Mend {
  setting: string;
  value: string | boolean | string[];
}

export interface Refused {
  code: Cause;
  setting: string;
  file: string;
  message: string;
  mends: Mend[];
}

export interface Preview {
  /** By role: cohort, outcomes, targets, groups. */
  tables: Record<string, TablePreview>;
  outline?: StudyOutline;
  refusal?: Refused;
}

export type Proposal = Record<string, string | string[]>;

export interface Bundle {
  files: Map<string, Blob>;
  notices: Notice[];
}

export interface Patient {
  position: number;
  id: string;
  outcome: string;
  disagree: boolean;
  models: { score: number; decision: string }[];
  blackout: Value;
  blackout_flips: boolean;
  jitter: Value;
  disagreement: number;
}

export type PatientOrder = "id" | "score" | "blackout" | "jitter" | "disagreement";

export interface FlipperPath {
  from: string;
  to: string;
  flips: boolean;
  points: Point[];
}

export interface Queries {
  threshold: {
    request: { model: number; output?: number; threshold?: number; sensitivity?: number; flag_rate?: number };
    answer: { point: OperatingPoint; at_equal_flag_rate: OperatingPoint[] };
  };
  patients: {
    request: {
      model: number;
      sort: PatientOrder;
      ascending?: boolean;
      disagreeing?: boolean;
      offset?: number;
      limit: number;
    };
    answer: { total: number; disagreeing: number; patients: Patient[] };
  };
  paths: { request: { model: number }; answer: FlipperPath[] };
  /** Refuses a release policy that is not valid, and gives the ID of one that is. */
  check_policy: { request: { policy: unknown }; answer: string };
  /** A control that is not chosen keeps its starting value. */
  lesson: { request: { id: LessonId; choices?: Record<string, number> }; answer: LessonResult };
  /** The last run, in the form of Pasteur's `compare`. */
  pasteur: { request: object; answer: { evaluations: { model_label: string; evaluation: { notices: Notice[] } }[] } };
}
