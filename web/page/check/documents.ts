// Tells a study, a policy and a contract apart by what they hold.

import { catalogue } from "../../../build/generated/catalogue.ts";
import { baseName } from "../../../wasm/engine/files.ts";
import { Refusal } from "../../../wasm/engine/refusal.ts";
import { modelsOf, settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";

export type DocumentKind =
  { kind: "study" | "quality_gate" | "release" | "contract" | "formula" } | { kind: "aside"; why: string };

const FORMATS = new Map<string, DocumentKind>([
  ["wardcheck-study", { kind: "study" }],
  ["wardcheck-model", { kind: "formula" }],
  ["quality-policy", { kind: "quality_gate" }],
  ["release-policy", { kind: "release" }],
  ["evaluation-receipt", { kind: "aside", why: "It is a receipt. Verify or pool it under Pool sites." }],
  ["receipt-trust-store", { kind: "aside", why: "It is a trust store. Use it under Pool sites." }],
  ["release-ledger", { kind: "aside", why: "It is a ledger. It is asked for when you share a result." }],
  [
    "wardcheck-report",
    { kind: "aside", why: "It is a finished report. To run its study again, choose the study's YAML file." },
  ],
]);
const CONTRACT_KEYS = [
  "task_type",
  "input.feature_order",
  "input.absent_sentinel",
  "output.name",
  "output.classes",
  "output.thresholds",
];
const STUDY_KEYS = [
  "input",
  "models",
  "model_defaults",
  ...catalogue.settings.study.map(({ path }) => path).filter((path) => path.includes(".")),
];
const POLICY_KEYS = ["min_samples", "min_cell_size", "metric", "slices", "degradation"];

/** Refuses a document that seems to be meant for the study but cannot be placed, since a run must not go on without it. */
export function kindOfDocument(path: string, document: unknown): DocumentKind {
  const has = (key: string): boolean => settingAt(document as StudySettings, key) !== undefined;
  const [format = ""] = String(settingAt(document as StudySettings, "schema_version") ?? "").split("/");
  const declared = FORMATS.get(format);
  if (declared) return declared;
  if (has("predict")) return { kind: "formula" };
  if (CONTRACT_KEYS.some(has)) return { kind: "contract" };
  if (STUDY_KEYS.some(has)) return { kind: "study" };
  if (POLICY_KEYS.some(has) || /policy|study/.test(format))
    throw new Refusal(
      `${baseName(path)} looks like a policy, but does not say which. Start it with "schema_version: quality-policy/v1" or "schema_version: release-policy/v1".`,
    );
  return { kind: "aside", why: "It is not a study, a policy, a formula or a model's contract." };
}

/** A saved study repeats the shared settings under each model, where they would outrank any later change for all models. */
export function withSharedSettingsLifted(study: StudySettings): StudySettings {
  const models = modelsOf(study);
  let lifted: StudySettings = { ...study, models };
  for (const { path } of catalogue.settings.model.filter(({ flags, use }) => flags && use !== "file")) {
    const values = models.map((_, i) => settingAt(lifted, `models.${i}.${path}`));
    if (values[0] === undefined || new Set(values.map((value) => JSON.stringify(value))).size > 1) continue;
    lifted = models.reduce(
      (rest: StudySettings, _, i) => withSetting(rest, `models.${i}.${path}`, undefined),
      withSetting(lifted, `model_defaults.${path}`, values[0]),
    );
  }
  return models.length > 0 ? lifted : study;
}
