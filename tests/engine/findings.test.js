// Every finding, in a study built to raise it and in a like study built not to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { enums } from "../../build/generated/catalogue.ts";
import { dealer, expit, patients, runRows, SEED, withFormula, withModel } from "./made-up.js";
import { open } from "./support.js";

const study = await open();
const N = 2000;

// True risks, where the predicted one is expit(x).
const halved = (x) => expit(x) / 2;
const flatter = (x) => expit(x / 4);
const coin = () => 0.5;

const cohort = (truth, more) => patients(N, truth, more);
const site = (name, truth, n = N / 2) => patients(n, truth, () => ({ site: name }));
const sites = (north, south, nNorth = N / 2) => [...site("north", north, nNorth), ...site("south", south, N - nNorth)];
const at = (threshold, more) => ({ evaluation: { threshold, ...more } });
const gate = (auroc) => ({ quality_gate: { schema_version: "quality-policy/v1", metric: { auroc } } });
const SPLIT = { input: { split_column: "split" } };
const BY_SITE = { input: { slice_columns: "site" } };
const split = (_, i) => ({ split: i % 2 ? "train" : "test" });
const measured = (bias) => cohort(expit, ({ x, noise }) => ({ target: x + noise, prediction: x + bias }));
const checked = (weight) => [cohort(), withModel({ x: weight }, { parity_column: "prediction" })];

/** Two labels: `target` as ever, and `second`, whose predicted risks are the flatter ones. */
function labelled(first, second) {
  const deal = dealer();
  return [
    cohort(first, ({ x }) => ({ second: deal(second(x)), risk: flatter(x) })),
    { input: { target_column: ["target", "second"], prediction_columns: ["prediction", "risk"] } },
  ];
}

/** A model that is right to use x, and gives `noise` this weight. A missing input is sent as `fill`. */
const stressed = (stress, { noise = 0, fill = 0, ...more } = {}) => [
  cohort(),
  {
    ...withModel({ x: 1, noise }, { null_fill: fill }),
    stress: { jitter_iters: 2, flipper_pairs: 0, ...stress },
    ...more,
  },
];

/** The models `plus` and `minus` are blurred alike, so they are exactly as good as each other. */
const compared = (...prediction_column) => [
  cohort(expit, ({ x, noise }) => ({ plus: expit(x + 4 * noise), minus: expit(x - 4 * noise) })),
  { input: { prediction_column }, evaluation: { noninferiority_margin: 0.06 } },
];

const drifted = (reference, current, diagnostics) => [
  current,
  { ...BY_SITE, reference, diagnostics: { independent_cohorts: true, numeric_metadata: "noise", ...diagnostics } },
];
const STEADY = sites(expit, expit);
const lacking = (every) => STEADY.map((row, i) => (i % every ? row : { ...row, noise: "" }));
const lower = (x) => expit(x - 1);

// Each is the rows and the settings.
/** Each stay has one score, and its event, if any, an hour later. */
const timed = (more) => [
  cohort(expit, ({ target }) => ({ scored: "2024-03-01 10:00", happened: target ? "2024-03-01 11:00" : "" })),
  { input: { score_time: "scored", event_time: "happened" }, ...more },
];

/** The same patients come each month, and the first two months are the baseline. `change` may alter the third. */
function monthly({ n = 400, change = () => ({}), until = "2024-02-29", last = "2024-03-28" } = {}) {
  const month = (date, more) =>
    patients(n, expit, (row, i) => ({ date, site: i % 4 < 2 ? "north" : "south", ...more?.(row, i) }));
  const third = month(last, change).filter((_, i) => last.endsWith("28") || i % 10 === 0);
  return [
    [...month("2024-01-28"), ...month("2024-02-28"), ...third],
    { monitor: { by: "date:month", baseline_until: until }, ...BY_SITE },
  ];
}

const AUTO = { update: { method: "auto" } };
/** Two sites of the same patients, of whom the south's have their log odds moved by `shift`, in truth and in score. */
const twoSites = (n, shift) => [
  [
    ...site("north", expit, n + 2),
    ...patients(
      n,
      (x) => expit(x + shift),
      ({ x }) => ({ site: "south", prediction: expit(x + shift) }),
    ),
  ],
  { ...BY_SITE, ...at(0.5) },
];

/** The counts are of true positives, false positives, false negatives and true negatives. */
const decided = (name, counts) =>
  counts.flatMap((n, cell) =>
    Array(n).fill({ site: name, target: 1 - (cell % 2), prediction: cell < 2 ? 0.95 : 0.05 }),
  );

const STUDIES = {
  likeSites: twoSites(6000, 0),
  smallLikeSites: twoSites(100, 0),
  sickerSouth: twoSites(6000, 1.5),
  // Each site has a sensitivity of 90% and a specificity of 98%, and only their event rates differ.
  onlyFlagRateBeyondBand: [
    [...decided("north", [1800, 40, 200, 1960]), ...decided("south", [270, 54, 30, 2646])],
    { ...BY_SITE, ...at(0.5, { equity_band: 1 }) },
  ],
  keptAsItIs: [cohort(), AUTO],
  updated: [cohort(lower), { ...AUTO, ...at(0.3) }],
  updatedOnFew: [patients(200, halved), AUTO],
  backwardsUpdate: [cohort((x) => expit(-x)), AUTO],
  formulaWithoutFill: [cohort(), { ...withFormula("logistic(x)"), stress: { feature: "x" } }],
  formulaWithFill: [cohort(), { ...withFormula("logistic(x)", "missing: {x: 0}"), stress: { feature: "x" } }],
  steadyMonths: monthly(),
  scoresHalve: monthly({ change: ({ prediction }) => ({ prediction: prediction / 2 }) }),
  allBaseline: monthly({ until: "2024-03-31" }),
  monthSkipped: monthly({ last: "2024-04-28" }),
  monthJustBegun: monthly({ last: "2024-03-02" }),
  outcomesBlank: monthly({ change: () => ({ target: "" }) }),
  siteOpens: monthly({ change: () => ({ site: "east" }) }),
  smallMonths: monthly({ n: 24 }),
  threeModels: compared("prediction", "plus", "minus"),
  timedAtChosen: timed(at(0.3)),
  timedAtDefault: timed(),
  calibrated: [cohort(), { ...at(0.4), ...gate({ min: 0.7 }) }],
  noThreshold: [cohort()],
  small: [patients(200)],
  useless: [cohort(coin), gate({ min: 0.7 })],
  backwards: [cohort((x) => expit(-x)), at(0.6)],
  noEvents: [cohort(() => 0), gate({ min: 0.7 })],
  twiceTheRisk: [cohort(halved)],
  halfTheRisk: [cohort(expit, ({ x }) => ({ prediction: halved(x) }))],
  overconfident: [cohort(flatter)],
  underconfident: [cohort((x) => expit(3 * x))],
  // Those whom it spares have just the risk at which treatment breaks even.
  breaksEven: [cohort((x) => Math.max(0.4, expit(x))), at(0.4)],
  f1AtDefault: [cohort(), { evaluation: { primary_metric: "f1" } }],
  f1AtChosen: [cohort(), at(0.5, { primary_metric: "f1" })],
  faithfulExport: checked(1),
  faultyExport: checked(2),
  memorised: [cohort(expit, (row, i) => ({ ...split(row, i), ...(i % 2 && { prediction: row.target }) })), SPLIT],
  notMemorised: [cohort(expit, split), SPLIT],
  ranksOnly: [cohort(expit, (row, i) => ({ ...split(row, i), prediction: row.x })), SPLIT],
  unbiased: [measured(0)],
  // The risks are 7% too high, which 20,000 patients are enough to show.
  slightlyHigh: [patients(10 * N, (x) => expit(x) / 1.07)],
  // The curve crosses the diagonal in the middle and near both ends, so O/E and the slope stay near 1.
  wavy: [patients(4 * N, (x) => expit(x + 0.7 * Math.sin(1.9 * x)))],
  lowRisksInSouth: [
    cohort(expit, ({ x, noise }) => ({ site: x < 0.5 && noise > 0 ? "south" : "north" })),
    { ...BY_SITE, ...at(0.4) },
  ],
  evenSitesAtThreshold: [STEADY, { ...BY_SITE, ...at(0.4) }],
  tinyEast: [[...STEADY, ...site("east", expit, 30)], BY_SITE],
  overPredictedInSouth: [sites(expit, lower, 0.8 * N), BY_SITE],
  oneTooHigh: [measured(1)],
  oneTooLow: [measured(-1)],
  evenSites: [STEADY, BY_SITE],
  uselessInSouth: [sites(expit, coin), BY_SITE],
  goodLabels: labelled(expit, flatter),
  secondLabelRarer: labelled(expit, (x) => expit(x / 4 - 1)),
  secondLabelUseless: labelled(expit, coin),
  labelsWithoutEvents: labelled(
    () => 0,
    () => 0,
  ),
  losesSignal: stressed({ feature: "x" }),
  losesSignalAtThreshold: stressed({ feature: "x" }, at(0.4)),
  losesSignalToHighFill: stressed({ feature: "x" }, { fill: 2 }),
  losesNoise: stressed({ feature: "noise" }, { noise: 4 }),
  losesNothing: stressed({ feature: "noise" }),
  losesLittleNoise: stressed({ feature: "noise" }, { noise: 0.8 }),
  scanned: stressed({ scan: true }),
  wrongUnit: stressed({ feature: "noise", unit_factor: 100, unit_rate: 1 }, { noise: 0.1 }),
  sharpFirst: compared("prediction", "plus"),
  blurredFirst: compared("plus", "prediction"),
  equals: compared("plus", "minus"),
  unchanged: drifted(STEADY, STEADY),
  maybeSamePatients: drifted(STEADY, STEADY, { independent_cohorts: false }),
  southFails: drifted(STEADY, sites(expit, coin)),
  southRecovers: drifted(sites(expit, coin), STEADY),
  southFailsNorthRecovers: drifted(sites(coin, expit), sites(expit, coin)),
  moreFromSouth: drifted(sites(expit, coin, 0.8 * N), sites(expit, coin, 0.2 * N)),
  fewerEvents: drifted(STEADY, sites(lower, lower), { degradation_threshold: 0.05 }),
  slightlyFewerEvents: drifted(
    patients(10 * N, expit, () => ({ site: "north" })),
    patients(
      10 * N,
      (x) => expit(x) / 1.04,
      () => ({ site: "north" }),
    ),
  ),
  sicker: [site("north", expit, N).filter(({ x }) => x > -1), { ...drifted(site("north", expit, N))[1], ...at(0.5) }],
  northSickerSouthHealthier: [
    STEADY.filter(({ x, site }) => (site === "north" ? x > -1.5 : x < 1.9)),
    { ...drifted(STEADY)[1], ...at(0.5) },
  ],
  sameAtThreshold: [STEADY, { ...drifted(STEADY)[1], ...at(0.5) }],
  onlyCalibrationInSouth: drifted(
    sites(expit, expit, 0.8 * N),
    sites(expit, (x) => expit(x - 1.5), 0.8 * N),
  ),
  tinyEastInBoth: drifted([...STEADY, ...site("east", expit, 30)], [...STEADY, ...site("east", expit, 30)]),
  eastOpens: drifted(STEADY, [...STEADY, ...site("east", expit)]),
  southCloses: drifted(STEADY, site("north", expit)),
  halfMissing: drifted(STEADY, lacking(2)),
  fewMissing: drifted(STEADY, lacking(50)),
};

// The study that raises it, the near miss, and the finding's question, tone, subject and detail.
const CASES = {
  groups_similar: ["likeSites", "smallLikeSites", "equity", "good", "site", "south"],
  groups_unclear: ["smallLikeSites", "likeSites", "equity", "unsure", "site", "south"],
  groups_differ: ["sickerSouth", "likeSites", "equity", "bad", "site", "south"],
  groups_flagged_unlike: ["onlyFlagRateBeyondBand", "sickerSouth", "equity", "plain", "site", "south"],
  gate_pass: ["calibrated", "useless", "trust", "good"],
  gate_fail: ["useless", "calibrated", "trust", "bad"],
  gate_investigate: ["noEvents", "useless", "trust", "bad"],
  primary_needs_threshold: ["f1AtDefault", "f1AtChosen", "trust", "unsure", "f1"],
  parity_match: ["faithfulExport", "faultyExport", "trust", "good"],
  parity_mismatch: ["faultyExport", "faithfulExport", "trust", "bad"],
  membership_risk: ["memorised", "ranksOnly", "trust", "bad"],

  no_primary_metric: ["noEvents", "useless", "good", "bad", "auroc"],
  primary_metric: ["calibrated", "useless", "good", "plain", "auroc"],
  not_shown_above_chance: ["useless", "overconfident", "good", "bad", "auroc"],
  worse_than_chance: ["backwards", "useless", "good", "bad", "auroc"],
  risks_too_high: ["twiceTheRisk", "calibrated", "good", "bad", "oe_ratio"],
  risks_too_low: ["halfTheRisk", "calibrated", "good", "bad", "oe_ratio"],
  predictions_too_high: ["oneTooHigh", "unbiased", "good", "bad", "mean_error"],
  predictions_too_low: ["oneTooLow", "unbiased", "good", "bad", "mean_error"],
  average_not_shown_off: ["calibrated", "twiceTheRisk", "good", "plain", "oe_ratio"],
  too_extreme: ["overconfident", "calibrated", "good", "bad", "calibration_slope"],
  runs_backwards: ["backwards", "useless", "good", "bad", "calibration_slope"],
  too_timid: ["underconfident", "calibrated", "good", "bad", "calibration_slope"],
  at_threshold: ["calibrated", "noThreshold", "good", "plain"],
  net_benefit_better: ["calibrated", "breaksEven", "good", "good", "net_benefit", "treat_all"],
  net_benefit_worse: ["backwards", "breaksEven", "good", "bad", "net_benefit", "treat_none"],
  net_benefit_inconclusive: ["breaksEven", "calibrated", "good", "unsure", "net_benefit", "treat_all"],
  subgroup_worse: ["uselessInSouth", "evenSites", "good", "bad", "site", "south"],
  average_near_target: ["slightlyHigh", "calibrated", "good", "plain", "oe_ratio"],
  curve_is_bent: ["wavy", "calibrated", "good", "bad"],
  subgroup_flags_differ: ["lowRisksInSouth", "evenSitesAtThreshold", "good", "plain", "site", "south"],
  subgroups_not_judged: ["tinyEast", "evenSites", "good", "plain", "auroc", "few_events"],
  weakest_label: ["goodLabels", "labelsWithoutEvents", "good", "plain", "auroc", "second"],
  label_miscalibrated: ["secondLabelRarer", "goodLabels", "good", "bad", "oe_ratio", "second"],
  // By Riley's formulas these risks need about 1,200 patients for the slope, and under 400 for the rest.
  cohort_too_small: ["small", "calibrated", "good", "unsure", "calibration_slope"],

  stress_worse: ["losesSignal", "losesNothing", "holds", "bad", "x", "total_blackout"],
  stress_better: ["losesNoise", "losesNothing", "holds", "plain", "noise", "total_blackout"],
  stress_inconclusive: ["losesNothing", "losesNoise", "holds", "plain", "noise", "total_blackout"],
  // A fill of 0 gives everyone a risk of 0.5, which was the average already.
  stress_shifts_scores: ["losesSignalToHighFill", "losesSignal", "holds", "bad", "x", "total_blackout"],
  stress_shifts_flags: ["losesSignalAtThreshold", "losesSignal", "holds", "plain", "x", "total_blackout"],
  stress_slight: ["losesLittleNoise", "losesNoise", "holds", "plain", "noise", "total_blackout"],
  decision_flip_rate: ["losesSignalAtThreshold", "losesSignal", "holds", "plain", "x"],
  jitter_stability: ["losesSignal", "losesSignalAtThreshold", "holds", "plain", "x"],

  a_better: ["sharpFirst", "equals", "compare", "plain", "auroc", "plus"],
  b_better: ["blurredFirst", "equals", "compare", "plain", "auroc", "prediction"],
  inconclusive: ["equals", "sharpFirst", "compare", "unsure", "auroc", "minus"],
  noninferior: ["equals", "blurredFirst", "compare", "plain", "auroc", "minus"],
  not_shown_noninferior: ["blurredFirst", "equals", "compare", "plain", "auroc", "prediction"],

  drift_worse: ["southFails", "unchanged", "changed", "bad", "auroc"],
  drift_better: ["southRecovers", "unchanged", "changed", "good", "auroc"],
  drift_inconclusive: ["unchanged", "southFails", "changed", "unsure", "auroc"],
  drift_without_interval: ["maybeSamePatients", "unchanged", "changed", "unsure", "auroc"],
  group_worse: ["southFails", "moreFromSouth", "changed", "bad", "site", "south"],
  hidden_group_worse: ["southFailsNorthRecovers", "southFails", "changed", "bad", "site", "south"],
  drift_moved: ["sicker", "sameAtThreshold", "changed", "plain", "flag_rate"],
  drift_unclear: ["slightlyFewerEvents", "unchanged", "changed", "plain", "auroc"],
  drift_of_primary: ["fewerEvents", "unchanged", "changed", "plain", "auroc"],
  group_moved: ["northSickerSouthHealthier", "sameAtThreshold", "changed", "plain", "site", "north"],
  group_changes_not_judged: ["tinyEastInBoth", "unchanged", "changed", "plain", "auroc", "few_events"],
  mostly_case_mix: ["moreFromSouth", "southFails", "changed", "plain", "site"],
  new_groups: ["eastOpens", "southCloses", "changed", "plain", "site"],
  leads_several: ["threeModels", "equals", "compare", "plain", "auroc"],
  monitor_alarm: ["scoresHalve", "steadyMonths", "working", "bad"],
  monitor_quiet: ["steadyMonths", "scoresHalve", "working", "good"],
  nothing_monitored: ["allBaseline", "steadyMonths", "working", "unsure"],
  periods_empty: ["monthSkipped", "steadyMonths", "working", "unsure"],
  period_partial: ["monthJustBegun", "steadyMonths", "working", "unsure"],
  outcomes_awaited: ["outcomesBlank", "steadyMonths", "working", "unsure"],
  groups_gone: ["siteOpens", "steadyMonths", "working", "unsure"],
  groups_new: ["siteOpens", "steadyMonths", "working", "unsure"],
  baseline_too_small: ["smallMonths", "steadyMonths", "working", "unsure"],
  alerts_caught: ["timedAtChosen", "timedAtDefault", "alerts", "plain"],
  update_not_needed: ["keptAsItIs", "updated", "update", "plain"],
  update_impossible: ["backwardsUpdate", "updated", "update", "unsure"],
  update_made: ["updated", "keptAsItIs", "update", "plain"],
  update_gain: ["updated", "keptAsItIs", "update", "good"],
  update_threshold: ["updated", "updatedOnFew", "update", "plain"],
  update_few_events: ["updatedOnFew", "updated", "update", "unsure"],
  no_score_if_missing: ["formulaWithoutFill", "formulaWithFill", "holds", "unsure", "x"],
  missing_share_changed: ["halfMissing", "fewMissing", "changed", "plain", "noise"],
};

// Other ways to the same codes.
const MORE = [
  ["membership_risk", ["notMemorised", "ranksOnly", "trust", "plain"]],
  ["primary_metric", ["f1AtChosen", "f1AtDefault", "good", "plain", "f1"]],
  ["average_not_shown_off", ["unbiased", "oneTooHigh", "good", "plain", "mean_error"]],
  ["weakest_label", ["secondLabelUseless", "labelsWithoutEvents", "good", "bad", "auroc", "second"]],
  ["label_miscalibrated", ["secondLabelUseless", "goodLabels", "good", "bad", "calibration_slope", "second"]],
  ["stress_worse", ["scanned", "losesNothing", "holds", "bad", "x", "scan"]],
  ["stress_worse", ["wrongUnit", "losesNothing", "holds", "bad", "noise", "unit_mix_up"]],
  ["jitter_stability", ["scanned", "noThreshold", "holds", "plain", "x", "scan"]],
  ["subgroup_worse", ["overPredictedInSouth", "evenSites", "good", "bad", "site", "south"]],
  ["drift_inconclusive", ["unchanged", "onlyCalibrationInSouth", "changed", "unsure", "auroc"]],
  ["drift_worse", ["fewerEvents", "unchanged", "changed", "bad", "oe_ratio"]],
];

const reports = {};
async function findingsOf(name, code) {
  const [rows, settings] = STUDIES[name];
  const uncertainty = { resamples: 100, include_slices: true, seed: SEED };
  reports[name] ??= await runRows(study, rows, { uncertainty, ...settings });
  return reports[name].findings
    .filter((finding) => finding.code === code)
    .map(({ question, tone, subject, detail }) => ({ question, tone, subject, detail }));
}

for (const [code, row] of [...Object.entries(CASES), ...MORE]) {
  const [raising, nearMiss, question, tone, subject = "", detail = ""] = row;
  test(`${code} is found in ${raising}, and not in ${nearMiss}`, async () => {
    // One code may be raised for each of several metrics.
    assert.deepEqual((await findingsOf(raising, code)).slice(0, 1), [{ question, tone, subject, detail }]);
    assert.deepEqual(await findingsOf(nearMiss, code), []);
  });
}

test("every code that the core has is tested here", () => {
  assert.deepEqual(Object.keys(CASES).sort(), enums.FindingCode.toSorted());
});
