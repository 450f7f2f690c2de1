// Monitoring, from a dated table to the report.
import assert from "node:assert/strict";
import { test } from "node:test";
import { monthLabel, months, runMonths, STEADY } from "../simulations/months.js";
import { at, runLog } from "./logs.js";
import { table, withModel } from "./made-up.js";
import { assertNear, bruteAuroc, open, workplace } from "./support.js";

const study = await open();
const run = (rows, settings) => runMonths(study, rows, settings);
const monitorOf = async (rows, settings) => (await run(rows, settings)).models[0].monitor;
const seriesOf = ({ series }, measure, input = null, group = null) =>
  series.find((one) => one.measure === measure && one.input === input && one.group === group);
const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
const pluck = (rows, name) => rows.map((row) => row[name]);
const codesOf = ({ findings }) => findings.filter(({ question }) => question === "working").map(({ code }) => code);

const from = (first, change, last = 99) => ({ fault: (row, month) => month >= first && month <= last && change(row) });
const assay = (row) => row.ward === "w1" && { x: row.x + 1.2 };
const noLab = () => ({ lab: "" });
const GATE = { quality_gate: { schema_version: "quality-policy/v1", monitor: { max_alarms: 0 } } };

test("each period's values are those of its own rows", async () => {
  const rows = months(1, { count: 14 });
  const monitor = await monitorOf(rows, { evaluation: { threshold: 0.2 } });
  const own = rows.filter(({ date, ward }) => date.startsWith("2024-02") && ward === "w2");
  const expected = [
    ["auroc", null, bruteAuroc(pluck(own, "target"), pluck(own, "prediction"))],
    ["oe_ratio", null, mean(pluck(own, "target")) / mean(pluck(own, "prediction"))],
    ["flag_rate", null, mean(own.map(({ prediction }) => prediction >= 0.2))],
    ["mean_score", null, mean(pluck(own, "prediction"))],
    ["mean", "lab", mean(pluck(own, "lab").filter(Boolean))],
    ["missing_share", "lab", mean(own.map(({ lab }) => lab === ""))],
  ];
  for (const [measure, input, value] of expected)
    assertNear(seriesOf(monitor, measure, input, "w2").values[13], value, 1e-12, measure);
  const baseline = rows.filter(({ date }) => date < "2024");
  assert.deepEqual(monitor.baseline, {
    until: "2023-12-31",
    n: 6000,
    events: baseline.filter(({ target }) => target).length,
  });
  assertNear(seriesOf(monitor, "mean", "x").baseline, mean(pluck(baseline, "x")), 1e-12);
});

test("any primary metric is the report's own for those rows", async () => {
  const rows = months(2, { count: 13 });
  const regression = rows.map((row) => ({
    ...row,
    target: 10 * row.truth + Number(row.lab || 1),
    prediction: 9 * row.prediction + 1,
  }));
  const cases = [
    ...["brier", "log_loss", "sensitivity", "npv", "net_benefit", "accuracy"].map((name) => [rows, name]),
    ...["average_precision", "f1", "scaled_brier", "calibration_slope", "calibration_intercept"].map((name) => [
      rows,
      name,
    ]),
    ...["rmse", "mae", "mean_error", "r2", "calibration_slope"].map((name) => [regression, name]),
  ];
  for (const [own, primary_metric] of cases) {
    const [model] = (
      await run(own, { input: { slice_columns: "date:month" }, evaluation: { threshold: 0.2, primary_metric } })
    ).models;
    assertNear(
      seriesOf(model.monitor, primary_metric).values[12],
      model.slices["date:month"]["2024-01"].metrics[primary_metric].estimate,
      1e-9,
      primary_metric,
    );
  }
});

test("adding later periods never changes an earlier alarm", async () => {
  let compared = 0;
  for (let seed = 1; seed <= 6; seed++) {
    const fault = (row, month) => ({
      x: row.x + (month >= 12 + seed && row.ward === "w0" ? 0.5 : 0),
      truth: row.truth * (month === 14 || month > 19 ? 0.5 : 1),
      ...(month >= 17 && row.ward === "w3" && { ward: "a new ward", route: "drone" }),
    });
    const rows = months(seed, { size: 300, fault, stay: seed % 2 ? 1 : 3 });
    const settings = { uncertainty: { enabled: false, cluster_column: seed % 2 ? undefined : "patient" } };
    const { alarms } = await monitorOf(rows, settings);
    for (const end of [13, 15, 18, 21].map(monthLabel)) {
      const earlier = (
        await monitorOf(
          rows.filter(({ date }) => date < end),
          settings,
        )
      ).alarms;
      assert.deepEqual(
        earlier,
        alarms.filter(({ period }) => period < end),
        `seed ${seed}, before ${end}`,
      );
      compared += earlier.length;
    }
  }
  assert.ok(compared > 30);
});

test("steady years seldom raise an alarm", async () => {
  let alarmed = 0;
  for (const [design, settings] of Object.values(STEADY)) {
    for (let seed = 1; seed <= 6; seed++)
      alarmed += Number((await monitorOf(months(seed, design), settings)).alarms.length > 0);
  }
  assert.ok(alarmed <= 3, `${alarmed} years`);
});

test("a metric that is no mean raises its alarm, and has no value in a period with few events", async () => {
  const unrelated = from(12, () => ({ truth: 0.12 }));
  for (const primary_metric of ["average_precision", "f1", "calibration_slope", "scaled_brier"]) {
    const rows = months(3, { count: 16, wards: [20, 1], size: 800, ...unrelated });
    const monitor = await monitorOf(rows, { evaluation: { threshold: 0.2, primary_metric } });
    const alarm = monitor.alarms.find(({ measure, group }) => measure === primary_metric && group === null);
    assert.equal(alarm?.since, "2024-01", primary_metric);
    assert.ok(
      rows.filter(({ date, ward, target }) => date.startsWith("2024-01") && ward === "w1" && target).length < 10,
    );
    assert.equal(seriesOf(monitor, primary_metric, null, "w1").values[12], null);
  }
});

test("one wild value or one long stay raises nothing", async () => {
  const rows = months(3, { count: 14 });
  const wild = rows.with(-1, { ...rows.at(-1), lab: 1e6 });
  assert.deepEqual((await monitorOf(wild)).alarms, []);
  const long = [...rows, ...Array(150).fill({ ...rows.at(-1), lab: "" })];
  assert.deepEqual((await monitorOf(long, { uncertainty: { enabled: false, cluster_column: "patient" } })).alarms, []);
  assert.notDeepEqual((await monitorOf(long)).alarms, [], "as 150 patients, they would");
});

test("one cause makes one finding, in the group that explains it", async () => {
  const sexed = (rows) => rows.map((row, i) => ({ ...row, sex: i % 2 }));
  const settings = { input: { slice_columns: ["sex", "ward"] } };
  const placesOf = async (design) =>
    (await monitorOf(sexed(months(4, design)), settings)).episodes.map(({ group, since }) => [
      group,
      monthLabel(since),
    ]);
  assert.deepEqual(await placesOf(from(15, assay)), [["w1", "2024-04"]]);
  assert.deepEqual(await placesOf(from(15, noLab)), [[null, "2024-04"]]);
});

test("a month on another scale is one ended finding, and no fall in AUROC", async () => {
  const { alarms, episodes } = await monitorOf(months(14, { count: 18, ...from(15, (row) => ({ x: row.x - 3 }), 15) }));
  assert.deepEqual(
    episodes.map(({ group, since, stands }) => [group, since, stands]),
    [[null, 15, false]],
  );
  assert.ok(!pluck(alarms, "measure").includes("auroc"));
});

test("two changes that start together are kept apart if their places differ", async () => {
  const both = (row) => ({ truth: row.truth / 3, ...(row.ward === "w2" && noLab()) });
  const { episodes, series } = await monitorOf(months(17, { size: 1000, count: 18, ...from(12, both) }));
  const told = episodes.map(({ group, changes }) => [group, series[changes[0].series].measure]);
  assert.deepEqual(told.toSorted(), [
    [null, "oe_ratio"],
    ["w2", "missing_share"],
  ]);
});

test("a model that stops scoring raises an alarm, and one whose outcomes stop needs investigation", async () => {
  const blank = (name) => months(16, { count: 20 }).map((row) => (row.date > "2024-02" ? { ...row, [name]: "" } : row));
  const silent = await run(blank("prediction"), { ...GATE, input: { exclude_incomplete: true } });
  const [{ measure, period, value }] = silent.models[0].monitor.alarms;
  assert.deepEqual([measure, period, value, silent.quality_gate.status], ["unscored_share", "2024-02", 1, "fail"]);
  assert.equal((await run(blank("target"), GATE)).quality_gate.status, "investigate");
});

test("an alarm must matter, by the user's measure of that", async () => {
  const rows = months(5, { size: 2000, count: 18, ...from(12, (row) => ({ x: row.x + 0.1 })) });
  const alarmed = async (monitor) =>
    (await monitorOf(rows, { input: { slice_columns: [] }, monitor })).alarms.some(({ input }) => input === "x");
  assert.deepEqual([await alarmed({}), await alarmed({ least_mean_change: 0.05 })], [false, true]);
});

test("the gate fails while an alarm stands, and passes once the fault is mended", async () => {
  const rows = months(6, { count: 17, ...from(14, noLab, 15) });
  const gateOn = async (end) =>
    (
      await run(
        rows.filter(({ date }) => date < end),
        GATE,
      )
    ).quality_gate.status;
  assert.deepEqual(
    [await gateOn("2024"), await gateOn("2024-03"), await gateOn("2024-05"), await gateOn("2025")],
    ["investigate", "pass", "fail", "pass"],
  );
  const { alarms, standing } = await monitorOf(rows);
  assert.deepEqual(
    [alarms[0], standing],
    [
      {
        ...alarms[0],
        measure: "missing_share",
        input: "lab",
        group: null,
        period: "2024-03",
        since: "2024-03",
        value: 1,
      },
      0,
    ],
  );
});

test("outcomes that are not all in are not judged, and the rest of the report leaves those rows out", async () => {
  // In the last month only the events are known. An extract shows the others as blank, or as 0 for all but the quickest.
  const rows = months(7, { count: 15, size: 1000 });
  const late = (row) => row.date >= "2024-03";
  const blank = await run(rows.map((row) => (late(row) && !row.target ? { ...row, target: "" } : row)));
  assert.deepEqual([blank.models[0].monitor.alarms, codesOf(blank)], [[], ["monitor_quiet", "outcomes_awaited"]]);
  assert.equal(blank.exclusions[0].code, "outcome_awaited");
  assertNear(seriesOf(blank.models[0].monitor, "mean", "x").values[14], mean(pluck(rows.filter(late), "x")), 1e-12);

  const zeroed = rows.map((row) => (late(row) ? { ...row, target: 0 } : row));
  assert.equal((await monitorOf(zeroed)).alarms[0].measure, "oe_ratio");
  const lagged = await run(zeroed, { monitor: { outcome_lag: "28d" } });
  assert.deepEqual(lagged.models[0].monitor.alarms, []);
  assert.deepEqual(lagged.models[0].metrics, (await run(rows.filter((row) => !late(row)))).models[0].metrics);
});

test("gaps, a partial period and a new group are said, and raise nothing", async () => {
  const rows = months(8, { count: 17, ...from(13, (row) => row.ward === "w3" && { ward: "x-ray" }) });
  const report = await run(rows.filter(({ date }) => !date.startsWith("2024-03") && date < "2024-05-04"));
  const { periods, alarms, overview } = report.models[0].monitor;
  assert.deepEqual(pluck(periods.slice(12), "status"), ["judged", "judged", "empty", "judged", "partial"]);
  assert.deepEqual([alarms, overview.at(-1).status], [[], "not_in_baseline"]);
  assert.deepEqual(codesOf(report), ["monitor_quiet", "period_partial", "periods_empty", "groups_new", "groups_gone"]);
});

test("weeks are ISO's, and a baseline may end inside a period", async () => {
  const rows = months(9, { count: 14 });
  const weeks = (await monitorOf(rows, { monitor: { by: "date:week" } })).periods;
  assert.deepEqual(
    [weeks[0].label, weeks[0].last_day, weeks[53].label, weeks[53].status],
    ["2022-W52", "2023-01-01", "2024-W01", "judged"],
  );
  const { baseline, periods } = await monitorOf(rows, {
    monitor: { by: "date:quarter", baseline_until: "2023-10-15" },
  });
  const before = rows.filter(({ date }) => date <= "2023-10-15").length;
  assert.deepEqual([baseline.n, periods[3].label, periods[3].n], [before, "2023-Q4", 6000 - before]);
});

test("a reference, or the table's own early rows, is the same baseline", async () => {
  const rows = months(10, { count: 16, ...from(14, assay) }).map((row, i) => ({ ...row, sample_id: i }));
  const { alarms } = await monitorOf(rows);
  const monitor = { baseline_until: undefined };
  const own = await run(rows, { monitor, diagnostics: { reference_where: ["date<2024-01-01"] } });
  const files = { "then.csv": table(rows.slice(0, 6000)) };
  const apart = await run(rows.slice(6000), { monitor, files, diagnostics: { reference_path: "then.csv" } });
  assert.ok(alarms.length > 0);
  assert.deepEqual([own.models[0].monitor.alarms, own.n_samples, own.exclusions], [alarms, 2000, []]);
  assert.deepEqual(own.models, apart.models);
});

test("a model's inputs are watched unasked, and each label of several has its measures", async () => {
  const rows = months(11, { count: 14, ...from(12, assay) });
  const unlisted = { diagnostics: { numeric_metadata: [], categorical_metadata: [] }, stress: { flipper_pairs: 0 } };
  assert.ok((await monitorOf(rows, { ...withModel({ x: 1 }), ...unlisted })).alarms.some(({ input }) => input === "x"));
  const steady = months(12, { count: 14 });
  const labelled = steady.map((row, i) => ({ ...row, second: i >= 6000 ? 0 : row.target, risk: row.prediction }));
  const { alarms } = await monitorOf(labelled, {
    input: { target_column: ["target", "second"], prediction_columns: ["prediction", "risk"] },
  });
  assert.deepEqual([...new Set(alarms.map(({ measure, category }) => `${measure} ${category}`))], ["oe_ratio second"]);
});

test("a log's scores whose window is incomplete are still watched", async () => {
  const scores = Array.from({ length: 2800 }, (_, i) => [
    `s${i >> 1}`,
    0.24 * i - 48,
    i >= 2100 ? 0.9 : (1 + (i % 7)) / 20,
  ]);
  const events = scores.filter((_, i) => i % 10 === 1).map(([id, hour]) => [id, hour + 1]);
  const monitor = { by: "scored:week", baseline_until: "2024-03-24" };
  const { models, exclusions } = await runLog(study, { scores, events, monitor, input: { data_end: at(456) } });
  assert.deepEqual(pluck(models[0].monitor.periods, "status"), [
    "baseline",
    "baseline",
    "outcomes_awaited",
    "outcomes_awaited",
  ]);
  assert.deepEqual(
    [pluck(models[0].monitor.alarms, "measure"), exclusions[0].code],
    [["flag_rate", "mean_score"], "window_incomplete"],
  );
});

const REFUSALS = [
  [{ baseline_until: undefined }, /needs a baseline/, "2023-07-31"],
  [{ baseline_until: "2022-12-31" }, /No row lies in the baseline/, "2023-07-31"],
  [{ by: "date" }, /week, month and quarter/, "date:week"],
  [{ outcome_lag: 30 }, /no unit/, "30h"],
  [{ by: "ward:month" }, /must hold dates/],
];

test("a setting that cannot work is refused with its way out", async () => {
  for (const [monitor, phrase, mend] of REFUSALS) {
    const { message, mends } = await run(months(1, { count: 14, size: 20 }), { monitor }).then(
      () => assert.fail(String(phrase)),
      (error) => error,
    );
    assert.match(message, phrase);
    assert.equal(mends[0]?.value, mend);
  }
});

test("a scheduled command fails on an alarm, and its sentence can be checked by hand", async () => {
  const rows = months(13, { count: 16, ...from(14, (row) => row.ward === "w1" && noLab(row)) });
  const settings = {
    input: { path: "m.csv", slice_columns: "ward", metadata_columns: "lab" },
    monitor: { by: "date:month", baseline_until: "2023-12" },
    uncertainty: { enabled: false },
    ...GATE,
  };
  const place = workplace({ "m.csv": table(rows), "s.json": JSON.stringify(settings) });
  const { stdout } = await place.wardcheck(1, "run s.json --output-dir out");
  const usual =
    100 * mean(rows.filter(({ date, ward }) => date < "2024" && ward === "w1").map(({ lab }) => lab === ""));
  assert.ok(
    stdout.includes(
      `Where ward is w1, the share with lab missing went from ${usual.toFixed(1)}% to 100.0% since 2024-03.`,
    ),
    stdout,
  );
});
