import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { assertNear, fixture, open, predictionsOf, readJson, refusalOf, runOn, workplace } from "./support.js";

const NO_PROBABILITY =
  "which is no probability. It likely gives logits or raw margins: export it with a final sigmoid or softmax. If it predicts a measurement, set the task (--task) to regression.";
const REFUSALS = {
  svm_margins: `svm_margins answered -0.3228 for cohort.csv, line 2 (ID "P001"), ${NO_PROBABILITY}`,
  network_logits: `network_logits answered -0.8061 for cohort.csv, line 2 (ID "P001"), ${NO_PROBABILITY}`,
  boosting_float64:
    "boosting_float64.onnx cannot be loaded: Type Error: Type (tensor(double)) of output arg (variable) of node (TreeEnsembleRegressor) does not match expected type (tensor(float)). Export it with float32 inputs and outputs.",
  imputer_float64:
    "imputer_float64.onnx cannot be loaded: Could not find an implementation for Imputer(1) node with name 'Imputer'. Export it with float32 inputs and outputs.",
  logistic_nan:
    'logistic_nan answered NaN for cohort.csv, line 4 (ID "P003"). Most models do so when an input is missing. Set a fill value (--null-fill) or absent_sentinel in the contract, or export the model with an imputer in its pipeline.',
  wrong_feature_count:
    "network_column takes 4 inputs, but the list of input columns (--features) has 5. Make them agree.",
  unknown_operator:
    "unknown_operator.onnx cannot be loaded: Fatal error: org.example:ClinicalMagic(-1) is not a registered function/op. That operator is not supported: export it with standard ONNX operators, or use a column of its scores.",
  future_ir_version:
    "future_ir_version.onnx cannot be loaded: Unsupported model IR version: 99, max supported IR version: 13. Export it for an older IR version or opset.",
  network_unnormalised:
    'network_unnormalised\'s class probabilities sum to 1.508, not 1, for cohort.csv, line 2 (ID "P001"). It may lack a final softmax, or be a multilabel model.',
  image_input:
    'image_input.onnx has an input "input" of 4 dimensions, as a model of images or sequences has. Wardcheck takes models of one row per patient; use a column of this one\'s scores.',
  label_only: 'label_only.onnx gives only labels ("label"), and no scores. Export it with its probabilities.',
};

const corpus = readJson(fixture("models/corpus.json"));
const files = Object.fromEntries(
  readdirSync(fixture("models")).map((name) => [name, readFileSync(fixture(`models/${name}`))]),
);
const study = await open(Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, new Blob([bytes])])));
const entryNamed = (name) => corpus.find((entry) => entry.name === name);

function run({ model, settings: { target, task, class_labels, features, null_fill } }, extraFiles = {}) {
  return runOn(study, extraFiles, {
    input: { path: "cohort.csv", sample_id_column: "id", target_column: target, task_type: task, class_labels },
    models: [{ path: model, features, null_fill }],
  });
}

async function assertScores(entry, extraFiles) {
  const report = await run(entry, extraFiles);
  const { name } = report.models[0];
  const labels = report.task === "multiclass" ? report.labels.toSorted() : report.labels;
  const columns = entry.expected.length === 1 ? [name] : labels.map((label) => `${name}__${label}`);
  const rows = (await predictionsOf(study)).filter((row) => row.variant_name === "clean");
  assert.deepEqual([columns.length, rows.length], [entry.expected.length, entry.expected[0].length]);
  for (const [output, column] of columns.entries()) {
    for (const [i, row] of rows.entries())
      assertNear(Number.parseFloat(row[column]), entry.expected[output][i], entry.tolerance, `${column}, row ${i}:`);
  }
  return report;
}

test("noise on a whole-number input is said to be rounded", async () => {
  const codesFor = async (feature) => {
    const { notices } = await runOn(
      study,
      {},
      {
        input: { path: "cohort.csv", sample_id_column: "id", target_column: "outcome" },
        models: [{ path: "per_column_inputs.onnx", null_fill: 0 }],
        stress: { feature, jitter_sd: 0.1 },
      },
    );
    return notices.map(({ code }) => code);
  };
  assert.ok((await codesFor("30d visits")).includes("jitter_rounded"));
  assert.ok(!(await codesFor("lactate")).includes("jitter_rounded"));
});

for (const entry of corpus) {
  if (entry.refusal) {
    test(`${entry.name} is refused: ${entry.refusal}`, async () => {
      assert.equal(await refusalOf(run(entry)), REFUSALS[entry.name]);
    });
  } else if (entry.notice) {
    test(`${entry.name} raises ${entry.notice}`, async () => {
      assert.ok((await run(entry)).notices.some(({ code }) => code === entry.notice));
    });
  } else {
    test(`${entry.name} gives the scores of the library that trained it`, async () => {
      const { notices } = await assertScores(entry);
      assert.ok(!notices.some(({ code }) => code === "nan_reached_trees"));
    });
  }
}

test("a model cut off anywhere is refused, and the study then runs a good one", async () => {
  const good = entryNamed("forest");
  const whole = files["forest.onnx"];
  for (const length of [0, 1, 2, 40, 500, whole.length >> 1, whole.length - 60, whole.length - 1]) {
    const message = await refusalOf(run({ ...good, model: "cut.onnx" }, { "cut.onnx": whole.subarray(0, length) }));
    assert.match(message, /^cut\.onnx .*(copy|Copy) or export it again\.$/, `${length} bytes`);
  }
  await assertScores({ ...good, model: "cut.onnx" }, { "cut.onnx": whole });
});

test("a model with a stretch overwritten is refused, and the study then runs a good one", async () => {
  const good = entryNamed("forest");
  for (const [at, fill] of [
    [3, 0xff],
    [60, 0],
    [1500, 0xff],
  ]) {
    const damaged = Buffer.from(files["forest.onnx"]).fill(fill, at, at + 600);
    assert.match(await refusalOf(run({ ...good, model: "bad.onnx" }, { "bad.onnx": damaged })), /^bad\.onnx .*damaged/);
  }
  await assertScores(good);
});

test("weights that are missing or cut off are refused, and are read again once mended", async () => {
  const entry = entryNamed("network_side_file");
  await study.setFile(entry.side_file, null);
  assert.match(await refusalOf(run(entry)), /side file, "network_side_file\.onnx\.data", which is missing/);
  const cut = { [entry.side_file]: files[entry.side_file].subarray(0, 100) };
  assert.match(await refusalOf(run(entry, cut)), /^network_side_file\.onnx cannot be loaded/);
  await assertScores(entry, { [entry.side_file]: files[entry.side_file] });
});

test("a contract beside the model orders its inputs, and gives the fill value", async () => {
  const entry = entryNamed("logistic_nan_filled");
  const contract = { input: { feature_order: entry.settings.features, absent_sentinel: -1 }, vendor: "ignored" };
  await assertScores(
    { ...entry, model: "own/model.onnx", settings: { target: ["outcome"] } },
    {
      "own/model.onnx": files[entry.model],
      "own/model.metadata.json": JSON.stringify(contract),
      "own/metadata.json": JSON.stringify({ input: { feature_order: entry.settings.features.toReversed() } }),
    },
  );
});

test("scores in doubt are said to be so above each result that rests on them", async () => {
  const { model, settings } = entryNamed("svc_nan");
  const place = workplace({ "cohort.csv": files["cohort.csv"], [model]: files[model] });
  await place.wardcheck(
    0,
    `evaluate cohort.csv --id-col id --target outcome --model ${model} --output-dir .`,
    "--features",
    ...settings.features,
  );
  const [, section] = place.text("evaluation.md").split("\n## How good is it here?");
  assert.match(section.slice(0, 200), /Some scores behind these results are in doubt/);
});
