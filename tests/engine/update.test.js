// Updating a model: what is written, and that it does what the report says.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { expit, patients, runRows, table, withFormula } from "./made-up.js";
import { assertNear, fixture, open, predictionsOf, readJson, refusalOf, runOn, workplace } from "./support.js";

const study = await open();
const TOO_HIGH = patients(1000, (x) => expit(0.6 * x - 1));
const AUTO = { update: { method: "auto" }, evaluation: { threshold: 0.2 } };
const logit = (risk) => Math.log(risk / (1 - risk));
const updateOf = async (rows, settings) => (await runRows(study, rows, { ...AUTO, ...settings })).models[0].update;
const scoresOf = async ({ models: [{ name }] }) =>
  (await predictionsOf(study)).filter((row) => row.variant_name === "clean").map((row) => Number(row[name]));

async function writtenFiles() {
  const [{ files }] = await study.updatedModels();
  return Object.fromEntries(
    await Promise.all([...files].map(async ([name, blob]) => [name, Buffer.from(await blob.arrayBuffer())])),
  );
}

function assertUpdated(before, after, { intercept, slope }, tolerance, what) {
  const offTheEnds = (risk) => (risk === 0 ? 1e-8 : risk === 1 ? 1 - 1e-8 : risk);
  assert.equal(after.length, before.length);
  for (const [i, risk] of before.entries())
    assertNear(after[i], expit(intercept + slope * logit(offTheEnds(risk))), tolerance, what);
}

const MODEL_FILES = Object.fromEntries(
  readdirSync(fixture("models")).map((name) => [name, readFileSync(fixture(`models/${name}`))]),
);
for (const [name, digest] of Object.entries(readJson(fixture("expected/updated_models.json")))) {
  test(`${name} is updated to the file that native onnxruntime checked, and its contract is enough to run it`, async () => {
    const { model, settings } = readJson(fixture("models/corpus.json")).find((entry) => entry.name === name);
    const input = {
      path: "cohort.csv",
      sample_id_column: "id",
      target_column: settings.target,
      class_labels: settings.class_labels,
    };
    const old = await runOn(study, MODEL_FILES, {
      input,
      models: [{ path: model, features: settings.features, null_fill: settings.null_fill }],
      update: { method: "logistic" },
    });
    const [before, files] = [await scoresOf(old), await writtenFiles()];
    const path = `${old.models[0].name}.updated.onnx`;
    assert.equal(createHash("sha256").update(files[path]).digest("hex"), digest);
    assertUpdated(
      before,
      await scoresOf(await runOn(study, files, { input, models: [path] })),
      old.models[0].update.handover,
      1e-5,
      name,
    );
  });
}

test("an updated formula keeps its fills and examples, and can be updated again", async () => {
  const rows = TOO_HIGH.with(0, { ...TOO_HIGH[0], x: "" });
  const old = await runRows(study, rows, {
    ...AUTO,
    ...withFormula("logistic(x)", "examples: [{inputs: {x: 0}, prediction: 0.50}]", { null_fill: -3 }),
  });
  const [before, files] = [await scoresOf(old), await writtenFiles()];
  const updated = await runRows(study, rows, {
    files,
    models: ["paper.updated.yaml"],
    update: { method: "intercept" },
  });
  assertUpdated(before, await scoresOf(updated), old.models[0].update.handover, 1e-9);
  assertNear(
    Number(updated.models[0].formula.examples[0].prediction),
    expit(old.models[0].update.intercept.estimate),
    1e-4,
  );
  const again = await runRows(study, rows, { files: await writtenFiles(), models: ["paper.updated.updated.yaml"] });
  assertNear(again.models[0].metrics.oe_ratio.estimate, 1, 1e-5);
});

test("a column's SQL, test values and file agree, and its name stays a name", async () => {
  const name = 'risk"; DROP TABLE t; -- `%`';
  const rows = TOO_HIGH.map(({ prediction, target }) => ({ [name]: Math.round(100 * prediction), target }));
  Object.assign(rows[0], { [name]: 0 });
  Object.assign(rows[999], { [name]: 100 });
  const { handover } = await updateOf(rows, { input: { prediction_column: name, score_scale: 100 } });
  const scores = [...rows.map((row) => row[name]), ...handover.test_values.map(({ old_score }) => old_score)];
  const database = new DatabaseSync(":memory:");
  database.exec(
    `CREATE TABLE t ("${name.replaceAll('"', '""')}" INTEGER); INSERT INTO t VALUES (${scores.join("), (")})`,
  );
  const bySql = database
    .prepare(`SELECT ${handover.sql} AS risk FROM t`)
    .all()
    .map(({ risk }) => risk);
  assertUpdated(
    scores.map((score) => score / 100),
    bySql,
    handover,
    1e-9,
  );
  for (const [i, { new_risk }] of handover.test_values.entries()) assertNear(bySql[1000 + i], new_risk, 5e-7);
  const files = await writtenFiles();
  assert.deepEqual(Object.keys(files), ["risk_; DROP TABLE t; -- `%`.updated.yaml"]);
  const byFile = await scoresOf(
    await runRows(study, rows, { files, models: [{ path: Object.keys(files)[0], name: "new" }] }),
  );
  for (const [i, risk] of byFile.entries()) assertNear(risk, bySql[i], 1e-9);
});

test("the threshold on the old scale flags whom the new risks would, and its counts can be checked by hand", async () => {
  const { intercept, slope, threshold_on_old_scale, same_decisions } = await updateOf(TOO_HIGH);
  assertNear(expit(intercept.estimate + slope.estimate * logit(threshold_on_old_scale)), 0.2, 1e-12);
  const flagged = (threshold) => TOO_HIGH.filter(({ prediction }) => prediction >= threshold).length;
  assert.deepEqual(
    [same_decisions.before, same_decisions.after].map(({ tp, fp }) => tp + fp),
    [0.2, same_decisions.threshold].map(flagged),
  );
  const unset = await updateOf(TOO_HIGH, { evaluation: {} });
  assert.deepEqual([unset.threshold_on_old_scale, unset.cross_validated.logistic.net_benefit], [null, null]);
});

test("the gain is judged on rows that did not fit it, so a needless update shows a loss", async () => {
  const rows = patients(200, expit, (_, i) => ({ patient: i >> 1 }));
  const settings = { update: { method: "logistic" }, uncertainty: { cluster_column: "patient", resamples: 100 } };
  const { cross_validated: held, brier_change, slope } = await updateOf(rows, settings);
  assertNear(
    held.none.brier,
    rows.reduce((sum, { target, prediction }) => sum + (target - prediction) ** 2, 0) / 200,
    1e-12,
  );
  assert.ok(held.logistic.log_loss > held.none.log_loss);
  assertNear(brier_change.estimate, held.logistic.brier - held.none.brier, 1e-12);
  assert.equal(slope.method, "sandwich_wald");
});

test("what cannot be updated says why", async () => {
  const changed = (change) => TOO_HIGH.map((row) => ({ ...row, ...change(row) }));
  const cases = {
    slope_not_positive: ({ x }) => ({ prediction: expit(-x) }),
    not_a_probability: ({ x }) => ({ prediction: x }),
    separation: ({ x }) => ({ target: Number(x > 0) }),
    one_class: () => ({ target: 0 }),
    constant_prediction: () => ({ prediction: 0.9 }),
  };
  for (const [status, change] of Object.entries(cases)) {
    const update = await updateOf(changed(change), { input: { task_type: "binary" } });
    assert.deepEqual([update.method, update.status, await writtenFiles()], ["none", status, {}]);
  }
  assert.match(
    await refusalOf(updateOf(changed(({ x }) => ({ target: x })))),
    /gives one risk, and this study is regression/,
  );
});

test("the command offers an update, writes it, and clears it once it no longer holds", async () => {
  const place = workplace({ "high.csv": table(TOO_HIGH), "right.csv": table(patients(1000)) });
  assert.match((await place.wardcheck(0, "evaluate high.csv --output-dir out")).stdout, /--recalibrate auto/);
  await place.wardcheck(0, "evaluate high.csv --recalibrate auto --output-dir out");
  assert.match(place.text("out/evaluation.md"), /\n {4}CASE\n {6}WHEN "prediction" = 0/);
  assert.ok(existsSync(place.at("out/prediction.updated.yaml")));
  await place.wardcheck(0, "evaluate right.csv --recalibrate auto --output-dir out");
  assert.ok(!existsSync(place.at("out/prediction.updated.yaml")));
});

test("a new intercept is no update for risks that run backwards", async () => {
  const reversed = TOO_HIGH.map((row) => ({ ...row, prediction: expit(-row.x) }));
  const { method, status } = await updateOf(reversed, { update: { method: "intercept" } });
  assert.deepEqual([method, status], ["none", "slope_not_positive"]);
});

test("four clusters give no test and no interval", async () => {
  const rows = TOO_HIGH.map((row, i) => ({ ...row, site: i % 4 }));
  const uncertainty = { cluster_column: "site" };
  assert.equal((await updateOf(rows, { uncertainty })).status, "too_few_clusters");
  const { slope, p_against_none } = await updateOf(rows, { uncertainty, update: { method: "logistic" } });
  assert.deepEqual([slope.lower, slope.interval_status, p_against_none], [null, "skipped_min_samples", null]);
});

test("an old threshold close to 1 keeps the digits that set it apart from 1", async () => {
  const update = await updateOf(
    patients(1000, (x) => expit(0.2 * x)),
    { update: { method: "logistic" }, evaluation: { threshold: 0.9 } },
  );
  const left = 1 - expit((logit(0.9) - update.intercept.estimate) / update.slope.estimate);
  assert.ok(left < 5e-4);
  assertNear((1 - update.same_decisions.threshold) / left, 1, 0.01);
});

test("two models whose side files have one name are not written over each other", async () => {
  const { model, settings, side_file } = readJson(fixture("models/corpus.json")).find((entry) => entry.side_file);
  const copies = ["a", "b"].flatMap((folder) =>
    [model, side_file].map((name) => [`${folder}/${name}`, MODEL_FILES[name]]),
  );
  await runOn(
    study,
    { ...MODEL_FILES, ...Object.fromEntries(copies) },
    {
      input: { path: "cohort.csv", sample_id_column: "id", target_column: settings.target },
      models: ["a", "b"].map((name) => ({ name, path: `${name}/${model}`, features: settings.features })),
      update: { method: "logistic" },
    },
  );
  assert.match(await refusalOf(study.updatedModels()), /weights in a file named network_side_file.onnx.data/);
});
