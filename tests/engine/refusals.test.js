// A refusal is data, and a fault of ours is not a refusal.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { enums } from "../../build/generated/catalogue.ts";
import { Fault, Refusal } from "../../dist/engine.js";
import { withSetting } from "../../wasm/engine/settings.ts";
import { COMMAND, exits, NO_INTERVALS, open, runOn, sample, started, workplace } from "./support.js";

const study = await open();
const COHORT = "sample_id,target,prediction,day\na,0,0.2,2024-01-02\nb,1,0.7,2024-02-03\nc,0,0.4,2024-03-04\n";
const run = (cohort, input = {}, more = {}, files = {}) =>
  runOn(study, { "c.csv": cohort, ...files }, { input: { path: "c.csv", ...input }, ...more });
const thrownBy = (promise) =>
  promise.then(
    () => assert.fail("It was not refused."),
    (error) => error,
  );
const withModel = (content, more = {}) => run(COHORT, {}, { models: ["m.onnx"], ...more }, { "m.onnx": content });
const forest = readFileSync(sample("breast/forest.onnx"));

// For each code: what raises it, the setting and the file at fault. Each differs from an accepted call in one thing.
const CASES = {
  missing_file: [() => run(COHORT, { path: "none.csv" }), "input.path", "none.csv"],
  wrong_kind_of_file: [() => withModel(COHORT), "models.0.path", "m.onnx"],
  unreadable_file: [() => run(`${COHORT}d,1,0.5,x,extra\n`), "input.skip_lines", "c.csv"],
  past_limit: [() => run(COHORT, { class_labels: Array.from({ length: 201 }, (_, i) => i) }), "input.class_labels", ""],
  no_rows: [() => run(COHORT, { where: "prediction>2" }), "input.where", "c.csv"],
  missing_column: [() => run(COHORT, { target_column: "died" }), "input.target_column", "c.csv"],
  bad_cell: [() => run(COHORT.replace("0.4", "high")), "input.missing_values", "c.csv"],
  incomplete_rows: [() => run(COHORT.replace("0.4", "")), "input.exclude_incomplete", "c.csv"],
  repeated_id: [() => run(COHORT.replace("c,", "a,")), "input.per_id", "c.csv"],
  ambiguous: [() => run(COHORT.replaceAll(",0,", ",well,").replace(",1,", ",ill,")), "input.class_labels", "c.csv"],
  mismatch: [
    () => run(COHORT, { compare_path: "d.csv" }, {}, { "d.csv": COHORT.replace("c,", "d,") }),
    "input.compare_path",
    "d.csv",
  ],
  invalid_setting: [() => run(COHORT, {}, { evaluation: { threshold: 20 } }), "evaluation.threshold", ""],
  invalid_document: [() => run(COHORT, {}, { quality_gate: { min_samples: 1 } }), "quality_gate", ""],
  invalid_receipt: [() => study.sign({ name: "r.json", text: "{}" }, {}), "", "r.json"],
  unfit_model: [() => withModel(forest), "models.0.features", "c.csv"],
  bad_scores: [
    () => run(COHORT.replaceAll(/2024-.*/g, "0.1"), { prediction_columns: ["prediction", "day"] }),
    "input.prediction_columns",
    "c.csv",
  ],
  invalid_request: [() => run(COHORT).then(() => study.query("paths", { model: 1 })), "", ""],
};

test("every code that the core has is tested here", () => {
  // Only the command writes files, and the last test covers that.
  assert.deepEqual([...Object.keys(CASES), "unwritable_file"].sort(), enums.Cause.toSorted());
});

test("the study from which each case differs is accepted", async () => {
  assert.equal((await run(COHORT)).n_samples, 3);
});

for (const [code, [raise, setting, file]] of Object.entries(CASES)) {
  test(`${code} names its setting and its file`, async () => {
    const error = await thrownBy(raise());
    assert.ok(error instanceof Refusal, error);
    assert.deepEqual([error.code, error.setting, error.file], [code, setting, file], error.message);
  });
}

const dated = COHORT.replaceAll(/2024-(..)-(..)/g, "$1/$2/2024");
const MENDABLE = {
  "a repeated ID": [COHORT.replace("c,", "a,"), {}, 4],
  "a missing score": [COHORT.replace("0.4", ""), {}, 1],
  "a word among numbers": [COHORT.replace("0.4", "UNK"), { missing_values: "-9", exclude_incomplete: true }, 1],
  "classes with no order": [COHORT.replaceAll(",0,", ",well,").replace(",1,", ",ill,"), {}, 2],
  "dates that read two ways": [dated, { slice_columns: "day:month" }, 2],
  "a comma that reads two ways": ["target\tprediction\n0\t1,200\n1\t3,400\n", {}, 2],
  "percentages divided again": [COHORT.replaceAll(/0\.(\d)/g, "$10%"), { score_scale: 100 }, 1],
  "UTF-8 read as another encoding": [`\ufeff${COHORT}`, { encoding: "windows-1252" }, 1],
};

for (const [name, [cohort, input, count]] of Object.entries(MENDABLE)) {
  test(`each mend for ${name} clears the refusal`, async () => {
    await study.setFile("c.csv", new Blob([cohort]));
    const settings = { ...NO_INTERVALS, input: { path: "c.csv", ...input } };
    const { mends } = (await study.preview(settings)).refusal ?? (await thrownBy(study.run(settings)));
    assert.equal(mends.length, count);
    for (const { setting, value } of mends)
      assert.ok((await study.run(withSetting(settings, setting, value))).n_samples > 1);
  });
}

test("a fault in the core is not a refusal", async () => {
  const error = await thrownBy(study.query("no_such_question", {}));
  assert.ok(error instanceof Fault && !(error instanceof Refusal), error);
});

test("a fault of ours exits with 3 and blames no file, where an unwritable output exits with 2", async () => {
  const place = workplace({ "c.csv": COHORT, "break.mjs": "crypto.randomUUID = undefined;" });
  const broken = started(process.execPath, ["--import", "./break.mjs", COMMAND, "evaluate", "c.csv"], {
    cwd: place.folder,
  });
  const { stderr } = await exits(3, broken);
  assert.match(stderr, /error: Wardcheck has a fault of its own: .*Please report it\.\n$/);
  await place.wardcheck(0, "evaluate c.csv");
  assert.match((await place.wardcheck(2, "keygen --out c.csv/key")).stderr, /could not be written/);
});

test("long work cannot be given as a query, and the last results stay", async () => {
  await run(COHORT);
  for (const name of ["run", "sweep"]) assert.ok((await thrownBy(study.query(name, {}))) instanceof Fault);
  assert.equal((await study.query("patients", { model: 0 })).total, 3);
});
