// The core's own scoring of trees, against ONNX Runtime's.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { chainModel, treesNode } from "./onnx-files.js";
import { csv, fixture, open, predictionsOf, readJson, runOn, seeded } from "./support.js";

const study = await open();

async function scoresOf(opened, files, { model, ...settings }, use_runtime) {
  const report = await runOn(opened, files, { ...settings, models: [{ ...model, use_runtime }] });
  return { scoredBy: report.models[0].scored_by, notices: report.notices, rows: await predictionsOf(opened) };
}

async function assertSameAsRuntime(files, settings) {
  const [own, runtimes] = [await scoresOf(study, files, settings, false), await scoresOf(study, files, settings, true)];
  assert.deepEqual([own.scoredBy, runtimes.scoredBy], ["wardcheck_trees", "onnxruntime"]);
  assert.deepEqual(own.notices, runtimes.notices);
  assert.equal(own.rows.length, runtimes.rows.length);
  for (const [i, row] of own.rows.entries()) assert.deepEqual(row, runtimes.rows[i]);
  return own;
}

const exported = readJson(fixture("models/corpus.json")).filter(
  ({ model, expected }) => expected && readFileSync(fixture(`models/${model}`)).includes("TreeEnsemble"),
);

test("the fixtures hold trees from each exporter", () => {
  for (const name of ["forest", "gradient_boosting", "xgboost", "lightgbm"])
    assert.ok(
      exported.some(({ model }) => model.startsWith(name)),
      name,
    );
});

for (const { name, model, settings } of exported) {
  test(`${name} gets the runtime's very scores, clean and under every stress`, async () => {
    const { target, task, class_labels, features, null_fill } = settings;
    await assertSameAsRuntime(
      Object.fromEntries(["cohort.csv", model].map((file) => [file, readFileSync(fixture(`models/${file}`))])),
      {
        input: { path: "cohort.csv", sample_id_column: "id", target_column: target, task_type: task, class_labels },
        model: { path: model, features, null_fill },
        stress: { feature: features[0], flipper_pairs: 5 },
      },
    );
  });
}

const FEATURES = ["a", "b", "c", "d", "e"];
const MODES = ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"].map((mode) => `BRANCH_${mode}`);
/** Rows and thresholds draw on the same few values, so that many lie on a threshold or one float away. */
const VALUES = [-2.5, -1e-45, -0, 0, 1e-45, 0.1, 1, 1 + 2 ** -23, 1 - 2 ** -24, 3, 1e30];

function randomTrees({ random, below }, { count, depth, lopsided, votesOf }) {
  const modes = random() < 0.5 ? MODES : [MODES[below(MODES.length)]];
  const grow = (tree, left) => {
    if (left === 0 || (!lopsided && random() < 0.1)) return { votes: votesOf(tree) };
    const sides = [grow(tree, left - 1), grow(tree, lopsided ? Math.min(1, left - 1) : left - 1)];
    const [yes, no] = random() < 0.5 ? sides : sides.toReversed();
    const [input, at, mode] = [below(FEATURES.length), VALUES[below(VALUES.length)], modes[below(modes.length)]];
    return { input, at, mode, missingIsTrue: random() < 0.5, yes, no };
  };
  return Array.from({ length: count }, (_, tree) => grow(tree, depth));
}

function randomCohort({ random, below }, rows, classes) {
  const cell = () => (random() < 0.15 ? "" : String(VALUES[below(VALUES.length)]));
  const body = Array.from({ length: rows }, (_, i) => [classes ? i % classes : i / 7, ...FEATURES.map(cell)]);
  return csv([["target", ...FEATURES], ...body]);
}

const TREES = 9;
const KINDS = {
  "a binary forest": (random) => ({ classes: 2, votesOf: () => ({ 0: random() / TREES }) }),
  "binary boosting": (random) => ({
    classes: 2,
    post_transform: "LOGISTIC",
    base_values: { floats: [-0.3] },
    votesOf: () => ({ 0: random() - 0.5 }),
  }),
  "a forest of three classes": (random) => ({
    classes: 3,
    votesOf(_, share = random()) {
      return { 0: share / TREES, [random() < 0.5 ? 1 : 2]: (1 - share) / TREES };
    },
  }),
  "boosting of three classes": (random) => ({
    classes: 3,
    post_transform: "SOFTMAX",
    base_values: { floats: [0.5, 0, -1] },
    votesOf: (tree) => ({ [tree % 3]: random() - 0.5 }),
  }),
  "a summed regression": (random) => ({ base_values: { floats: [40] }, votesOf: () => ({ 0: 10 * random() }) }),
  "an averaged regression": (random) => ({ aggregate_function: "AVERAGE", votesOf: () => ({ 0: 10 * random() }) }),
};
const SHAPES = [{ depth: 0 }, { depth: 1 }, { depth: 2 }, { depth: 3 }, { depth: 7 }, { depth: 30, lopsided: true }];
const PREPARATIONS = [
  [],
  [
    [
      "Imputer",
      { imputed_value_floats: { floats: [0, 1, 3, 0.1, -2.5] }, replaced_value_float: { float: Number.NaN } },
    ],
  ],
  [
    ["Imputer", { imputed_value_floats: { floats: [1] }, replaced_value_float: { float: 3 } }],
    ["Scaler", { offset: { floats: [1, 0, 0, 2, 0] }, scale: { floats: [0.5, 1, -1, 1, 10] } }],
  ],
];

function randomStudy(seed, kind, shape, rows) {
  const draws = seeded(seed);
  const { votesOf, ...attributes } = kind(draws.random);
  const trees = treesNode(randomTrees(draws, { count: TREES, votesOf, ...shape }), attributes);
  const { classes } = attributes;
  return [
    {
      "cohort.csv": randomCohort(draws, rows, classes),
      "trees.onnx": chainModel(FEATURES.length, [...PREPARATIONS[seed % PREPARATIONS.length], trees]),
    },
    {
      input: { path: "cohort.csv", task_type: { 2: "binary", 3: "multiclass" }[classes] ?? "regression" },
      model: { path: "trees.onnx", features: FEATURES },
      stress: { flipper_pairs: 0 },
    },
  ];
}

for (const [position, [name, kind]] of Object.entries(KINDS).entries()) {
  test(`${name} of random trees gets the runtime's very scores, on its thresholds and with gaps`, async () => {
    for (let round = 0; round < 3 * SHAPES.length; round++) {
      const seed = 100 * position + round + Math.floor(round / SHAPES.length);
      await assertSameAsRuntime(...randomStudy(seed, kind, SHAPES[round % SHAPES.length], 150 + round));
    }
  });
}

test("scores do not depend on the number of workers, or on the rows beside them", async () => {
  const [files, settings] = randomStudy(3, KINDS["binary boosting"], { depth: 6 }, 20_000);
  const { rows } = await assertSameAsRuntime(files, settings);
  assert.deepEqual((await scoresOf(await open({}, 2), files, settings, false)).rows, rows);
  const [head, ...lines] = files["cohort.csv"].split("\n");
  const few = await scoresOf(study, { "cohort.csv": [head, ...lines.slice(8190, 8201)].join("\n") }, settings, false);
  assert.deepEqual(
    few.rows.map(({ trees }) => trees),
    rows.slice(8190, 8201).map(({ trees }) => trees),
  );
});

test("a graph that is not understood whole goes to the runtime, without a warning", async () => {
  const stump = { input: 0, mode: "BRANCH_LEQ", at: 0.5, yes: { votes: { 0: 1 } }, no: { votes: { 0: 2 } } };
  const others = [
    [treesNode([stump, stump], { aggregate_function: "MAX" })],
    [["Binarizer", { threshold: { float: 0.5 } }], treesNode([stump])],
    [treesNode([stump]), ["Scaler", { offset: { floats: [0] }, scale: { floats: [1] } }]],
  ];
  for (const steps of others) {
    const files = { "cohort.csv": "target,a\n1.5,0\n2.5,1\n0.5,0\n", "trees.onnx": chainModel(1, steps) };
    const settings = {
      input: { path: "cohort.csv", task_type: "regression" },
      model: { path: "trees.onnx", features: ["a"] },
      stress: { flipper_pairs: 0 },
    };
    const { scoredBy, notices, rows } = await scoresOf(study, files, settings, false);
    assert.equal(scoredBy, "onnxruntime");
    assert.deepEqual(
      rows.map(({ trees }) => Number(trees)),
      [1, 2, 1],
    );
    assert.ok(!notices.some(({ code }) => code === "trees_disagreed"));
  }
});
