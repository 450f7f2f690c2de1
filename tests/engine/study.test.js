import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, breastFiles, bruteAuroc, csv, open, parseCsv, refusalOf, runOn, seeded } from "./support.js";

const [alone, several] = [await open({}, 1), await open({}, 3)];
const numbersOf = ({ models, comparisons, findings, cohort }) => ({ models, comparisons, findings, cohort });
const { "cohort.csv": breast, ...models } = breastFiles();

/** The breast cohort 32 times over with noise, which is more rows than one batch holds. */
function largeCohort() {
  const { random, below } = seeded(7);
  const rows = Array(32)
    .fill(parseCsv(breast.toString()))
    .flat()
    .map(({ patient_id, malignant, ...inputs }, i) => [
      `${patient_id}-${i}`,
      malignant,
      ["north", "south", "east"][below(3)],
      ...Object.values(inputs).map((input) => (input * (0.8 + 0.4 * random())).toPrecision(4)),
    ]);
  return [["sample_id", "target", "site", ...JSON.parse(models["metadata.json"]).input.feature_order], ...rows];
}

const [head, ...rows] = largeCohort();
const SETTINGS = {
  input: { path: "cohort.csv", slice_columns: "site" },
  models: ["forest.onnx", "logistic.onnx"],
  stress: { feature: "radius", jitter_iters: 2, flipper_pairs: 30 },
  uncertainty: { resamples: 120, include_slices: true },
};
const files = { ...models, "cohort.csv": csv([head, ...rows]) };
const first = await runOn(alone, files, SETTINGS);

test("three workers give the numbers of one", async () => {
  assert.ok(first.models[0].metrics.auroc.lower < first.models[0].metrics.auroc.upper);
  assert.deepEqual(numbersOf(await runOn(several, files, SETTINGS)), numbersOf(first));
});

test("the order of the rows changes no number, and the seed does", async () => {
  const shuffled = { ...files, "cohort.csv": csv([head, ...seeded(8).shuffled(rows)]) };
  assert.deepEqual(numbersOf(await runOn(several, shuffled, SETTINGS)), numbersOf(first));
  const reseeded = await several.run({ ...SETTINGS, uncertainty: { ...SETTINGS.uncertainty, seed: 43 } });
  assert.equal(reseeded.models[0].metrics.auroc.estimate, first.models[0].metrics.auroc.estimate);
  assert.notEqual(
    reseeded.models[0].stress.jitter_stability.estimate,
    first.models[0].stress.jitter_stability.estimate,
  );
});

test("a run can be cancelled early or late, leaves no results, and runs again the same", async () => {
  for (const from of [0, 0.15, 0.3, 0.6]) {
    const controller = new AbortController();
    const onProgress = ({ done }) => done >= from && controller.abort();
    await several.setFile("cohort.csv", new Blob([files["cohort.csv"]]));
    const long = { ...SETTINGS, uncertainty: { resamples: from < 0.3 ? 100_000 : 500 } };
    await assert.rejects(several.run(long, { signal: controller.signal, onProgress }), { name: "AbortError" });
    assert.match(await refusalOf(several.export("report")), /no results yet/);
  }
  assert.deepEqual(numbersOf(await several.run(SETTINGS)), numbersOf(first));
});

test("a file that is replaced is read again", async () => {
  for (const scores of [
    [0.1, 0.9, 0.4, 0.3],
    [0.9, 0.1, 0.4, 0.4],
  ]) {
    const table = csv([["target", "prediction"], ...scores.map((score, i) => [i % 2, score])]);
    const report = await runOn(alone, { "t.csv": table }, { input: { path: "t.csv" } });
    assert.equal(report.models[0].metrics.auroc.estimate, bruteAuroc([0, 1, 0, 1], scores));
  }
});

test("AUROC is right with more than 2^32 pairs", async () => {
  // Others score 0 to n-1 and events k to n+k-1. Of the n² pairs, (n-k)(n-k-1)/2 are lost and n-k are tied.
  const [n, k] = [80_000, 50_000];
  assert.ok(n * n - (n - k) ** 2 / 2 > 2 ** 32);
  const lines = Array.from({ length: n }, (_, i) => `0,${i}e-6\n1,${i + k}e-6\n`);
  const report = await runOn(
    several,
    { "t.csv": `target,prediction\n${lines.join("")}` },
    { input: { path: "t.csv" }, uncertainty: { resamples: 40 } },
  );
  const { estimate, lower, upper } = report.models[0].metrics.auroc;
  const exact = 1 - (n - k) ** 2 / 2 / n ** 2;
  assertNear(estimate, exact, 1e-12);
  assert.ok(exact - 0.004 < lower && lower < exact && exact < upper && upper < exact + 0.004, `${lower} to ${upper}`);
});
