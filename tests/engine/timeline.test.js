// A log of scores and a table of events, from the files to the report.
import assert from "node:assert/strict";
import { test } from "node:test";
import { at, EVENTS, logFiles, runLog, SCORES } from "./logs.js";
import { withModel } from "./made-up.js";
import { assertNear, bruteAuroc, csv, open, predictionsOf, seeded, workplace } from "./support.js";

const study = await open();
const run = (settings) => runLog(study, settings);
const firstProblem = (settings) =>
  run(settings).then(
    () => assert.fail("It was not refused."),
    ({ problems }) => problems[0],
  );

/** Stays on a grid of whole hours, in shuffled rows. Those with an event score higher as it nears. */
function someLog(seed, stays) {
  const { random } = seeded(seed);
  const below = (n) => Math.floor(n * random());
  const [scores, events] = [[], []];
  for (let i = 0; i < stays; i++) {
    const own = Array.from({ length: below(3) }, () => below(40));
    events.push(...own.map((hour) => [`s${i}`, hour]));
    for (const hour of new Set(Array.from({ length: 1 + below(12) }, () => below(30)))) {
      const near = own.some((event) => event >= hour && event - hour < 8);
      scores.push([`s${i}`, hour, (1 + below(12) + (near ? 6 : 0)) / 20, `w${i % 2}`, `p${i >> 1}`]);
    }
  }
  const shuffled = scores.map((row) => [random(), row]).sort(([a], [b]) => a - b);
  return { scores: shuffled.map(([, row]) => row), events, more: ["ward", "patient"] };
}

test("the small log gives the figures worked out by hand", async () => {
  const { n_samples, exclusions, cohort, models } = await run();
  assert.equal(n_samples, 11);
  assert.deepEqual(exclusions, [{ reason: "scored after the event", n: 1, code: "after_event" }]);
  assert.deepEqual(cohort.timeline.window.scores, { no_event: 6, event: 5, after_event: 1, window_incomplete: 0 });
  assert.equal(cohort.clusters, 3);
  // A alerts at 6 and 18, and B at 0 and 12, just as each snooze ends. The stays span 18, 18 and 12 hours.
  const { alerts } = models[0];
  assert.deepEqual(
    [alerts.n, alerts.stays, alerts.stays_alerted, alerts.events, alerts.events_caught],
    [4, 3, 2, 2, 1],
  );
  assert.deepEqual([alerts.per_event_caught, alerts.per_100_patient_days, alerts.lead_hours.median], [4, 200, 12]);
  // R: prop.test(1, 2, correct = FALSE)
  assertNear(alerts.caught_share.lower, 0.09453121, 1e-7);
  assert.deepEqual(
    [alerts.caught_ahead[0], alerts.caught_ahead.at(-1)],
    [
      { hours: 0, share: 0.5 },
      { hours: 12, share: 0.5 },
    ],
  );
});

test("each row's outcome is that of a search through every event", async () => {
  for (let seed = 1; seed <= 24; seed++) {
    const log = someLog(seed, 25);
    const [lead, window, repeats] = [seed % 3, seed % 4 ? 2 + (seed % 7) : undefined, seed % 2 === 0];
    const end = window && seed % 5 === 0 ? 28 : undefined;
    const input = {
      min_lead: `${lead}h`,
      window: window && `${window}h`,
      repeat_events: repeats,
      data_end: end && at(end),
    };
    const { models } = await run({ ...log, input });
    const expected = log.scores.flatMap(([id, hour]) => {
      const ahead = log.events.filter(([of]) => of === id).map(([, event]) => event - hour - lead);
      if ((!repeats && ahead.some((gap) => gap < 0)) || hour + lead + window > end) return [];
      return [[id, `${at(hour).replace("T", " ")}:00`, ahead.some((gap) => gap >= 0 && !(gap > window)) ? "1" : "0"]];
    });
    const rows = await predictionsOf(study);
    assert.deepEqual(
      rows.map((row) => [row.source_row_id, row.score_time, row.label]),
      expected,
      `seed ${seed}`,
    );
    const [outcomes, scores] = ["label", "prediction"].map((name) => rows.map((row) => row[name]));
    assertNear(models[0].metrics.auroc.estimate, bruteAuroc(outcomes, scores), 1e-12);
  }
});

test("every event is accounted for", async () => {
  const events = [...EVENTS, ["A", 18], ["A", 20], ["B", 90], ["D", -1], ["Z", 3], ["Z", 4]];
  const { cohort } = await run({ scores: [...SCORES, ["D", 0, 0.5]], events });
  assert.deepEqual(cohort.timeline.window.events, {
    listed: 7,
    without_stay: 2,
    not_first: 1,
    before_scores: 1,
    in_no_window: 1,
    counted: 2,
    untimed: 0,
  });
});

test("an event's time may be a column of the log itself", async () => {
  const scores = SCORES.map((row) => [...row, row[1] === 0 && row[0] !== "B" ? at(row[0] === "A" ? 18 : 13) : ""]);
  const own = await run({ scores, more: ["happened"], input: { events_path: undefined } });
  assert.deepEqual(own.models, (await run()).models);
});

test("a date and its time may be in two columns, and the date alone is refused", async () => {
  const files = {
    "events.csv": csv([["stay", "happened", "clock"], ...EVENTS.map(([id, hour]) => [id, ...at(hour).split("T")])]),
  };
  const [{ value }] = (await firstProblem({ files })).mends;
  assert.equal(value, "happened+clock");
  assert.deepEqual((await run({ files, input: { event_time: value } })).models, (await run()).models);
});

test("one score for each stay goes by time, and leaves the alerts as they were", async () => {
  const { alerts } = (await run()).models[0];
  const picked = {
    first: ["0.1 0", "0.7 0", "0.1 0"],
    last: ["0.9 1", "0.3 0", "0.4 1"],
    max: ["0.9 1", "0.8 0", "0.4 1"],
  };
  for (const [per_id, expected] of Object.entries(picked)) {
    const { models, cohort } = await run({ scores: SCORES.toReversed(), input: { per_id } });
    assert.deepEqual((await predictionsOf(study)).map((row) => `${row.prediction} ${row.label}`).reverse(), expected);
    assert.deepEqual(models[0].alerts, alerts);
    assert.deepEqual(
      [cohort.clusters, cohort.timeline.unit, models[0].probabilities],
      [null, "stay", per_id !== "max"],
    );
  }
  await run({ scores: [["A", 0, 0.99], ...SCORES.slice(1)], input: { per_id: "max" } });
  assert.equal((await predictionsOf(study))[0].prediction, "0.9", "a high score outside the window is passed over");
});

test("the explorer's alerts are those of a run at that threshold", async () => {
  const log = someLog(3, 60);
  const { alerts } = (await run({ ...log, evaluation: { threshold: 0.7 } })).models[0];
  await run(log);
  assert.deepEqual((await study.query("threshold", { threshold: 0.7 })).alerts, alerts);
  for (const point of alerts.trade_off) {
    const there = (await study.query("threshold", { threshold: point.threshold })).alerts;
    assert.deepEqual([point.alerts, point.caught_share], [there.n, there.caught_share.estimate]);
  }
});

test("stays are resampled whole, unless patients are named", async () => {
  const log = someLog(5, 80);
  const byStay = await run(log);
  assert.equal(byStay.models[0].metrics.ppv.method, "cluster_percentile_bootstrap");
  assert.deepEqual(
    (await run({ ...log, uncertainty: { resamples: 50, cluster_column: "stay" } })).models,
    byStay.models,
  );
  const byPatient = await run({ ...log, uncertainty: { resamples: 50, cluster_column: "patient" } });
  assert.ok(byPatient.cohort.clusters <= 40 && byStay.cohort.clusters > 60);
  assert.equal(byPatient.models[0].alerts.caught_share.method, "cluster_wilson");
});

test("the gate's least size counts stays, and no needed size is claimed", async () => {
  const { quality_gate, models } = await run({
    quality_gate: { schema_version: "quality-policy/v1", min_samples: 10 },
  });
  assert.deepEqual([quality_gate.status, quality_gate.rules[0].value, models[0].sample_size], ["fail", 3, null]);
});

test("a subgroup is small or not by its stays, however many scores they have", async () => {
  const hourly = (id, ward) => Array.from({ length: 60 }, (_, hour) => [id, hour, (1 + (hour % 9)) / 10, ward]);
  const ids = Array.from({ length: 12 }, (_, i) => `s${i}`);
  const log = {
    scores: ids.flatMap((id, i) => hourly(id, i < 4 ? "small" : "large")),
    events: ids.map((id) => [id, 60]),
    more: ["ward"],
  };
  const { small, large } = (await run({ ...log, input: { slice_columns: "ward" } })).models[0].slices.ward;
  assert.deepEqual([small.n, small.stays, small.status], [240, 4, "skipped_min_slice_size"]);
  assert.deepEqual([large.events, large.status, large.few_events], [96, "evaluated", true]);
  const alone = { ...log, scores: ids.flatMap((id) => hourly(id, `bed ${id}`)), input: { slice_columns: "ward" } };
  assert.match((await firstProblem(alone)).message, /would list patients/);
});

test("an ONNX model is stressed, compared and followed since a reference on the labelled rows", async () => {
  const [now, then] = [someLog(7, 70), someLog(8, 140)];
  const earlier = ([id]) => Number(id.slice(1)) >= 70;
  const model = withModel({ prediction: 2 }, { null_fill: 0 });
  const { models, comparisons, reference_cohort } = await run({
    ...now,
    ...model,
    events: [...now.events, ...then.events.filter(earlier)],
    files: { ...model.files, "before.csv": logFiles({ ...then, scores: then.scores.filter(earlier) })["scores.csv"] },
    input: { prediction_column: "prediction" },
    stress: { feature: "prediction", blackout_rate: 1 },
    diagnostics: { reference_path: "before.csv", independent_cohorts: true },
  });
  // The model only stretches the column's scores, so it ranks alike.
  assert.equal(comparisons[0].metrics.auroc.estimate, 0);
  const onnx = models.find(({ source }) => source === "onnx");
  assertNear(onnx.stress.resiliency.estimate, 0.5 / onnx.metrics.auroc.estimate, 1e-9);
  assert.equal(reference_cohort.timeline.unit, "score");
  assert.equal(onnx.degradation_summary.uncertainty.sampling, "independent_clusters");
});

test("a release says that it counts scores, counts stays for its limits, and holds no alert figure", async () => {
  const release = {
    schema_version: "release-policy/v1",
    id: "p",
    enabled: true,
    require_privacy_audit: false,
    min_samples: 100,
  };
  const released = async (log) => {
    await run(log);
    await study.proposeRelease({ release });
    return study.recordRelease(null);
  };
  const { receipt } = await released(someLog(9, 300));
  assert.equal(JSON.parse(receipt).shareable.evaluation.sample_counts.unit, "score");
  assert.doesNotMatch(receipt, /alert|caught|lead|stay/);
  assert.equal((await released(someLog(9, 90))).decision.decision, "needs_review");
});

const REFUSALS = {
  "a time that cannot be read": [{ events: [["A", "soon"]] }, "input.event_time", /"soon" at line 2/],
  "a zone on one side": [
    { spell: (hours) => `${at(hours)}Z` },
    "input.time_zone",
    /scores.csv has a time zone, but .* events.csv has none/,
  ],
  "an end with no zone": [{ input: { data_end: `${at(40)}Z` } }, "input.time_zone", /extract.* has a time zone/],
  "IDs that match nothing": [{ events: [["X", 1]] }, "input.events_path", /No ID of scores.csv, such as "A".* "X"/],
  "an ID in another case": [
    {
      events: [
        ["A", 18],
        ["c", 13],
      ],
    },
    "input.loose_ids",
    /which has "c"/,
  ],
  "a window with no unit": [{ input: { window: 12 } }, "input.window", /no unit. Write 12h/],
  "a snooze with no unit": [{ alerts: { snooze: 6 } }, "alerts.snooze", /no unit/],
  "an end with no window": [{ input: { window: undefined, data_end: at(40) } }, "input.window", /Give a window/],
  "an event with no time": [{ events: [...EVENTS, ["B", ""]] }, "input.untimed_is_no_event", /line 4 has no time/],
  "a score with no time": [{ scores: [...SCORES, ["B", "", 0.5]] }, "input.exclude_incomplete", /missing time/],
  "no score time": [{ input: { score_time: undefined } }, "input.score_time", /time of each score/],
  "an outcome column too": [{ input: { target_column: "prediction" } }, "input.target_column", /unused/],
  "another task": [{ input: { task_type: "regression" } }, "input.task_type", /yes or no/],
  "events all before the scores": [{ events: ["A", "B", "C"].map((id) => [id, -9]) }, "", /scored after the event/],
};

for (const [what, [settings, setting, phrase]] of Object.entries(REFUSALS)) {
  test(`${what} is refused by its cause`, async () => {
    const problem = await firstProblem(settings);
    assert.match(problem.message, phrase);
    assert.equal(problem.setting, setting);
  });
}

test("the first mend of a refusal gives the clean log's result", async () => {
  const { models } = await run();
  for (const what of [
    "a zone on one side",
    "an ID in another case",
    "a window with no unit",
    "an event with no time",
    "a score with no time",
  ]) {
    const [settings] = REFUSALS[what];
    const [{ setting, value }] = (await firstProblem(settings)).mends;
    const mended = await run({ ...settings, input: { ...settings.input, [setting.replace("input.", "")]: value } });
    assert.deepEqual(mended.models, models, what);
  }
});

test("the log's columns are proposed, and only a log with events is taken for one", async () => {
  const log = someLog(2, 200);
  const files = {
    "log.csv": csv([
      ["row_id", "MRN", "CSN", "Admitted", "Filed", "Risk score"],
      ...log.scores.map(([id, hour, score, , patient], i) => [i, patient, id, at(0), at(hour), score]),
    ]),
    "sepsis.csv": csv([
      ["MRN", "CSN", "Born", "Onset"],
      ...log.events.map(([id, hour], i) => ["p", id, at(-1e5 - 24 * i), at(hour)]),
    ]),
  };
  for (const [name, text] of Object.entries({ ...files, "copy.csv": files["log.csv"] }))
    await study.setFile(name, new Blob([text]));
  const pair = (events_path) => ({ input: { path: "log.csv", events_path } });
  assert.deepEqual(await study.propose(pair("sepsis.csv")), {
    "input.sample_id_column": "CSN",
    "input.score_time": "Filed",
    "input.event_time": "Onset",
    "uncertainty.cluster_column": "MRN",
    "input.prediction_column": ["Risk score"],
  });
  assert.deepEqual([await study.seemsLog(pair("sepsis.csv")), await study.seemsLog(pair("copy.csv"))], [true, false]);
});

test("the command's sentences say what they count, and its study file gives the same report", async () => {
  const place = workplace(logFiles());
  const flags =
    "--id-col stay --score-time scored --events events.csv --event-time happened --window 12h --threshold 0.5";
  const { stdout } = await place.wardcheck(0, `evaluate scores.csv ${flags} --output-dir out`);
  assert.match(
    stdout,
    /11 scores of 3 stays in scores.csv, 5 \(45.5%\) of the scores with the outcome; 1 score left out/,
  );
  assert.match(stdout, /caught 1 of 2 events \(50.0%; 9.5% to 90.5%\), a median of 12 hours ahead/);
  assert.match(stdout, /4 alerts: 4 for each event caught, and 200 per 100 patient-days/);
  assert.doesNotMatch(stdout, /patients|a patient/);
  const report = place.json("out/evaluation.json");
  const again = workplace({ ...logFiles(), "study.json": JSON.stringify(report.study) });
  await again.wardcheck(0, "run study.json --output-dir out");
  assert.deepEqual(again.json("out/evaluation.json").models, report.models);
});
