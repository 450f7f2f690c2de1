// Made-up patients and models whose true behaviour is known, so that a test's answer follows from how they were built.
import { linearModel } from "./onnx-files.js";
import { csv, runOn, seeded } from "./plain.js";

export { linearModel };

export const SEED = 1;
export const expit = (logit) => 1 / (1 + Math.exp(-logit));

/** Gives events as the risks add up. Unlike tossed coins, it leaves no chance excess for an interval to find. */
export function dealer() {
  let owed = seeded(SEED).random();
  return (risk) => {
    owed = (owed % 1) + risk;
    return Math.floor(owed);
  };
}

/**
 * Patients with x spread evenly from -3 to 3, a predicted risk of expit(x) and a true risk of `truth(x)`. They come as
 * twins with opposite `noise`, which thus says nothing of the outcome. `more(row, i)` adds or replaces columns.
 */
export function patients(n, truth = expit, more = () => ({})) {
  const { random } = seeded(SEED);
  const deal = dealer();
  return Array.from({ length: n / 2 }, (_, i) => {
    const x = (12 * (i + 0.5)) / n - 3;
    const [target, size] = [deal(truth(x)), random()];
    return [size, -size].map((noise) => ({ x, noise, prediction: expit(x), target }));
  })
    .flat()
    .map((row, i) => ({ ...row, ...more(row, i) }));
}

export const table = (rows) => csv([Object.keys(rows[0]), ...rows.map(Object.values)]);

/** Runs a study of `rows`. Beside its settings, it takes the rows of a `reference` and more `files`. */
export function runRows(study, rows, { reference, files, ...settings } = {}) {
  const named = (prefix, some) => table(some.map((row, i) => ({ sample_id: prefix + i, ...row })));
  return runOn(
    study,
    { "cohort.csv": named("now", rows), ...(reference && { "reference.csv": named("then", reference) }), ...files },
    {
      ...settings,
      input: { path: "cohort.csv", ...settings.input },
      diagnostics: { ...(reference && { reference_path: "reference.csv" }), ...settings.diagnostics },
    },
  );
}

/** What `runRows` needs for a linear model named "model", with these settings of its own. */
export const withModel = (weights, own = {}, link = undefined) => ({
  files: { "model.onnx": linearModel(weights, link) },
  models: [{ path: "model.onnx", ...own }],
});

export const formulaFile = (body) => `schema_version: wardcheck-model/v1\n${body}\n`;

/** What `runRows` needs for a formula named "paper". `more` is the rest of its file. */
export const withFormula = (predict, more = "", own = {}) => ({
  files: { "paper.yaml": formulaFile(`${more}\npredict: ${predict}`) },
  models: [{ path: "paper.yaml", ...own }],
});

/**
 * Patients whose true risk by time 10 is `truth` of the predicted one, and of whom some leave at random.
 * `more(row, i)` adds or replaces columns.
 */
export function followed(n, truth = (risk) => risk, more = () => ({})) {
  const { random } = seeded(SEED);
  return Array.from({ length: n }, (_, i) => {
    const x = 4 * random() - 3;
    const prediction = expit(x);
    const [event, leaves] = [(10 * Math.log(random())) / Math.log(1 - truth(prediction)), 25 * random()];
    const row = { x, prediction, time: Math.min(event, leaves), target: Number(event < leaves) };
    return { ...row, ...more(row, i) };
  });
}

export const BY_TEN = { time_column: "time", horizon: "10" };
