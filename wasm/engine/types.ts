// The core's types, which the build generates, and those that the engine adds to them.
import type * as Core from "../../build/generated/types.ts";

export type * from "../../build/generated/types.ts";

export type ExportKind = "report" | "receipt" | "predictions.csv" | "predictions.parquet";
export type Proposal = Core.Commands["propose"]["answer"];
export type TablePreview = Core.TableShape & { sheets: string[] };

export interface Preview {
  /** By role: cohort, outcomes, targets, groups. */
  tables: Record<string, TablePreview>;
  outline?: Core.StudyOutline;
  /** The first of the `problems`. */
  refusal?: Core.Refused;
  problems: Core.Refused[];
  /** Columns of the outcomes table that seem to name kinds of event. */
  event_kinds: Core.EventKinds[];
}

export interface Bundle {
  files: Map<string, Blob>;
  notices: Core.Notice[];
}

export type LessonId = keyof Core.LessonResults;
export type LessonResult = Core.LessonResults[LessonId];

/** The commands that a program may give directly. */
export type Queries = Pick<
  Core.Commands,
  | "threshold"
  | "patients"
  | "paths"
  | "check_policy"
  | "check_template"
  | "pasteur"
  | "review_formula"
  | "formula_from_coefficients"
> & {
  lesson: { request: Partial<Core.LessonRequest> & { id: LessonId }; answer: LessonResult };
};

export interface ByMetricAndSlice<T> {
  overall: Core.ByName<T>;
  /** By column, then label, then metric. */
  slices: Core.ByName<Core.ByName<Core.ByName<T>>>;
}

export type PublicMetrics = Omit<Core.PublicSlice, "n">;
export type PublicReceipt = Core.UnsealedReceipt & { integrity: { payload_sha256: string } };
export type Pooling = Partial<Omit<Core.PoolingRequest, "receipts">>;
export type Trust = Partial<Pick<Core.ReceiptRequest, "trust_store" | "require_trusted_signer">>;

export interface NamedText {
  name: string;
  text: string;
}

export interface KeyPair {
  privatePem: string;
  publicPem: string;
  /** The raw key in base64, as a trust store holds it. */
  publicKey: string;
}

export interface Signer {
  privatePem: string;
  signer_id: string;
  key_id: string;
}
