// Follow-up, from the files to updates and releases. Its arithmetic is tested in the core.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { BY_TEN, followed, formulaFile, runRows, table, withFormula, withModel } from "./made-up.js";
import { assertNear, fixture, open, predictionsOf, refusalOf, runOn, workplace } from "./support.js";

const study = await open();
const ROWS = followed(600);
const changed = (more) => followed(600, undefined, more);
const run = (rows, { input, ...settings } = {}) =>
  runRows(study, rows, { ...settings, input: { ...BY_TEN, ...input } });
const estimates = ({ models: [{ metrics }] }) => Object.values(metrics).map(({ estimate }) => estimate);
const cleanRows = async () => (await predictionsOf(study)).filter((row) => row.variant_name === "clean");
const dateAfter = (days) => new Date(Date.UTC(2020, 0, 1 + days)).toISOString().slice(0, 10);

function assertAllNear(actual, expected, tolerance) {
  assert.equal(actual.length, expected.length);
  for (const [i, value] of expected.entries()) assertNear(actual[i], value, tolerance, `number ${i}:`);
}

test("the published figures for the German breast cancer cohort are matched", async () => {
  const formula = `define:
  n: min(nodes, 19)
  lp: 0.342*(20 < size <= 50) + 0.574*(size > 50) + 0.304*n - 0.811*rcs(n, 1, 0, 1, 9) + 0.362*(grade == 3)
predict: 1 - 0.804^exp(lp)`;
  const { models } = await runOn(
    study,
    { "gbsg.csv": readFileSync(fixture("gbsg.csv")), "rotterdam.yaml": formulaFile(formula) },
    {
      input: { path: "gbsg.csv", target_column: "status", time_column: "rfstime", time_unit: "days", horizon: "5y" },
      models: ["rotterdam.yaml"],
    },
  );
  const printed = {
    c_index: 0.65,
    c_uno: 0.64,
    auroc: 0.68,
    oe_ratio: 1.02,
    calibration_slope: 1.06,
    ici: 0.03,
    brier: 0.22,
    scaled_brier: 0.1,
  };
  for (const [name, value] of Object.entries(printed)) assertNear(models[0].metrics[name].estimate, value, 0.005, name);
});

test("lengths in any unit, two dates, a second table, the usual words and chances of survival all agree", async () => {
  const inDays = changed(({ time, prediction }) => ({
    time: Math.round(100 * time),
    prediction: prediction.toFixed(2),
  }));
  const evaluation = { threshold: 0.1 };
  const expected = estimates(await run(inDays, { input: { horizon: "730.5" }, evaluation }));
  const dated = ({ time }, i) => ({ began: `${dateAfter(i)} 23:00`, ended: dateAfter(i + time) });
  const outcomes = table(inDays.map(({ time, target }, i) => ({ sample_id: `now${i}`, days: time, target })).reverse());
  const ways = [
    [() => ({}), { time_unit: "days", horizon: "2 Years" }],
    [({ time }) => ({ time: time / 365.25 }), { time_unit: "years", horizon: "24mo" }],
    [dated, { time_column: undefined, start_column: "began", end_column: "ended", horizon: "2y" }],
    [dated, { time_column: undefined, start_column: "began", end_column: "ended", time_unit: "years", horizon: "2" }],
    [
      ({ time, target }, i) => ({
        began: dateAfter(i),
        seen: target ? ["", dateAfter(i)][i % 2] : dateAfter(i + time),
        died: target ? dateAfter(i + time) : "",
      }),
      { time_column: undefined, start_column: "began", end_column: "seen", event_date_column: "died", horizon: "2y" },
    ],
    [({ target }, i) => ({ target: target ? "dead" : ["alive", "lost"][i % 2] }), { also_censored: ["Lost"] }],
    [() => ({ target: "" }), { outcomes_path: "outcomes.csv", time_column: "days" }],
    [({ target }) => ({ target: ["Alive", "DEAD"][target] }), {}],
    [({ target }) => ({ target: target + 1 }), { class_labels: [1, 2] }],
    [({ prediction }) => ({ prediction: (1 - prediction).toFixed(2) }), { score_is: "survival" }],
  ];
  for (const [change, input] of ways) {
    const rows = inDays.map((row, i) => ({ ...row, ...change(row, i) }));
    const report = await run(rows, {
      files: { "outcomes.csv": outcomes },
      input: { horizon: "730.5", ...input },
      evaluation,
    });
    assertAllNear(estimates(report), expected, 1e-9);
  }
});

test("what would have to be guessed is refused, with the way out", async () => {
  const atThird = (cells) => (_, i) => i === 3 && cells;
  const DATES = { time_column: undefined, start_column: "began", end_column: "ended" };
  const dated = (cells) => (_, i) => ({ began: "2020-01-01", ended: "2021-01-01", ...(i === 3 && cells) });
  const cases = [
    [/Give the horizon .* longest follow-up in cohort.csv is 24.99/, undefined, { horizon: undefined }],
    [/nothing says whether column "time" is in days, months or years/, undefined, { horizon: "5y" }],
    [/must be a number above 0/, undefined, { horizon: "6m", time_unit: "days" }],
    [/must be a number above 0/, undefined, { horizon: "0" }],
    [/1 year, which is 365.25 days.* give 365 days/, () => ({ time: 365 }), { horizon: "1y", time_unit: "days" }],
    [/"now3".* follow-up of "-1"/, atThird({ time: -1 })],
    [/"now3".* missing follow-up in column "time"/, atThird({ time: "NA" })],
    [/holds dates, and not lengths/, () => ({ time: "2020-01-01" })],
    [/"now3".* negative follow-up/, dated({ ended: "2019-12-31" }), DATES],
    [/"now3".* stand-in for no date/, dated({ ended: "9999-12-31" }), DATES],
    [/another for its end/, dated(), { ...DATES, end_column: undefined }],
    [/Give follow-up one way/, dated(), { ...DATES, time_column: "time" }],
    [/A horizon .* needs each patient's follow-up/, undefined, { time_column: undefined }],
    [/A survival task needs/, undefined, { time_column: undefined, horizon: undefined, task_type: "survival" }],
    [/"time" cannot be both the follow-up and a model's scores/, undefined, { prediction_column: "time" }],
    [
      /left to judge the model, none was followed to the horizon/,
      ({ time }) => ({ split: time < 8 ? "test" : "train" }),
      { split_column: "split" },
    ],
    [
      /has "lost", which is none of the classes .* means censored/,
      atThird({ target: "lost" }),
      { class_labels: [0, 1] },
    ],
    [/"1" cannot both mean censored/, undefined, { class_labels: [0, 1], also_censored: [1] }],
    [
      /"now3".* no date in column "ended", nor one of an event/,
      (_, i) => ({ ...dated({ ended: "" })(_, i), died: "" }),
      { ...DATES, event_date_column: "died" },
    ],
    [/makes the task survival, but the task .* is binary/, undefined, { task_type: "binary" }],
    [/"0", "1", "2", and it is unclear which is the event/, atThird({ target: 2 })],
    [/unclear which is the event/, ({ target }) => ({ censored: 1 - target }), { target_column: "censored" }],
  ];
  for (const [phrase, change, input] of cases) assert.match(await refusalOf(run(changed(change), { input })), phrase);
  const monitor = { by: "began:month", baseline_until: "2020-01-31" };
  assert.match(await refusalOf(run(changed(dated()), { monitor })), /Monitoring .* with follow-up/);
  const { exclusions } = await run(changed(atThird({ time: "" })), { input: { exclude_incomplete: true } });
  assert.deepEqual(
    exclusions.map(({ n }) => n),
    [1],
  );
});

test("follow-up is proposed from its usual names, and not from an input that has to do with time", async () => {
  const proposed = async (name) => {
    const rows = ROWS.map(({ time, target, prediction }, i) => ({
      status: target,
      [name]: time,
      prediction,
      smoker: i % 2,
    }));
    await study.setFile("table.csv", new Blob([table(rows)]));
    return study.propose({ input: { path: "table.csv" } });
  };
  for (const name of ["time", "futime", "Follow-up (days)", "OS_MONTHS", "survival time", "time_to_event", "years"]) {
    const proposal = await proposed(name);
    assert.deepEqual([proposal["input.target_column"], proposal["input.time_column"]], [["status"], name]);
  }
  assert.equal((await proposed("OS_MONTHS"))["input.time_unit"], "months");
  for (const name of [
    "time_in_hospital",
    "age_years",
    "days_since_surgery",
    "follow_up_visits",
    "year",
    "survival_prob",
  ])
    assert.equal((await proposed(name))["input.time_column"], undefined, name);
});

test("a column named for five years is proposed as scores, and never as the outcome", async () => {
  await study.setFile(
    "r.csv",
    new Blob([
      table(ROWS.map(({ time, target, prediction }) => ({ time, status: target + 1, surv_5y: 1 - prediction }))),
    ]),
  );
  assert.deepEqual(await study.propose({ input: { path: "r.csv" } }), {
    "input.prediction_column": ["surv_5y"],
    "input.target_column": ["status"],
    "input.time_column": "time",
    "input.score_is": "survival",
  });
});

test("risks that crowd against 1 do not run backwards", async () => {
  const { models } = await run(ROWS, withFormula("1 - 0.8^exp(x + 6)"));
  assert.ok(models[0].metrics.calibration_slope.estimate > 0);
});

test("a subgroup whose follow-up ends early has a reason in place of its numbers", async () => {
  const rows = changed(({ time }, i) => ({ ward: time < 6 && i % 2 ? "new" : "old" }));
  const { models } = await run(rows, {
    input: { slice_columns: "ward" },
    uncertainty: { resamples: 30, include_slices: true },
  });
  assert.deepEqual(
    Object.values(models[0].slices.ward).map(({ metrics }) => metrics.oe_ratio.status),
    ["follow_up_ends_early", "evaluated"],
  );
});

test("a table that lists only the events leaves follow-up to the cohort's own column", async () => {
  const files = {
    "events.csv": table(
      ROWS.flatMap(({ time, target }, i) => (target ? [{ sample_id: `now${i}`, time, days: time, target }] : [])),
    ),
  };
  const input = { outcomes_path: "events.csv", absent_outcome: 0 };
  assert.deepEqual(estimates(await run(ROWS, { files, input })), estimates(await run(ROWS)));
  assert.match(
    await refusalOf(run(ROWS, { files, input: { ...input, time_column: "days" } })),
    /"days" is only in events.csv/,
  );
});

test("a group of scores that no one was followed in has no point, and is not quoted", async () => {
  const rows = followed(
    2000,
    () => 0.2,
    ({ x, time }) => x > 0.5 && time > 1 && { time: 1, target: 0 },
  );
  const { models, findings } = await run(rows, { uncertainty: { resamples: 50 } });
  assert.equal(models[0].risk_curves[0].calibration_groups.length, 9);
  assert.deepEqual(findings.find(({ subject }) => subject === "calibration_slope").risks, []);
});

test("with no events, O/E has Poisson's interval over the time followed, and the risks are found too high", async () => {
  const rows = changed(() => ({ target: 0 }));
  const { models, findings } = await run(rows, { uncertainty: { resamples: 50 } });
  const due = rows.reduce((sum, { prediction, time }) => sum + prediction * Math.min(1, time / 10), 0);
  assertNear(models[0].metrics.oe_ratio.upper, -Math.log(0.025) / due, 1e-9);
  assert.ok(findings.some(({ code }) => code === "risks_too_high"));
});

test("the C index of many events keeps its percentiles, though hardly anyone is event-free", async () => {
  const rows = changed(({ time }, i) => (i === 0 ? { time: 11 } : { time: Math.min(time, 9 + i / 1000), target: 1 }));
  assert.equal(
    (await run(rows, { uncertainty: { resamples: 50 } })).models[0].metrics.c_index.method,
    "percentile_bootstrap",
  );
});

test("the membership audit does not take shorter follow-up for a leak", async () => {
  const isTest = (i) => i % 2 === 1;
  const rows = followed(6000, undefined, ({ time }, i) => ({
    split: isTest(i) ? "test" : "train",
    ...(isTest(i) && i % 8 !== 1 && time > 1 && { time: 1, target: 0 }),
  }));
  const { member_advantage, by_chance } = (await run(rows, { input: { split_column: "split" } })).models[0]
    .membership_audit;
  assert.ok(member_advantage < by_chance && by_chance < 0.12, `${member_advantage} against ${by_chance}`);
});

test("patients who left cannot hide a small count that the Brier score would give back", async () => {
  const some = (n, row) => Array.from({ length: n }, (_, i) => ({ ...row, prediction: row.prediction + i * 1e-6 }));
  const [high, low] = [0.999, 0.0005];
  const rows = (wrong) => [
    ...some(100, { prediction: high, time: 3, target: 1 }),
    ...some(100, { prediction: low, time: 12, target: 0 }),
    ...some(13, { prediction: high, time: 1, target: 0 }),
    ...some(wrong, { prediction: high, time: 12, target: 0 }),
  ];
  const release = { schema_version: "release-policy/v1", id: "p", enabled: true, require_privacy_audit: false };
  for (const wrong of [2, 5]) {
    await study.proposeRelease((await run(rows(wrong), { evaluation: { threshold: 0.0001 }, release })).study);
    const { metrics } = JSON.parse((await study.recordRelease(null)).receipt).shareable.evaluation;
    assert.equal("brier" in metrics, wrong === 5);
  }
});

test("a linear predictor in ONNX ranks as its risks do, and two models are compared without DeLong", async () => {
  const { models, comparisons, notices } = await run(ROWS, {
    ...withModel({ x: 1 }, {}, "Identity"),
    input: { prediction_column: "prediction" },
    uncertainty: { resamples: 30 },
  });
  assertNear(models[0].metrics.c_uno.estimate, models[1].metrics.c_uno.estimate, 1e-5);
  assert.equal(models[0].metrics.oe_ratio.status, "not_a_probability");
  assert.ok(notices.some(({ code }) => code === "ranking_score"));
  assert.equal(comparisons[0].metrics.auroc.test, "permutation");
});

test("a stress is measured as a study of the changed scores is, and flipper starts from the event-free", async () => {
  const formula = withFormula("logistic(x + z)", "missing: {z: 0}");
  const rows = changed((_, i) => ({ z: (i % 5) - 2 }));
  const { models } = await run(rows, { ...formula, stress: { feature: "z", blackout_rate: 1 } });
  const ends = await study.query("paths", { model: 0 });
  const rowOf = (id) => rows[Number(id.slice(3))];
  assert.ok(
    ends.length > 0 &&
      ends.every(({ from, to }) => rowOf(from).time >= 10 && rowOf(to).target === 1 && rowOf(to).time <= 10),
  );
  assertNear(
    models[0].stress_effects.blackout.primary.estimate,
    (await run(rows)).models[0].metrics.auroc.estimate,
    1e-12,
  );
});

test("a reference that only leaves sooner shows no drift, and a censored patient has no label", async () => {
  const sooner = followed(4000, undefined, ({ time }, i) => i % 2 && time > 3 && { time: 3, target: 0 });
  const report = await run(followed(4000), { reference: sooner });
  assertNear(report.reference_follow_up.observed_risk.estimate, report.follow_up.observed_risk.estimate, 0.02);
  assert.ok(report.reference_follow_up.events < 0.8 * report.follow_up.events);
  assert.equal((await cleanRows()).filter(({ label }) => label === "").length, report.follow_up.censored_early);
});

for (const score_is of ["risk", "survival"]) {
  const sign = score_is === "risk" ? 1 : -1;
  const scorers = {
    "a column": { input: { prediction_column: "given" } },
    "a formula": withFormula(`logistic(${sign} * x)`),
    "an ONNX file": withModel({ x: sign }),
  };
  for (const [what, { input, ...model }] of Object.entries(scorers)) {
    test(`${what} that gives ${score_is} is updated to a file and SQL whose O/E and slope are 1`, async () => {
      const given = ({ prediction }) => ({ given: sign > 0 ? prediction : 1 - prediction });
      const rows = followed(1500, (risk) => 0.1 + 0.3 * risk, given);
      const old = await run(rows, { ...model, input: { ...input, score_is }, update: { method: "auto" } });
      const { name, update, metrics } = old.models[0];
      assert.deepEqual([update.method, update.slope.estimate], ["logistic", metrics.calibration_slope.estimate]);
      const [{ files }] = await study.updatedModels();
      const path = [...files.keys()].find((file) => !file.endsWith(".json"));
      const { models } = await run(rows, {
        files: Object.fromEntries(files),
        models: [{ path, name: "new" }],
        input: { score_is },
      });
      assertAllNear([models[0].metrics.oe_ratio.estimate, models[0].metrics.calibration_slope.estimate], [1, 1], 1e-4);
      const query = new DatabaseSync(":memory:").prepare(
        `SELECT ${update.handover.sql} AS risk FROM (SELECT ? AS "${name}")`,
      );
      const bySql = rows.map((row) => query.get(row.given).risk);
      assertAllNear(
        (await cleanRows()).map((row) => Number(row.new)),
        bySql,
        1e-5,
      );
      for (const { old_score, new_risk } of update.handover.test_values)
        assertNear(query.get(old_score).risk, new_risk, 5e-7);
    });
  }
}

test("a release names its horizon and holds no count or curve of follow-up, and only one horizon pools", async () => {
  const place = workplace({
    "policy.json": { schema_version: "release-policy/v1", id: "p", enabled: true, require_privacy_audit: false },
  });
  const release = async (site, n, flags) => {
    place.write(`${site}.csv`, table(followed(n)));
    await place.wardcheck(
      0,
      `evaluate ${site}.csv --time time --time-unit months ${flags} --resamples 50 --release-policy policy.json --output-dir ${site}`,
    );
    return `${site}/evaluation_receipt.shareable.json`;
  };
  const [north, south, east] = [
    await release("north", 500, "--horizon 12"),
    await release("south", 900, "--horizon 1y"),
    await release("east", 700, "--horizon 6"),
  ];
  assert.deepEqual(place.json(north).shareable.evaluation.horizon, {
    length: 12,
    unit: "months",
    with_competing_events: false,
  });
  assert.doesNotMatch(place.text(north), /censored|event_free|observed_risk|at_risk/);
  assert.match(place.text("north/evaluation_receipt.shareable.md"), /by 12 months/);
  await place.wardcheck(0, `aggregate ${north} ${south} --assume-disjoint-sites --out pooled.json`);
  assert.equal(place.json("pooled.json").pooled.c_uno.n_sites, 2);
  const { stderr } = await place.wardcheck(2, `aggregate ${north} ${east} --assume-disjoint-sites --out other.json`);
  assert.match(stderr, /differ in their horizon/);
});
