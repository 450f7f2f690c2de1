// Tables and contracts as people save them: each gives the clean result, a notice, or a refusal that names the cause.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fixture, open, predictionsOf, refusalOf, runOn } from "./support.js";
import { workbook } from "./workbooks.js";

const study = await open();
const HEAD = "sample_id,target,prediction";
const run = (text, input = {}, files = {}) =>
  runOn(study, { "t.csv": text, ...files }, { input: { path: "t.csv", ...input } });
const noticeOf = ({ notices }, code) => notices.find((notice) => notice.code === code)?.message;

const SAME = {
  "comment lines with commas": [`# made in March, by IT, ward 3\n# version 2\n${HEAD}\na,0,.12\nb,1,.7\n`],
  "a title of as many cells as the header": [`Report,Ward 3,March\n${HEAD}\na,0,.12\nb,1,.7\n`],
  "a title padded with empty cells": [`Report,,\nRun on,2024-01-01,\n,,\n${HEAD}\na,0,.12\nb,1,.7\n,,\n`],
  "a cell that holds a column's name": [`${HEAD},note\na,0,.12,target\nb,1,.7,sample_id\n`],
  "Excel's sep= line after a byte-order mark": [
    "\ufeffsep=;\r\nsample_id;target;prediction\r\na;0;0,12\r\nb;1;7,0E-01",
  ],
  "percent signs": [`${HEAD}\ra,No,12%\rb,yes ,70 %\r`],
  "a vendor's 0 to 100": [`${HEAD}\na,FALSE,12\nb,1.0,70\n`, { score_scale: 100 }],
  "a table of events": [
    "sample_id,prediction\na,.12\nb,.7\n",
    { outcomes_path: "events.csv", absent_outcome: "0" },
    { "events.csv": "Sample_ID;target\nb;Yes\nb;yes\n" },
  ],
};

for (const [name, given] of Object.entries(SAME)) {
  test(`${name}: the clean result`, async () => {
    await run(...given);
    const rows = (await predictionsOf(study)).map((row) => [row.source_row_id, row.label, row.prediction].join());
    assert.deepEqual(rows, ["a,0,0.12", "b,1,0.7"]);
  });
}

const REFUSED = {
  "percent signs that would be divided again": [
    /has % signs.*--score-scale/,
    `${HEAD}\na,0,12%\nb,1,70%\n`,
    { score_scale: 100 },
  ],
  "IDs that Excel has rounded": [/line 3 .*"1.23457E\+11".* rounded/, `${HEAD}\n1.23457E+11,0,.2\n1.23457E+11,1,.7\n`],
  "classes joined by a comma": [/with spaces, not commas/, `${HEAD}\na,x,.2\nb,y,.7\n`, { class_labels: "x,y" }],
  "a table of events with IDs alone": [
    /events\.csv has no column "target".* say so \(--listed-are-events\)/,
    "sample_id,prediction\na,.12\nb,.7\n",
    { outcomes_path: "events.csv", absent_outcome: "0" },
    { "events.csv": "sample_id\nb\n" },
  ],
};

for (const [name, [pattern, ...given]] of Object.entries(REFUSED))
  test(`${name}: refused`, async () => assert.match(await refusalOf(run(...given)), pattern));

test("scores from 0 to 1 that are divided again raise a notice", async () => {
  const divided = (score) => run(`${HEAD}\na,0,.12\nb,1,${score}\n`, { score_scale: 100 });
  assert.match(noticeOf(await divided(0.7), "scores_already_fractions"), /divided by 100/);
  assert.equal(noticeOf(await divided(7), "scores_already_fractions"), undefined);
});

test("subgroup labels that look alike stay apart, with a notice that names them", async () => {
  const sliced = (a, b) =>
    run(`${HEAD},g\na,0,.2,${a}\nb,1,.7,${b}\nc,0,.2,${a}\nd,1,.7,${b}\n`, { slice_columns: "g" });
  for (const pair of [
    ["North", "North."],
    ["St Mary's", "St Mary’s"],
    ["Zürich", "Zu\u0308rich"],
    ["Évian", "evian"],
    ["Ward 3", "Ward3"],
  ]) {
    const report = await sliced(...pair);
    assert.equal(Object.keys(report.models[0].slices.g).length, 2);
    for (const label of pair) assert.ok(noticeOf(report, "labels_look_alike")?.includes(`"${label}"`), label);
  }
  for (const pair of [
    ["A+", "A-"],
    ["1.5", "15"],
    ["<5", ">5"],
    ["Север", "Юг"],
  ])
    assert.equal(noticeOf(await sliced(...pair), "labels_look_alike"), undefined);
});

test("a workbook whose table is on a later sheet says which sheets it has", async () => {
  for (const rows of [[], [["Read me"]], [["Read me"], ["Exported in March"]]]) {
    const book = workbook([
      { name: "Notes", rows },
      { name: "Cohort", rows: [HEAD.split(","), ["a", 1, 0.5]] },
    ]);
    const refused = refusalOf(run("", { path: "book.xlsx" }, { "book.xlsx": book }));
    assert.match(await refused, /\(--sheet\): the workbook has "Notes", "Cohort"\.$/);
  }
});

const FEATURES = ["age", "HbA1c (%)", "30d visits", "bmi"];
const scoredBy = (model, settings, files = {}) =>
  runOn(
    study,
    {
      "t.csv": readFileSync(fixture("models/cohort.csv")),
      "m.onnx": readFileSync(fixture(`models/${model}.onnx`)),
      ...files,
    },
    { input: { path: "t.csv", target_column: "outcome" }, models: [{ path: "m.onnx", ...settings }] },
  );

test("a contract from Python may have a bare NaN as its sentinel", async () => {
  const contract = `\ufeff{"input": {"absent_sentinel": NaN, "feature_order": ${JSON.stringify(FEATURES)}}}`;
  const [model] = (await scoredBy("forest", { contract: "c.json" }, { "c.json": contract })).models;
  assert.deepEqual([model.inputs[0].columns, model.null_fill], [FEATURES, null]);
});

test("input columns joined by commas are told apart from too few", async () => {
  assert.match(await refusalOf(scoredBy("forest", { features: FEATURES.join() })), /with spaces, not commas/);
});

test("a model whose classes are not the outcome's says which it took for the event", async () => {
  const notice = async (model, more) =>
    noticeOf(await scoredBy(model, { features: FEATURES, ...more }), "positive_output_assumed");
  assert.match(await notice("logistic_positive_first"), /its second, "stable", is taken as the event/);
  assert.equal(await notice("logistic_positive_first", { positive_class_index: 0 }), undefined);
  assert.equal(await notice("logistic_zipmap_text"), undefined);
});
