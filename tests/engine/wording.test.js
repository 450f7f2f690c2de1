// Sentences and charts that a reader could be misled by.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseHTML } from "linkedom";
import { expit, formulaFile, linearModel, patients, table } from "./made-up.js";
import { fixture, parseCsv, seeded, workplace } from "./support.js";

async function reportOn(rows, flags, files = {}) {
  const place = workplace({ "c.csv": table(rows), ...files });
  await place.wardcheck(0, `evaluate c.csv --resamples 60 --output-dir out ${flags}`);
  const { document } = parseHTML(place.text("out/evaluation.html"));
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  return { document, texts, sentences: texts(".findings li").join("\n"), report: place.json("out/evaluation.json") };
}

test("with no release policy, no view speaks of one", async () => {
  const { document } = await reportOn(patients(100), "");
  assert.doesNotMatch(document.body.textContent, /policy|Withheld/);
});

test("the scan names its sample, and its costliest input is the costliest by the primary metric", async () => {
  // Losing x takes away the ranking. Losing the constant `level` keeps the ranking, and shifts every risk.
  const rows = patients(
    20_400,
    (x) => expit(x / 2 - 3),
    () => ({ level: 1 }),
  );
  const flags = "--model m.onnx --null-fill 0 --scan --jitter-iters 0 --flipper-pairs 0 --threshold 0.1";
  const files = { "m.onnx": linearModel({ x: 0.5, level: -3 }) };
  const { sentences } = await reportOn(rows, `${flags} --primary-metric brier`, files);
  assert.match(
    sentences,
    /With level \(the input whose loss costs most Brier score\) missing for a sample of 20,000 patients/,
  );
  assert.match(sentences, /Of that sample, 0 would lose their flag/);
});

test("a margin is named and drawn, and a difference in O/E is a ratio that lies within its interval", async () => {
  const rows = patients(600, expit, ({ prediction }) => ({ half: prediction / 2 }));
  const flags =
    "--prediction-column prediction --prediction-column half --primary-metric oe_ratio --practical-threshold 0.0875";
  const { sentences, texts, report } = await reportOn(rows, flags);
  assert.match(
    sentences,
    /by more than the margin of 0\.0875 on the log scale \(×1\.091\): prediction leads on O\/E ratio by ×(1\.9|2\.0)/,
  );
  assert.equal(texts(".forest .margin").length, 2);
  for (const [name, { estimate, lower, upper }] of Object.entries(report.comparisons[0].metrics))
    assert.ok(lower === null || (lower <= estimate && estimate <= upper), name);
});

test("of 45 wards the worst is drawn first, and the rest are counted", async () => {
  const rows = patients(9000, expit, ({ prediction }, i) => {
    const ward = Math.floor(i / 2) % 45;
    return { ward: `w${ward + 10}`, ...(ward === 44 && { prediction: 1 - prediction }) };
  });
  const { texts } = await reportOn(rows, "--slice ward --include-slice-uncertainty");
  assert.match(texts(".forest figcaption")[0], /The worst 40 are shown, worst first; the table has the 5 more/);
  assert.match(texts(".forest tbody th")[0], /^w54/);
});

test("eight models have eight colours, and the brief leaves out no model's first concern", async () => {
  const names = [..."abcdefgh"];
  const rows = patients(600, expit, ({ x }) =>
    Object.fromEntries(names.map((name, i) => [`m${name}`, expit(3 * x - 2 - i / 10)])),
  );
  const { document, texts } = await reportOn(rows, names.map((name) => `--prediction-column m${name}`).join(" "));
  assert.deepEqual(
    texts("#brief .whose").slice(0, 8),
    names.map((name) => `m${name}`),
  );
  assert.equal(
    new Set([...document.querySelectorAll("#brief .whose .swatch")].map((swatch) => swatch.getAttribute("style"))).size,
    8,
  );
  assert.match(texts("#brief .footnote").join(" "), /\d+ findings on this, including \d+ concern/);
});

test("a drift table uses the file's column names, and a change in a share is in points", async () => {
  const named = (prefix, rows) =>
    rows.map(({ target, prediction }, i) => ({ sample_id: prefix + i, died: target, risk: prediction }));
  const flags = "--target died --prediction-column risk --reference r.csv --independent-cohorts --threshold 0.5";
  const { texts, sentences } = await reportOn(
    named(
      "now",
      patients(2000).filter(({ x }) => x > -1),
    ),
    flags,
    {
      "r.csv": table(named("then", patients(2000))),
    },
  );
  assert.deepEqual(texts("#changed .grid:last-child tbody th").slice(-2), ["died", "risk"]);
  assert.match(sentences, /flag rate went from 50\.0% to 75\.0%, a change of \+25\.0 points/);
});

const twoModels = () =>
  patients(1200, expit, ({ x, noise }) => ({ blurred: expit(x + 3 * noise), flat: expit(x / 2) }));

test("models at different thresholds are said to be, and their net benefits are not subtracted", async () => {
  const evaluation = { threshold: 0.2, primary_metric: "sensitivity", column_thresholds: { prediction: 0.4 } };
  const study = {
    input: { path: "c.csv", prediction_column: ["prediction", "flat"] },
    evaluation,
    uncertainty: { resamples: 60 },
  };
  const place = workplace({ "c.csv": table(twoModels()), "s.json": JSON.stringify(study) });
  const { stdout } = await place.wardcheck(0, "run s.json --output-dir out");
  assert.match(stdout, /flat leads on sensitivity .* thresholds differ.*0.4 for prediction and 0.2 for flat/);
  assert.equal(place.json("out/evaluation.json").comparisons[0].metrics.net_benefit.status, "thresholds_differ");
});

test("the leader of several models is named, and non-inferiority is asked of the one that trails", async () => {
  const flags =
    "--prediction-column prediction --prediction-column blurred --prediction-column flat --noninferiority-margin 0.01";
  const { sentences } = await reportOn(twoModels(), flags);
  assert.match(sentences, /Of the 3 models, prediction has the best AUROC here: .* not shown to be better than flat\./);
  assert.match(sentences, /blurred is not shown to be as good as prediction/);
});

test("a difference in distance from a target reaches as far as the far model's own interval", async () => {
  // The first model's slope is 1, and the second's is 2 times it in every resample.
  const { report } = await reportOn(twoModels(), "--prediction-column prediction --prediction-column flat");
  const { estimate, lower, upper } = report.comparisons[0].metrics.calibration_slope;
  assert.ok(lower < estimate - 0.1 && upper > estimate + 0.03, `${estimate} (${lower} to ${upper})`);
});

test("a large change in O/E is named even when the cohorts cannot be subtracted", async () => {
  const numbered = (rows) => rows.map((row, i) => ({ sample_id: i, ...row }));
  const { sentences } = await reportOn(numbered(patients(1000, (x) => expit(x) / 2)), "--reference r.csv", {
    "r.csv": table(numbered(patients(1000))),
  });
  assert.match(sentences, /O\/E ratio went from 1\.000 to 0\.500\. The two cohorts' own intervals do not overlap/);
});

test("another input's cost is said when the chosen input is the costliest, and is not called the costliest", async () => {
  const { random } = seeded(2);
  const rows = Array.from({ length: 4000 }, () => {
    const [x, y] = [6 * random() - 3, 6 * random() - 3];
    return { x, y, target: Number(random() < expit(1.3 * x + y)) };
  });
  const flags = "--model m.onnx --null-fill 0 --feature x --scan --jitter-iters 0 --flipper-pairs 0";
  const { sentences } = await reportOn(rows, flags, { "m.onnx": linearModel({ x: 1.3, y: 1 }) });
  assert.match(sentences, /With y missing for everyone, and taken as 0, it gets worse/);
});

test("a missing threshold is laid at the model that lacks one", async () => {
  const rows = patients(200, expit, ({ prediction }) => ({ half: prediction / 2 }));
  const study = {
    input: { path: "c.csv", prediction_column: ["prediction", "half"] },
    evaluation: { column_thresholds: { prediction: 0.3 } },
  };
  const place = workplace({ "c.csv": table(rows), "s.json": study });
  await place.wardcheck(0, "run s.json --output-dir out");
  assert.match(place.text("out/evaluation_brief.html"), /since no decision threshold was set for half/);
});

test("parity is claimed only for the patients who have a value to compare", async () => {
  const rows = patients(100, expit, ({ prediction }, i) => ({ original: i < 10 ? "" : prediction }));
  const flags = "--model m.onnx --features x --parity-column original";
  const { sentences } = await reportOn(rows, flags, { "m.onnx": linearModel({ x: 1 }) });
  assert.match(sentences, /for all 90 patients that have a value there/);
});

test("a later period is not blamed for a harder mix of patients", async () => {
  const dated = (day, truth) => patients(600, truth, (_, i) => ({ sample_id: day + i, day }));
  const files = { "r.csv": table(dated("2024-03-15", expit)) };
  const flags = "--reference r.csv --independent-cohorts --slice day:year";
  const { report } = await reportOn(
    dated("2025-03-15", () => 0.5),
    flags,
    files,
  );
  const codes = report.findings.map(({ code }) => code);
  assert.ok(codes.includes("drift_worse") && !codes.includes("mostly_case_mix"), codes.join());
});

test("the costliest loss comes first, though another input was chosen", async () => {
  const { random } = seeded(1);
  const rows = Array.from({ length: 2000 }, () => {
    const [major, minor] = [6 * random() - 3, 4 * random() - 2];
    return { major, minor, target: Number(random() < expit(major + minor)) };
  });
  const files = { "m.onnx": linearModel({ major: 1, minor: 1 }) };
  const { report } = await reportOn(
    rows,
    "--model m.onnx --null-fill 0 --feature minor --scan --flipper-pairs 0",
    files,
  );
  const losses = report.findings.filter(({ code }) => code === "stress_worse");
  assert.deepEqual(
    losses.map(({ subject }) => subject),
    ["major", "minor"],
  );
  assert.ok(losses[0].value.estimate < losses[1].value.estimate);
});

const EXPORTED = parseCsv(readFileSync(fixture("models/cohort.csv"), "utf8"));

test("a doubt that only a blackout raises is said to be about the blackout", async () => {
  const files = { "m.onnx": readFileSync(fixture("models/forest_nan.onnx")) };
  const rows = EXPORTED.map(({ age, bmi, outcome }) => ({ a: age, b: bmi, c: age, d: bmi, e: age, outcome }));
  const { report } = await reportOn(rows, "--target outcome --model m.onnx --feature a --features a b c d e", files);
  const notices = report.notices.filter(({ code }) => code === "nan_reached_trees");
  assert.deepEqual(
    notices.map(({ message, only_under_stress }) => [message.split(",")[0], only_under_stress]),
    [["In the blackout tests", true]],
  );
});

test("an encoder that fails on unknown text is not blacked out, and a value that it does not know is named", async () => {
  // The attribute "zeros" goes from 1 to 0, as scikit-learn's default encoder has it.
  const lenient = readFileSync(fixture("models/per_column_inputs.onnx"), "latin1");
  const files = { "m.onnx": Buffer.from(lenient.replace("zeros\x18\x01", "zeros\x18\x00"), "latin1") };
  const flags = "--target outcome --model m.onnx --null-fill 0";
  const { report, sentences } = await reportOn(EXPORTED, `${flags} --scan`, files);
  assert.equal(report.models[0].scan.smoking.resiliency.status, "cannot_be_missing");
  assert.match(sentences, /no score at all when smoking is missing\. To test such a loss, export it with an imputer/);
  const place = workplace({ "c.csv": table(EXPORTED.with(0, { ...EXPORTED[0], smoking: "Ex" })), ...files });
  const { stderr } = await place.wardcheck(2, `evaluate c.csv ${flags}`);
  assert.match(stderr, /For 1 of 61 patients, column "smoking" .* "Ex" \(1\)\. .* cannot score any other/);
});

test("with 25 classes the top class's accuracy stands beside the AUROC, and mix-ups replace the matrix", async () => {
  const names = Array.from({ length: 25 }, (_, i) => `k${i + 10}`);
  // One patient in five of each class is taken for the next class.
  const rows = Array.from({ length: 250 }, (_, i) => {
    const [truth, top] = [i % 25, (i + (i < 50 ? 1 : 0)) % 25];
    return { target: names[truth], ...Object.fromEntries(names.map((name, k) => [name, k === top ? 0.76 : 0.01])) };
  });
  const { sentences, document } = await reportOn(rows, `--prediction-columns ${names.join(" ")}`);
  assert.match(sentences, /Its most likely class is right for 80\.0% \(.*\) of patients/);
  const mixUps = [...document.querySelectorAll("table")].find(({ textContent }) =>
    /commonest mix-ups/.test(textContent),
  );
  const listed = [...mixUps.querySelectorAll("tbody tr")].map((row) =>
    [...row.children].map((cell) => cell.textContent),
  );
  assert.deepEqual(
    listed,
    names.map((name, i) => [name, names[(i + 1) % 25], "2"]),
  );
});

test("a difference too small for six decimals is not written as a row of noughts", async () => {
  const rows = patients(200, expit, ({ prediction }) => ({ copy: prediction * (1 - 4e-7) }));
  const { document, report } = await reportOn(rows, "--prediction-column prediction --prediction-column copy");
  assert.ok(Math.abs(report.comparisons[0].metrics.oe_ratio.estimate) > 1e-7);
  assert.doesNotMatch(document.body.textContent, /[01]\.000000\b/);
});

test("the SQL's note says in what units it wants the old score", async () => {
  for (const [spell, flags, most] of [
    [(percent) => `${percent}%`, "", 1],
    [(percent) => percent, "--score-scale 100", 100],
  ]) {
    const rows = patients(200, expit, ({ prediction }) => ({ prediction: spell((100 * prediction).toFixed(1)) }));
    const { document } = await reportOn(rows, `--recalibrate logistic ${flags}`);
    assert.ok(document.body.textContent.includes(`the old score, as a number from 0 to ${most}.`));
  }
});

test("a harm that may be chance is called that, and not a benefit that is unproven", async () => {
  // Of 1,000 who are flagged, 174 have the outcome, where 200 would break even.
  const rows = Array.from({ length: 2000 }, (_, i) => ({
    prediction: i < 1000 ? 0.25 : 0.05,
    target: Number(i % 1000 < (i < 1000 ? 174 : 50)),
  }));
  const { sentences, report } = await reportOn(rows, "--threshold 0.2");
  assert.ok(report.findings.find(({ code }) => code === "net_benefit_inconclusive").value.upper < 0);
  assert.match(sentences, /it may do worse than treating no one: .* that may be chance\./);
});

test("a sentence about noise says how much there was", async () => {
  const files = { "m.yaml": formulaFile("predict: logistic(x + 0.1*noise)") };
  const run = (flags) => reportOn(patients(300), `--model m.yaml --threshold 0.3 ${flags}`, files);
  assert.match((await run("--feature x --jitter-sd 0.25")).sentences, /With noise of SD 0\.25 in x, the decision/);
  const { sentences } = await run("--scan --jitter-scale 0.5");
  assert.match(sentences, /With noise in x \(50% of its own SD\), the decision/);
});

test("a model does not lead another by a pair of risks that rounding has tied", async () => {
  // The first two patients differ in outcome, so their tie is half of one pair in a million.
  const rows = Array.from({ length: 2000 }, (_, i) => ({
    target: i % 2,
    prediction: (i + 1) / 2001,
    copy: (Math.max(i, 1) + 1) / 2001,
  }));
  const { sentences, report } = await reportOn(rows, "--prediction-column prediction --prediction-column copy");
  assert.equal(Math.abs(report.comparisons[0].metrics.auroc.estimate).toPrecision(3), "5.00e-7");
  assert.match(sentences, /have the same AUROC \(to within 0\.0001\), which judges only the ranking/);
});
