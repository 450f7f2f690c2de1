// A study of each task, with every part that it can have, and all that the engine says about it.
import { readFileSync } from "node:fs";
import { csv, open, parseCsv, sample, workplace } from "./support.js";

const diabetes = parseCsv(readFileSync(sample("diabetes/cohort.csv"), "utf8")).map((row, i) => ({
  ...row,
  split: i % 4 === 0 ? "train" : "test",
  person: `p${i % 70}`,
  admitted: `2024-0${1 + (i % 6)}-15`,
  guess: (row.bmi / 50).toFixed(3),
  status: i % 3,
}));
const table = (rows) => csv([Object.keys(rows[0]), ...rows.map(Object.values)]);
const copies = (folder, names) => names.map((name) => [`${folder}/${name}`, readFileSync(sample(`${folder}/${name}`))]);
const breastRows = parseCsv(readFileSync(sample("breast/cohort.csv"), "utf8")).map((row, i) => ({
  ...row,
  site: ["east", "west"][i % 2],
}));

export const place = workplace({
  "current.csv": table(diabetes.slice(0, 130)),
  "reference.csv": table(diabetes.slice(130)),
  "breast/now.csv": table(breastRows.slice(0, 160)),
  "breast/before.csv": table(breastRows.slice(160)),
  ...Object.fromEntries([
    ...copies("breast", ["forest.onnx", "logistic.onnx", "metadata.json"]),
    ...["multiclass", "multilabel", "regression"].flatMap((task) =>
      copies("diabetes", [`${task}.onnx`, `${task}.metadata.json`]),
    ),
  ]),
});

const OPEN_POLICY = {
  schema_version: "release-policy/v1",
  id: "p",
  enabled: true,
  min_cell_size: 1,
  require_privacy_audit: false,
  include_degradation: true,
  include_quality_gate: true,
  include_input_schema: true,
  include_slice_inference: true,
  include_model_digest: true,
  public_benchmark: { id: "trial" },
  public_shift_features: ["target", { feature: "bmi", alias: "mass" }, "sex"],
  slices: { site: ["east", "west"] },
};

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
    release: { ...OPEN_POLICY, slices: { sex: ["1", "2"] } },
    ...more,
  };
}

const stress = { feature: "bmi", scan: true, sweep: true, unit_factor: 2, flipper_pairs: 10 };
const twice = (name) => [`diabetes/${name}.onnx`, { path: `diabetes/${name}.onnx`, name: "again", null_fill: 0 }];
const breast = (name) => ({ path: `breast/${name}.onnx`, parity_column: "smoothness" });
const STUDIES = {
  binary: everything(
    { target_column: "fast_progression", prediction_column: ["guess", "bmi"], split_column: "split" },
    "auroc",
    {
      uncertainty: { resamples: 40, cluster_column: "person" },
      evaluation: { threshold: 0.5, noninferiority_margin: 0.02 },
    },
  ),
  stressedBinary: everything(
    { path: "breast/now.csv", target_column: "malignant", slice_columns: "site", where: [] },
    "auroc",
    {
      models: [breast("forest"), breast("logistic")],
      diagnostics: { reference_path: "breast/before.csv", independent_cohorts: true, numeric_metadata: "radius" },
      evaluation: { threshold: 0.3 },
      stress: { ...stress, feature: "radius" },
      release: OPEN_POLICY,
    },
  ),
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
  survival: everything(
    {
      target_column: "status",
      class_labels: [0, 1, 2],
      time_column: "progression",
      time_unit: "days",
      horizon: "6mo",
      prediction_column: ["guess", "bmi"],
    },
    "auroc",
    { evaluation: { threshold: 0.5 }, update: { method: "intercept" } },
  ),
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

async function answersTo(study, settings) {
  const exported = async (kind) => JSON.parse(await (await study.export(kind)).text());
  const preview = await study.preview(settings);
  await study.run(settings);
  const allowed = (await study.proposeRelease(settings)).decision.decision === "allow";
  const release = allowed ? JSON.parse((await study.recordRelease(null)).receipt) : null;
  return {
    preview,
    report: await exported("report"),
    release,
    receipt: await exported("receipt"),
    patients: await study.query("patients", { model: 0, sort: "score", limit: 3 }),
    pasteur: await study.query("pasteur", {}),
  };
}

const study = await open(place.folder);
export const answers = {};
for (const [name, settings] of Object.entries(STUDIES)) answers[name] = await answersTo(study, settings);
