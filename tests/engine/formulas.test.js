// Formulas and derived columns, from their files to the report.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { expit, formulaFile, linearModel, patients, runRows, table, withFormula } from "./made-up.js";
import { assertNear, open, predictionsOf, refusalOf, workplace } from "./support.js";

const study = await open();
const COHORT = patients(200, expit, ({ x }, i) => ({
  lab: Math.exp(x).toFixed(3),
  sex: i % 3 ? "Female" : "Male",
  code: 1 + (i % 2),
}));
const run = (settings, rows = COHORT) => runRows(study, rows, settings);
const withGap = (value) => COHORT.with(4, { ...COHORT[4], lab: value });
const scoresOf = async (variant) =>
  (await predictionsOf(study)).filter((row) => row.variant_name === variant).map((row) => row.paper);

test("a formula and the same model as ONNX give one report, in the order given", async () => {
  const formula = withFormula("logistic(x + 0.5*noise)");
  const { models } = await run({
    files: { ...formula.files, "model.onnx": linearModel({ x: 1, noise: 0.5 }) },
    models: ["paper.yaml", "model.onnx"],
    model_defaults: { null_fill: 0 },
    evaluation: { threshold: 0.3 },
    stress: { feature: "x", scan: true },
  });
  assert.deepEqual(
    models.map(({ name, source }) => [name, source]),
    [
      ["paper", "formula"],
      ["model", "onnx"],
    ],
  );
  const figures = ({ metrics, stress, scan }) => [
    metrics.brier,
    stress.resiliency,
    stress.jitter_stability,
    stress.flipper_stability,
    scan.noise.resiliency,
  ];
  for (const [i, { estimate }] of figures(models[0]).entries())
    assertNear(estimate, figures(models[1])[i].estimate, 1e-4);
});

test("a patient with no prediction is refused by ID, naming the input, unless something covers it", async () => {
  const model = withFormula("logistic(ln(lab))");
  assert.match(await refusalOf(run(model, withGap(""))), /line 6 \(ID "now4"\): "lab" is missing\. Give/);
  assert.match(
    await refusalOf(run(model, withGap("").with(9, { ...COHORT[9], lab: "0" }))),
    /"lab" is missing\. It has none for 2 rows in all, for this reason or another\./,
  );
  assert.match(
    await refusalOf(run(model, withGap("0"))),
    /"now4"\): "ln\(lab\)" has no finite value, since "lab" is "0"/,
  );
  for (const covered of [
    withFormula("logistic(ln(lab))", "missing: {lab: 3}"),
    { ...model, model_defaults: { null_fill: 3 } },
    withFormula("logistic(ln(if(missing(lab), 3, lab)))"),
  ]) {
    await run(covered, withGap(""));
    assertNear(Number((await scoresOf("clean"))[4]), 0.75, 1e-9);
  }
  const leaving = { ...model, input: { exclude_incomplete: true } };
  const { n_samples, exclusions } = await run(leaving, withGap(""));
  assert.deepEqual([n_samples, exclusions.map(({ n }) => n)], [199, [1]]);
  assert.match(await refusalOf(run(leaving, withGap("<5"))), /must hold numbers .* "<5"/);
});

test("blacking out an input with no fill gives a status, for that model alone", async () => {
  const files = {
    "bare.yaml": formulaFile("predict: logistic(x)"),
    "paper.yaml": formulaFile("predict: logistic(x)\nmissing: {x: 0}"),
  };
  const report = await run({
    files,
    models: ["bare.yaml", "paper.yaml"],
    stress: { feature: "x", scan: true, blackout_rate: 1 },
  });
  const [bare, filled] = report.models;
  assert.deepEqual(
    [bare.stress.resiliency.status, bare.scan.x.resiliency.status, bare.stress_effects.blackout],
    ["cannot_be_missing", "cannot_be_missing", undefined],
  );
  assertNear(filled.scan.x.resiliency.estimate, 0.5 / filled.metrics.auroc.estimate, 1e-12);
  assert.deepEqual(
    report.findings.filter(({ code }) => code === "no_score_if_missing").map(({ model, judged }) => [model, judged]),
    [["bare", ["x"]]],
  );
  const [row] = (await predictionsOf(study)).filter(({ variant_name }) => variant_name === "blackout");
  assert.deepEqual([row.bare, row.paper, row.all_agree], ["", "0.5", ""]);
});

test("noise leaves a logarithm within the cohort's range, and a code a whole number", async () => {
  await run({ ...withFormula("lab / (1 + lab) + 0*ln(lab)"), stress: { feature: "lab" } });
  const lowest = Number(COHORT[0].lab);
  assert.ok((await scoresOf("jitter_0")).filter((score) => Math.abs(score - lowest / (1 + lowest)) < 1e-9).length > 20);
  await run({ ...withFormula("0.1 + 0.5*(code == 2)"), stress: { feature: "code", jitter_sd: 0.01 } });
  assert.deepEqual(await scoresOf("jitter_0"), await scoresOf("clean"));
});

test("points only rank, and a predicted number is a regression", async () => {
  const { models, notices } = await run({
    ...withFormula("bands(x, 0, -1, 2, 1, 5)"),
    evaluation: { threshold: 2 },
    stress: { feature: "x" },
  });
  const [{ metrics, stress, at_threshold }] = models;
  assert.deepEqual(
    [metrics.oe_ratio.status, stress.jitter_stability.status],
    ["not_a_probability", "not_a_probability"],
  );
  assert.equal(at_threshold.counts.tp + at_threshold.counts.fp, COHORT.filter(({ x }) => x >= -1).length);
  assert.ok(notices.some(({ code }) => code === "ranking_score"));
  const measured = await run(
    withFormula("2*x + 1"),
    COHORT.map((row) => ({ ...row, target: 2 * row.x })),
  );
  assertNear(measured.models[0].metrics.mean_error.estimate, 1, 1e-9);
});

test("a file that YAML would misread is refused with its way out", async () => {
  const refusal = (body) => refusalOf(run({ files: { "paper.yaml": body }, models: ["paper.yaml"] }));
  assert.match(await refusal(formulaFile("predict: ! code")), /starts a tag\. .* put it in single quotes/);
  assert.match(await refusal(formulaFile("predict: `lab` / 100")), /not valid YAML.* put it in single quotes/);
  assert.match(await refusal(formulaFile("predict: {x + 1}")), /predict must be one line of text/);
  assert.match(await refusal(formulaFile("predict: x\nexample: []")), /unknown key "example"/);
  assert.match(await refusal("predict: x"), /does not say what it is/);
  assert.match(
    await refusal(formulaFile("predict: x\nexamples: [{inputs: {x: 0.34}, prediction: 0.30}]")),
    /example 1: The formula gives 0.34, but the example says 0.30\./,
  );
  assert.match(
    await refusal(formulaFile("predict: logistic(0.4*sex)")),
    /holds words such as "Male"\. Test for one in quotes, as in \(sex == "Male"\)/,
  );
});

test("derived columns serve in every role, in the reference too, and go when their setting does", async () => {
  const derive = [
    "half=x / 2",
    "risk=logistic(2*half)",
    "dead=1 - target",
    'side=if(x > 0, "high", "low")',
    "kept=noise > 0",
  ];
  const input = { derive, target_column: "dead", prediction_column: "risk", slice_columns: "side", where: "kept=1" };
  const { models, n_samples, reference_cohort } = await run({ input, reference: COHORT.slice(0, 150) });
  const kept = COHORT.filter(({ noise }) => noise > 0);
  assert.deepEqual([n_samples, reference_cohort.n, models[0].slices.side.high.n], [100, 75, 50]);
  assertNear(
    models[0].metrics.brier.estimate,
    kept.reduce((sum, row) => sum + (1 - row.target - row.prediction) ** 2, 0) / 100,
    1e-12,
  );
  assert.match(
    await refusalOf(study.run({ input: { path: "cohort.csv", prediction_column: "risk" } })),
    /no column "risk"/,
  );
});

test("an outcome can be derived from the outcomes table's own columns", async () => {
  const files = {
    "outcomes.csv": table(COHORT.map(({ target }, i) => ({ sample_id: `now${i}`, days: target ? 10 : 90 }))),
  };
  const { cohort } = await run({
    files,
    input: { outcomes_path: "outcomes.csv", derive: "died=days <= 30", target_column: "died" },
  });
  assert.equal(cohort.classes[1].n, COHORT.filter(({ target }) => target).length);
});

test("a release names a formula by its file's digest, and a baked page carries that file whole", async () => {
  const text = formulaFile("# </script> stays text\npredict: logistic(x)");
  const release = {
    schema_version: "release-policy/v1",
    id: "p",
    enabled: true,
    require_privacy_audit: false,
    include_model_digest: true,
  };
  const place = workplace({
    "cohort.csv": table(patients(1000)),
    "study/models/paper.yaml": text,
    "study/study.yaml": { input: { path: "../cohort.csv" }, models: ["models/paper.yaml"], release },
  });
  await place.wardcheck(0, "run study/study.yaml --output-dir out");
  const shared = place.text("out/evaluation_receipt.shareable.json");
  assert.equal(JSON.parse(shared).shareable.provenance.model_sha256, createHash("sha256").update(text).digest("hex"));
  assert.doesNotMatch(shared, /logistic/);
  assert.match(place.text("out/evaluation.md"), /\| Prediction \| logistic\(x\) \|/);
  await place.wardcheck(0, "page --study study/study.yaml --out page.html");
  assert.deepEqual(JSON.parse(/id="baked-formulas">([^<]*)/.exec(place.text("page.html"))[1]), { "paper.yaml": text });
  place.write("study/models/paper.yaml", formulaFile("predict: logistic(x"));
  assert.match((await place.wardcheck(2, "page --study study/study.yaml --out page.html")).stderr, /never closed/);
});

test("a code that is listed as missing is missing in a column of yes and no too", async () => {
  const rows = patients(60, expit, (_, i) => ({ smoker: ["yes", "no", "9"][i % 3] }));
  const paper = withFormula("0.1 + 0.05 * smoker", "missing: {smoker: 0}");
  await runRows(study, rows, { ...paper, input: { missing_values: ["9"] } });
  const scores = (await predictionsOf(study)).map((row) => Number(row.paper).toFixed(2));
  assert.deepEqual([...new Set(scores)].sort(), ["0.10", "0.15"]);
});
