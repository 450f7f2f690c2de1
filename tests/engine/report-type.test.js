// Reports that the core makes are written out as literals of type Report, so a missing, extra or mistyped field fails.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { exits, root, started } from "./support.js";
import { answers, place } from "./whole-studies.js";

const literals = Object.entries(answers).flatMap(([name, { preview, report, patients, release }]) => [
  { type: "Preview", name: `${name}Preview`, value: preview },
  { type: "Report", name, value: report },
  { type: 'Queries["patients"]["answer"]', name: `${name}Patients`, value: patients },
  { type: "UnsealedReceipt | null", name: `${name}Release`, value: release && { ...release, integrity: undefined } },
]);
const reports = literals.filter(({ type }) => type === "Report").map(({ value }) => value);

function typeCheck(code, items) {
  const lines = items.map(
    ({ type, name, value }) => `export const ${name}: ${type} = ${JSON.stringify(value, null, 1)};`,
  );
  const engine = JSON.stringify(join(root, "dist/types/wasm/engine/node.js"));
  place.write(
    "check.mts",
    [`import type { Preview, Queries, Report, UnsealedReceipt } from ${engine};`, ...lines].join("\n"),
  );
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "check.mts"];
  return exits(code, started(join(root, "node_modules/.bin/tsc"), flags, { cwd: place.folder }));
}

test("the reports cover every task and every optional part", () => {
  assert.equal(new Set(reports.map(({ task }) => task)).size, 5);
  for (const part of ["reference_cohort", "quality_gate", "release"])
    assert.ok(
      reports.some((report) => report[part]),
      part,
    );
  const models = reports.flatMap((report) => report.models);
  for (const part of [
    "per_label",
    "scan",
    "sweep",
    "parity",
    "membership_audit",
    "degradation_summary",
    "joint_intervals",
  ])
    assert.ok(
      models.some((model) => model[part]),
      part,
    );
});

test("every report, preview, release and list of patients has its TypeScript type", () => typeCheck(0, literals));

test("a report with a field more or less does not", async () => {
  const { task, ...lacking } = reports[0];
  const extra = structuredClone(reports[0]);
  extra.models[0].metrics.auroc.surprise = 1;
  const { stdout } = await typeCheck(2, [
    { type: "Report", name: "lacking", value: lacking },
    { type: "Report", name: "extra", value: extra },
  ]);
  assert.match(stdout, /'task' is missing/);
  assert.match(stdout, /surprise/);
});
