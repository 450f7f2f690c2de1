// Thresholds for a committee to choose among, equity, the list of patients, and the brief.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseHTML } from "linkedom";
import { BY_TEN, expit, followed, patients, runRows, table, withModel } from "./made-up.js";
import { assertNear, open, parseCsv, refusalOf, seeded, workplace } from "./support.js";

const study = await open();
const INTERVALS = { uncertainty: { resamples: 300 } };
const count = (rows, holds) => rows.filter(holds).length;

test("a capacity flags as many as fit, with ties, by a threshold that gives the same count when typed", async () => {
  const { random, below } = seeded(3);
  for (let trial = 0; trial < 40; trial++) {
    const levels = 2 + below(60);
    const rows = Array.from({ length: 100 }, (_, i) => ({ target: i % 2, prediction: below(levels + 1) / levels }));
    const most = Math.floor(101 * random());
    const [model] = (await runRows(study, rows, { evaluation: { capacity: most / 100 } })).models;
    const flaggedAt = (threshold) => count(rows, ({ prediction }) => prediction >= threshold);
    const best = Math.max(0, ...rows.map(({ prediction }) => flaggedAt(prediction)).filter((n) => n <= most));
    assert.equal(model.at_threshold.counts.tp + model.at_threshold.counts.fp, best);
    assert.equal(flaggedAt(model.thresholds[0]), best);
    assertNear(model.metrics.flag_rate.estimate, best / 100, 1e-12);
    assert.equal(model.threshold_is_default, false);
  }
});

test("a capacity's threshold is also the reference's and the stress test's, and a model's own threshold stands", async () => {
  const rows = patients(200);
  const settings = (evaluation) => ({
    ...withModel({ x: 1 }, { null_fill: 0 }),
    input: { prediction_column: "prediction" },
    stress: { feature: "x", flipper_pairs: 5 },
    reference: patients(100, expit, ({ x }) => ({ x: x + 1 })),
    evaluation: { column_thresholds: { prediction: 0.3 }, ...evaluation },
  });
  const filled = await runRows(study, rows, settings({ capacity: 0.1 }));
  assert.deepEqual(filled.models[1].thresholds, [0.3]);
  assertNear(filled.models[0].metrics.flag_rate.estimate, 0.1, 1e-12);
  const typed = await runRows(study, rows, settings({ threshold: filled.models[0].thresholds[0] }));
  assert.deepEqual(filled.models, typed.models.with(0, { ...typed.models[0], capacity: 0.1 }));
});

test("a table of thresholds has the counts of each, in the order given", async () => {
  const rows = patients(200);
  const [model] = (await runRows(study, rows, { evaluation: { threshold_table: [0.6, 0.1] } })).models;
  assert.deepEqual(
    model.operating_points.map(({ threshold, counts }) => [threshold, counts.tp, counts.fp]),
    [0.6, 0.1].map((at) => [
      at,
      ...[1, 0].map((had) => count(rows, (row) => row.prediction >= at && row.target === had)),
    ]),
  );
});

test("the workload for a volume is in whole patients", async () => {
  const rows = [0.9, 0.8, 0.7, 0.2, 0.1, 0.1, 0.1, 0.1].map((prediction, i) => ({
    prediction,
    target: Number([0, 1, 3].includes(i)),
  }));
  await runRows(study, rows);
  const { for_volume } = await study.query("threshold", { threshold: 0.5, volume: 400 });
  assert.deepEqual(for_volume, { base: 400, flagged: 150, found: 100, missed: 50 });
});

const REFUSED = [
  [{ capacity: 0.1, threshold: 0.2 }, /give only one of them/],
  [{ capacity: 10 }, /capacity/i],
  [{ threshold_table: ["10%"] }, /has "10%"/],
  [{ threshold_table: [10, 20] }, /For 15%, give 0\.15/],
  [{ threshold: 0.2, reference_groups: "ward=east" }, /"east" is not in "ward". Its groups are "north"/],
  [{ threshold: 0.2, reference_groups: "sex=f" }, /COLUMN=LABEL/],
  [{ threshold: 0.2, reference_groups: ["ward=north", "ward=south"] }, /two reference groups/],
];
for (const [evaluation, words] of REFUSED) {
  test(`${JSON.stringify(evaluation)} is refused`, async () => {
    const rows = patients(40, expit, (_, i) => ({ ward: i % 2 ? "north" : "south" }));
    assert.match(await refusalOf(runRows(study, rows, { evaluation, input: { slice_columns: "ward" } })), words);
  });
}

/** Gives a group of patients from the four cells of its table at a threshold of 0.5. */
const group = (ward, tp, fp, fn, tn) =>
  [
    [tp, 1, 0.8],
    [fp, 0, 0.8],
    [fn, 1, 0.1],
    [tn, 0, 0.1],
  ].flatMap(([n, target, prediction]) => Array.from({ length: n }, () => ({ ward, target, prediction })));

async function equityOf(rows, evaluation, more = INTERVALS) {
  const report = await runRows(study, rows, {
    input: { slice_columns: "ward" },
    evaluation: { threshold: 0.5, ...evaluation },
    ...more,
  });
  return report.models[0].equity.ward;
}

test("ratios to the largest group are those of a hand calculation", async () => {
  const rows = [...group("a", 600, 600, 200, 600), ...group("b", 800, 400, 200, 2600)];
  const { reference, groups, event_rates } = await equityOf(rows);
  assert.deepEqual([reference, Object.keys(groups), event_rates], ["b", ["a"], { a: 0.4, b: 0.25 }]);
  const expected = {
    flag_rate: [0.6 / 0.3, "differs"],
    sensitivity: [0.75 / 0.8, "similar"],
    false_positive_rate: [0.5 / (400 / 3000), "differs"],
    ppv: [0.5 / (2 / 3), "inconclusive"],
    oe_ratio: [800 / 1040 / (1000 / 1240), "similar"],
  };
  for (const [name, [ratio, verdict]] of Object.entries(expected)) {
    assertNear(groups.a[name].estimate, ratio, 1e-9, name);
    assert.equal(groups.a[name].verdict, verdict, name);
  }
  assertNear((await equityOf(rows, { reference_groups: "Ward=a" })).groups.b.flag_rate.estimate, 0.5, 1e-12);
  assert.equal((await equityOf(rows, { equity_band: 0.5 })).groups.a.ppv.verdict, "similar");
  assert.equal((await equityOf(rows, {}, {})).groups.a.flag_rate.verdict, "inconclusive");
});

test("a group that is scored too low is named for its missed events, and not for its few false alarms", async () => {
  const rows = [...group("low", 40, 10, 160, 790), ...group("usual", 400, 500, 200, 1900)];
  const settings = { input: { slice_columns: "ward" }, evaluation: { threshold: 0.5 }, ...INTERVALS };
  const { shift } = (await runRows(study, rows, settings)).findings.find(({ code }) => code === "groups_differ");
  assert.deepEqual([shift.metric, shift.to], ["sensitivity", 0.2]);
});

test("a rule for every subgroup counts those that fail it besides the worst", async () => {
  const rows = [...group("a", 10, 5, 30, 40), ...group("b", 16, 5, 24, 40), ...group("c", 30, 5, 10, 40)];
  const quality_gate = { schema_version: "quality-policy/v1", slices: { worst_sensitivity_min: 0.5 } };
  const report = await runRows(study, rows, {
    input: { slice_columns: "ward" },
    evaluation: { threshold: 0.5 },
    quality_gate,
  });
  const [{ label, value, more_failing }] = report.quality_gate.rules;
  assert.deepEqual([label, value, more_failing], ["a", 0.25, 1]);
});

test("three events that are all flagged are not shown to be like the reference's, or unlike them", async () => {
  for (const found of [950, 700]) {
    const { groups } = await equityOf([...group("a", 3, 10, 0, 40), ...group("b", found, 400, 1000 - found, 2600)]);
    const { lower, verdict } = groups.a.sensitivity;
    // Wilson's lower limit for 3 of 3 is 0.4385, and the reference adds little to the error.
    assertNear(lower, 0.4385 / (found / 1000), 0.01);
    assert.equal(verdict, "inconclusive");
  }
});

test("a group that is too small, or a reference that has no flags, gives a reason and no ratio", async () => {
  const { groups } = await equityOf([
    ...group("tiny", 1, 1, 0, 1),
    ...group("a", 9, 9, 9, 9),
    ...group("b", 0, 0, 50, 50),
  ]);
  assert.deepEqual(
    [groups.tiny.flag_rate.status, groups.a.flag_rate.status],
    ["skipped_min_slice_size", "zero_in_reference"],
  );
});

test("with follow-up, a ratio is that of the subgroups' own estimates", async () => {
  const rows = followed(1200, undefined, (_, i) => ({ ward: i % 3 ? "b" : "a" }));
  const settings = { input: { ...BY_TEN, slice_columns: "ward" }, evaluation: { threshold: 0.3 }, ...INTERVALS };
  const [{ equity, slices }] = (await runRows(study, rows, settings)).models;
  const [a, b] = ["a", "b"].map((label) => 1 - slices.ward[label].metrics.specificity.estimate);
  const { estimate, lower, upper } = equity.ward.groups.a.false_positive_rate;
  assertNear(estimate, a / b, 1e-12);
  assert.ok(lower < estimate && estimate < upper);
});

test("the intervals cover the true ratio of 1, in a group with about 8 events and in one with about 150", async () => {
  const TRIALS = 200;
  const covered = {};
  for (let seed = 1; seed <= TRIALS; seed++) {
    const { random } = seeded(seed);
    const rows = Array.from({ length: 1540 }, (_, i) => {
      const prediction = expit(4 * random() - 3.4);
      return {
        ward: i < 30 ? "small" : i < 630 ? "large" : "usual",
        prediction,
        target: Number(random() < prediction),
      };
    });
    const { groups } = await equityOf(rows, { threshold: 0.3 }, { uncertainty: { resamples: 300, seed } });
    for (const [label, ratios] of Object.entries(groups)) {
      for (const [name, { lower, upper }] of Object.entries(ratios))
        covered[`${label} ${name}`] =
          (covered[`${label} ${name}`] ?? 0) + Number(lower === null || (lower <= 1 && 1 <= upper));
    }
  }
  assert.equal(Object.keys(covered).length, 10);
  for (const [name, times] of Object.entries(covered))
    assert.ok(times >= 0.9 * TRIALS && times < TRIALS, `${name}: ${times}`);
});

test("the patients who lose or gain a flag without a scanned input are listed, searched and saved", async () => {
  const rows = patients(200, expit, (_, i) => ({ sample_id: i === 7 ? "=odd" : `P${i}` }));
  await runRows(study, rows, {
    ...withModel({ x: 1, noise: 2 }, { null_fill: 0 }),
    stress: { scan: true, flipper_pairs: 0 },
    evaluation: { threshold: 0.5 },
  });
  const ids = (holds) =>
    rows
      .filter(holds)
      .map(({ sample_id }) => sample_id)
      .sort();
  const lost = ids(({ x, noise }) => x + 2 * noise >= 0 && x < 0);
  const gained = ids(({ x, noise }) => x + 2 * noise < 0 && x >= 0);
  const listed = async (request) =>
    (await study.patients({ missing: "noise", ...request })).patients.map(({ id }) => id).sort();
  assert.ok(lost.length > 5 && gained.length > 5);
  assert.deepEqual(await listed({ crossing: "lost" }), lost);
  assert.deepEqual(await listed({ crossing: "gained" }), gained);
  assert.deepEqual(
    await listed({ search: "p19" }),
    ids(({ sample_id }) => sample_id.startsWith("P19")),
  );

  const saved = parseCsv(await (await study.patientList({ missing: "noise", crossing: "lost", limit: 2 })).text());
  assert.deepEqual(saved.map(({ id }) => id).sort(), lost);
  assert.ok(saved.every((row) => row["model decision"] === "flagged" && row["model without noise"] < 0.5));
  assert.match(await (await study.patientList({ search: "odd" })).text(), /^'=odd,/m);
  assert.match(await refusalOf(study.patients({ missing: "target" })), /No model takes "target"/);
});

test("the brief words each criterion, quotes the receipt, and is not repeated by the report that it opens", async () => {
  const rows = [...group("a", 3, 10, 0, 40), ...group("b", 150, 297, 50, 450)];
  const place = workplace({
    "c.csv": table(rows),
    "gate.json": {
      schema_version: "quality-policy/v1",
      min_samples: 1000,
      metric: { flag_rate: { max: 0.25 }, sensitivity: { min: 0.7537 } },
      slices: { critical: { a: { column: "ward", value: "a", metric: "sensitivity", min: 0.9 } } },
      stress: { resiliency: { min: 0.9 } },
    },
  });
  await place.wardcheck(
    1,
    "evaluate c.csv --threshold 0.5 --slice ward --quality-policy gate.json --output-dir out --intended-use",
    "<b>Calls",
  );
  const [brief, whole] = ["evaluation_brief", "evaluation"].map(
    (name) => parseHTML(place.text(`out/${name}.html`)).document,
  );
  const lines = (document, selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  assert.deepEqual(lines(brief, ".criteria li > :last-child"), [
    "Flags at most 25% of patients, at a threshold of 0.5: not met, 46.0%.",
    "Sensitivity is at least 75.37%, at a threshold of 0.5: not met, 75.36946%, but its interval crosses the bound.",
    "Resiliency is at least 0.9: cannot be judged, not run.",
    "At least 1,000 patients: met, 1,000.",
    "Sensitivity is at least 90% where ward is a: met on its estimate, 100.0%, but that group has too few events to judge.",
  ]);
  assert.ok(brief.body.textContent.includes("Intended use. <b>Calls"));
  assert.ok(brief.body.textContent.includes(place.json("out/evaluation_receipt.json").integrity.payload_sha256));
  assert.equal(whole.querySelector("section").innerHTML.length, brief.querySelector("section").innerHTML.length);
  for (const selector of [".findings li", ".chart figcaption strong"])
    assert.deepEqual([...new Set(lines(whole, selector))], lines(whole, selector));
});

test("a release names a capacity and not the threshold that it chose, and sites with the same capacity pool", async () => {
  const place = workplace({
    "policy.json": { schema_version: "release-policy/v1", id: "p", enabled: true, require_privacy_audit: false },
  });
  const release = async (site, n, capacity) => {
    place.write(`${site}.csv`, table(patients(n)));
    await place.wardcheck(
      0,
      `evaluate ${site}.csv --capacity ${capacity} --resamples 50 --release-policy policy.json --output-dir ${site}`,
    );
    return `${site}/evaluation_receipt.shareable.json`;
  };
  const [north, south, east] = [
    await release("north", 500, 0.4),
    await release("south", 900, 0.4),
    await release("east", 700, 0.3),
  ];
  const { threshold, capacity, metrics } = place.json(north).shareable.evaluation;
  assert.deepEqual([threshold, capacity, metrics.flag_rate, metrics.net_benefit], [null, 0.4, 0.4, undefined]);
  assert.match(place.text(north.replace(".json", ".md")), /to flag at most 40.0%/);
  await place.wardcheck(0, `aggregate ${north} ${south} --assume-disjoint-sites --out pooled.json`);
  assert.equal(place.json("pooled.json").capacity, 0.4);
  const { stderr } = await place.wardcheck(2, `aggregate ${north} ${east} --assume-disjoint-sites --out other.json`);
  assert.match(stderr, /differ in their capacity/);
});
