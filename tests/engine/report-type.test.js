// Reports that the core makes are written out as literals of type Report, so a missing, extra or mistyped field fails.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { csv, exits, open, parseCsv, root, sample, started, workplace } from "./support.js";

const diabetes = parseCsv(readFileSync(sample("diabetes/cohort.csv"), "utf8")).map((row, i) => ({
  ...row,
  split: i % 4 === 0 ? "train" : "test",
  person: `p${i % 70}`,
  admitted: `2024-0${1 + (i % 6)}-15`,
  guess: (row.bmi / 50).toFixed(3),
}));
const table = (rows) => csv([Object.keys(rows[0]), ...rows.map(Object.values)]);
const place = workplace({ "current.csv": table(diabetes.slice(0, 130)), "reference.csv": table(diabetes.slice(130)) });
const study = await open(place.folder);

function everything(input, primary, more = {}) {
  return {
    input: {
      path: "current.csv",
      sample_id_column: "patient_id",
      slice_columns: ["sex", "admitted:quarter"],
      where: "age>20",
      ...input,
    },
    uncertainty: { resamples: 40, include_slices: true },
    diagnostics: {
      reference_path: "reference.csv",
      independent_cohorts: true,
      numeric_metadata: "bmi",
      categorical_metadata: "sex",
    },
    quality_gate: {
      schema_version: "quality-policy/v1",
      min_samples: 20,
      metric: { [primary]: { min: 0 } },
      degradation: { [primary]: { max: 0.1 } },
    },
    release: {
      schema_version: "release-policy/v1",
      id: "p",
      enabled: true,
      require_privacy_audit: false,
      include_quality_gate: true,
      slices: { sex: ["1", "2"] },
    },
    ...more,
  };
}

const stress = { feature: "bmi", scan: true, sweep: true, unit_factor: 2, flipper_pairs: 10 };
const twice = (name) => [
  sample(`diabetes/${name}.onnx`),
  { path: sample(`diabetes/${name}.onnx`), name: "again", null_fill: 0 },
];
const breast = (name) => ({ path: sample(`breast/${name}.onnx`), parity_column: "smoothness" });
const STUDIES = {
  binary: everything(
    { target_column: "fast_progression", prediction_column: ["guess", "bmi"], split_column: "split" },
    "auroc",
    {
      uncertainty: { resamples: 40, cluster_column: "person" },
      evaluation: { threshold: 0.5, noninferiority_margin: 0.02 },
    },
  ),
  stressedBinary: {
    input: { path: sample("breast/cohort.csv"), target_column: "malignant" },
    models: [breast("forest"), breast("logistic")],
    uncertainty: { resamples: 40 },
    stress: { ...stress, feature: "radius" },
  },
  multiclass: everything({ target_column: "band" }, "macro_auroc_ovr", { models: twice("multiclass"), stress }),
  multilabel: everything({ target_column: ["fast_progression", "high_glucose", "high_triglycerides"] }, "macro_auroc", {
    models: twice("multilabel"),
    stress,
  }),
  regression: everything({ target_column: "progression" }, "rmse", {
    models: twice("regression"),
    stress,
    evaluation: { threshold: 140 },
  }),
  oneClass: {
    input: {
      path: "current.csv",
      target_column: "high_glucose",
      prediction_column: "guess",
      where: "high_glucose=0",
      slice_columns: "person",
    },
    uncertainty: { enabled: false },
  },
};

const literals = [];
for (const [name, settings] of Object.entries(STUDIES)) {
  const add = (type, suffix, value) => literals.push({ type, name: name + suffix, value });
  add("Preview", "Preview", await study.preview(settings));
  await study.run(settings);
  if ((await study.proposeRelease(settings)).decision.decision === "allow") await study.recordRelease(null);
  add("Report", "", JSON.parse(await (await study.export("report")).text()));
  add(
    'Queries["patients"]["answer"]',
    "Patients",
    await study.query("patients", { model: 0, sort: "score", limit: 3 }),
  );
}
const reports = literals.filter(({ type }) => type === "Report").map(({ value }) => value);

function typeCheck(code, items) {
  const lines = items.map(
    ({ type, name, value }) => `export const ${name}: ${type} = ${JSON.stringify(value, null, 1)};`,
  );
  const engine = JSON.stringify(join(root, "dist/types/wasm/engine/node.js"));
  place.write("check.mts", [`import type { Preview, Queries, Report } from ${engine};`, ...lines].join("\n"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "check.mts"];
  return exits(code, started(join(root, "node_modules/.bin/tsc"), flags, { cwd: place.folder }));
}

test("the reports cover every task and every optional part", () => {
  assert.equal(new Set(reports.map(({ task }) => task)).size, 4);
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

test("every report, preview and list of patients has its TypeScript type", () => typeCheck(0, literals));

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
