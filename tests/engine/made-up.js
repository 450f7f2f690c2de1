// Made-up patients and models whose true behaviour is known, so that a test's answer follows from how they were built.
import { csv, runOn, seeded } from "./plain.js";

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

// Field numbers are from onnx.proto.
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);
const integer = (tag, value) => [tag << 3, ...varint(value)];
function message(tag, ...pieces) {
  const body = pieces.flatMap((piece) => [...Buffer.from(piece)]);
  return [(tag << 3) | 2, ...varint(body.length), ...body];
}
const FLOAT = 1;
const ONE_COLUMN = message(1, integer(1, FLOAT), message(2, message(1), message(1, integer(1, 1))));
const column = (tag, name) => message(tag, message(1, name), message(2, ONE_COLUMN));
const node = (operator, inputs, output) =>
  message(1, ...inputs.map((input) => message(1, input)), message(2, output), message(4, operator));
const scalar = (name, value) =>
  message(5, integer(2, FLOAT), message(8, name), message(9, Float32Array.of(value).buffer));

/** An ONNX model of the weighted sum of its named inputs, passed through the operator `link`. */
export function linearModel(weights, link = "Sigmoid") {
  const inputs = Object.entries(weights).flatMap(([name, weight]) => [
    column(11, name),
    scalar(`${name} weight`, weight),
    node("Mul", [name, `${name} weight`], `${name} term`),
  ]);
  const terms = Object.keys(weights).map((name) => `${name} term`);
  const graph = [...inputs, node("Sum", terms, "sum"), node(link, ["sum"], "score"), column(12, "score")];
  return Buffer.from([...integer(1, 8), ...message(7, message(2, "graph"), ...graph), ...message(8, integer(2, 15))]);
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
