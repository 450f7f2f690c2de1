import type { ByName, DegradationSummary, Estimate, Notice, ReleaseDecision, Task, Value } from "./report.ts";

export interface NamedText {
  name: string;
  text: string;
}

export interface Release {
  decision: ReleaseDecision;
  /** The public results in canonical JSON. Empty unless allowed. */
  evaluation: string;
  /** Both are empty until a ledger has recorded the release. */
  ledger: string;
  receipt: string;
}

export interface PublicMetrics {
  metrics: ByName<number>;
  uncertainty?: {
    confidence_level: number;
    metrics: ByName<{ estimate: number; lower: Value; upper: Value; status: string }>;
  };
}

export interface PublicEvaluation extends PublicMetrics {
  task_type: Task;
  sample_counts: { n_samples: number };
  threshold: Value;
  slices: ByName<ByName<PublicMetrics & { n: number }>>;
  degradation_summary?: DegradationSummary | { status: string };
  quality_gate?: { status: string; rules: { rule: string; status: string; value: Value; bound: number }[] };
}

export interface PublicReceipt {
  receipt_id: string;
  created_at: string;
  shareable: {
    benchmark: ByName<string>;
    evaluation: PublicEvaluation;
    privacy: {
      mechanism: { mode: string; epsilon?: number };
      audits: { risk_level: string }[];
      release: { policy_id: string };
    };
    provenance: { model_sha256?: string };
  };
  integrity: { payload_sha256: string };
}

export interface KeyPair {
  privatePem: string;
  publicPem: string;
  /** Raw, in base64, as a trust store holds it. */
  publicKey: string;
}

export interface Signer {
  privatePem: string;
  signer_id: string;
  key_id: string;
}

export interface Trust {
  trust_store?: unknown;
  require_trusted_signer?: boolean;
}

export interface Verification {
  valid: boolean;
  hash_valid: boolean;
  /** Null if it was not checked. */
  signature_valid: boolean | null;
  reason: string;
  explanation: string;
  signer_id: string;
}

export interface Pooling {
  sites?: string[];
  /** With these, the receipts are one site's trend. */
  times?: string[];
  expected_sites?: string[];
  assume_disjoint_sites?: boolean;
}

export interface PooledEstimate extends Estimate {
  /** The scale of tau2. */
  scale: string;
  tau2: Value;
  i2: Value;
  prediction_lower: Value;
  prediction_upper: Value;
  n_sites: number;
  absent_sites: string[];
}

export interface SiteResult {
  name: string;
  n_samples: number;
  metrics: ByName<Estimate>;
  confidence_level?: Value;
  quality_gate?: string;
  signer_id?: string;
}

export interface PooledGroup {
  n_samples: number;
  sites: SiteResult[];
  pooled: ByName<PooledEstimate>;
}

export interface Aggregate extends PooledGroup {
  schema_version: "site-aggregate/v1" | "site-trend/v1";
  task_type: Task;
  threshold: Value;
  confidence_level: number;
  n_sites: number;
  subgroups: ByName<ByName<PooledGroup>>;
  absent_sites: string[];
  notices: Notice[];
}
