// Every notice, with its cause and without it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { enums } from "../../build/generated/catalogue.ts";
import { at, EVENTS, runLog, SCORES } from "./logs.js";
import {
  BY_TEN,
  expit,
  followed,
  linearModel,
  patients,
  runRows,
  SEED,
  table,
  withFormula,
  withModel,
} from "./made-up.js";
import { chainModel, treesNode } from "./onnx-files.js";
import { fixture, open, parseCsv } from "./support.js";
import { workbook } from "./workbooks.js";

const study = await open();
const cohort = (more) => patients(40, expit, more);
const run = async (rows, settings) => (await runRows(study, rows, settings)).notices;
const changed = (more, settings) => run(cohort(more), settings);
const given = (settings) => run(cohort(), settings);
const onlyIf = (condition, value) => (condition ? value : undefined);

const logged = async (settings) => (await runLog(study, settings)).notices;

/** Twelve stays, a day apart, each with one score and an event an hour later. */
const DAILY = Array.from({ length: 12 }, (_, day) => [`s${day}`, 24 * day, 0.5]);
const hourLater = ([id, hour]) => [id, hour + 1];

const MODEL = withModel({ x: 1, noise: 1 }, { null_fill: 0 });
const REGRESSION = withModel({ x: 1 }, {}, "Identity");
const measured = ({ x, noise }) => ({ target: x + noise });
const contracted = (contract, settings) => ({
  files: { ...MODEL.files, "contract.json": JSON.stringify(contract) },
  models: [{ path: "model.onnx", contract: "contract.json" }],
  ...settings,
});
const CLASSES = { output: { classes: ["stable", "worse"] } };
const worded = ({ target }) => ({ target: CLASSES.output.classes[target] });
const split = (_, i) => ({ split: i % 2 ? "train" : "test" });
const SPLIT = { input: { split_column: "split" } };
const BY_WARD = { input: { slice_columns: "ward" } };
const wards = (...names) => cohort((_, i) => ({ ward: names[i % names.length] }));
const numbered = (spell) => cohort((_, i) => ({ sample_id: spell(i) }));

const EXPORTED = parseCsv(readFileSync(fixture("models/cohort.csv"), "utf8"));
const FEATURES = ["age", "HbA1c (%)", "30d visits", "bmi"];

/** Runs a model that a library exported. "per_column_inputs" takes "30d visits" as an integer and "smoking" as text. */
const exported = (name, own, { input, ...settings } = {}) =>
  run(EXPORTED, {
    files: { "model.onnx": readFileSync(fixture(`models/${name}.onnx`)) },
    models: [{ path: "model.onnx", ...own }],
    input: { target_column: "outcome", ...input },
    ...settings,
  });

function inFileOrder(features) {
  const rows = cohort().map(({ x, noise, target }) => ({ a: x, b: noise, c: 0, d: 1, target }));
  const files = { "model.onnx": readFileSync(fixture("models/network_column.onnx")) };
  return run(rows, { files, models: [{ path: "model.onnx", features }] });
}

async function inPasteursForm(withoutEvents) {
  await changed(() => withoutEvents && { target: 0 }, { ...MODEL, stress: { feature: "x" } });
  return (await study.query("pasteur", {})).evaluations[0].evaluation.notices;
}

const POLICY = { schema_version: "release-policy/v1", id: "p", enabled: true, require_privacy_audit: false };

/** Pools three like sites. The last may have other true risks and settings, and the pooling other options. */
async function pooled({ truth, settings, pooling, rows, signer }) {
  const sites = ["north", "south", "east"];
  const receipts = [];
  for (const [i, name] of sites.entries()) {
    const all = {
      ...withModel({ x: 1 }),
      uncertainty: { resamples: 40, seed: SEED },
      stress: { flipper_pairs: 0 },
      release: { ...POLICY, include_model_digest: true },
      ...onlyIf(name === "east", settings),
    };
    const report = await runRows(
      study,
      onlyIf(name === "east", rows) ?? patients(400 + 100 * i, onlyIf(name === "east", truth)),
      all,
    );
    await study.proposeRelease(report.study);
    const receipt = { name, text: (await study.recordRelease(null)).receipt };
    const signing = signer && { privatePem: (await study.keygen()).privatePem, signer_id: signer(name), key_id: name };
    receipts.push(signing ? { name, text: await study.sign(receipt, signing) } : receipt);
  }
  return (await study.aggregate(receipts, { sites, assume_disjoint_sites: true, ...pooling })).notices;
}

// What the message must say, and the notices with the cause (true) or without it (false).
const smoking = (label) =>
  run(
    EXPORTED.map((row, i) => (i < 3 ? { ...row, smoking: label } : row)),
    {
      files: { "model.onnx": readFileSync(fixture("models/per_column_inputs.onnx")) },
      models: [{ path: "model.onnx" }],
      input: { target_column: "outcome" },
    },
  );

const CASES = {
  threshold_from_capacity: [
    /at most 25% of this cohort/,
    (on) => given({ evaluation: { capacity: onlyIf(on, 0.25) } }),
  ],
  capacity_unfilled: [
    /flags 0% where the capacity is 25%/,
    (on) => changed(({ x }) => (on ? { prediction: x > 0 ? 0.8 : 0.2 } : {}), { evaluation: { capacity: 0.25 } }),
  ],
  reference_group_unused: [
    /was not used/,
    (on) =>
      changed(split, {
        input: { slice_columns: "split" },
        evaluation: { reference_groups: "split=test", threshold: onlyIf(!on, 0.3) },
      }),
  ],
  follow_up_ignored: [
    /seems to have follow-up in column "time", but "target" is taken as a yes or no/,
    (on) => run(followed(100), { input: onlyIf(!on, BY_TEN) }),
  ],
  no_one_censored: [
    /Every patient has an event in cohort.csv, column "target"/,
    (on) => run(followed(100), { input: { ...BY_TEN, where: onlyIf(on, "target=1") } }),
  ],
  censoring_taken_for_event: [
    /"lost" is taken as a competing event/,
    (on) => run(followed(100), { input: { ...BY_TEN, class_labels: [0, 1, on ? "lost" : "died"] } }),
  ],
  scores_followed_briefly: [
    /to whom prediction gives 0\.\d+ to 0\.\d+, none was followed to the horizon.*\n.*whom prediction flags, none/,
    (on) =>
      run(
        followed(300, undefined, ({ x, time }) => on && x > -0.3 && time > 2 && { time: 2, target: 0 }),
        { input: BY_TEN, evaluation: { threshold: 0.6 } },
      ),
  ],
  horizon_not_confirmed: [
    /Not every receipt gives a unit for its horizon of 10/,
    async (on) => {
      const receipts = [];
      for (const n of [400, 700]) {
        const input = { ...BY_TEN, time_unit: onlyIf(!on || n === 400, "days") };
        await study.proposeRelease((await runRows(study, followed(n), { input, release: POLICY })).study);
        receipts.push({ name: `site ${n}`, text: (await study.recordRelease(null)).receipt });
      }
      return (await study.aggregate(receipts, { assume_disjoint_sites: true })).notices;
    },
  ],
  event_date_ignored: [
    /taken to end on "seen", but cohort.csv has other dates in "death_date"/,
    (on) => {
      const dated = ({ target }) => ({
        began: "2020-01-01",
        seen: "2021-01-01",
        death_date: target ? "2020-06-01" : "",
      });
      return run(followed(100, undefined, dated), {
        input: {
          start_column: "began",
          end_column: "seen",
          horizon: "1y",
          event_date_column: onlyIf(!on, "death_date"),
        },
      });
    },
  ],
  few_events_by_horizon: [
    /has \d events by the horizon of 0.5/,
    (on) => run(followed(300), { input: { ...BY_TEN, horizon: on ? "0.5" : "10" } }),
  ],
  horizon_unlike_name: [
    /risk_10yr gives the risk by 10 years, but the horizon .* is 10 months/,
    (on) =>
      run(
        followed(100, undefined, ({ prediction }) => ({ risk_10yr: prediction })),
        { input: { ...BY_TEN, prediction_column: "risk_10yr", time_unit: on ? "months" : "years" } },
      ),
  ],
  few_at_horizon: [
    /Only \d+ of the 300 patients in cohort.csv were followed to the horizon of 21 with no event/,
    (on) => run(followed(300), { input: { ...BY_TEN, horizon: on ? "21" : "10" } }),
  ],
  patient_skipped: [
    /line 3 is skipped/,
    (on) =>
      changed((_, i) => !on && i === 1 && { target: "yes/no", prediction: "risk", x: "mg", noise: "mg" }, {
        input: { skip_lines: 3 },
      }),
  ],
  hidden_rows: [
    /has 1 hidden row,/,
    (on) => {
      const rows = [
        ["target", "prediction"],
        [0, 0.1],
        [1, 0.9],
      ];
      return given({
        files: { "c.xlsx": workbook([{ name: "S", rows, hidden: onlyIf(on, 1) }]) },
        input: { path: "c.xlsx" },
      });
    },
  ],
  limits_read_as_values: [
    /has 20 limits, such as "<5"/,
    (on) => changed((_, i) => ({ crp: on && i % 2 ? "<5" : 7 }), { input: { limit_as_value: "crp" } }),
  ],
  two_digit_years: [
    /30 to 99 are 1930/,
    (on) => changed(() => ({ born: on ? "15-MAR-55" : "15-MAR-1955" }), { input: { where: "born<2000-01-01" } }),
  ],
  filter_matches_nothing: [
    /has "IUC" in column "ward"/,
    (on) => run(wards("ICU", "ED"), { input: { where: on ? "ward!=IUC" : "ward!=ICU" } }),
  ],
  merge_matches_nothing: [
    /No row has "IUC"/,
    (on) =>
      run(wards("ICU", "ED"), {
        input: { slice_columns: "ward", slice_groups: { ward: { Acute: [on ? "IUC" : "ICU"] } } },
      }),
  ],
  events_untested: [
    /"kind" is empty in 1 row/,
    (on) =>
      run(
        numbered((i) => `p${i}`),
        {
          files: { "e.csv": `sample_id,kind\np1,Death\np2,${on ? "" : "Fall"}\n` },
          input: { outcomes_path: "e.csv", listed_are_events: true, event_where: "kind=Death" },
        },
      ),
  ],
  events_of_several_kinds: [
    /"Death" \(1\), "Fall" \(2\)/,
    (on) =>
      run(
        numbered((i) => `p${i}`),
        {
          files: { "e.csv": "sample_id,kind,event\np1,Death,1\np2,Fall,1\np3,Fall,1\n" },
          input: {
            outcomes_path: "e.csv",
            target_column: "event",
            absent_outcome: 0,
            event_where: onlyIf(!on, "kind=Fall"),
          },
        },
      ),
  ],
  scores_unlike_outcome: [/"target" runs from 50 to 89/, (on) => changed((_, i) => ({ target: on ? 50 + i : i / 40 }))],
  nan_unhandled: [
    /For \d+ of 61 patients.*"lactate"/,
    (on) => exported("svc_nan", { features: [...FEATURES, "lactate"], null_fill: onlyIf(!on, 0) }),
  ],
  category_respelt: [/"FORMER" as "Former"/, (on) => smoking(on ? "FORMER" : "Former")],
  category_unknown_to_model: [/For 3 of 61 patients.*"Ex" \(3\)/, (on) => smoking(on ? "Ex" : "FORMER")],
  task_inferred: [/binary, from the outcome/, (on) => given({ input: { task_type: onlyIf(!on, "binary") } })],
  positive_class_assumed: [
    /"worse" is taken as the event/,
    (on) => changed(worded, contracted(CLASSES, { input: { class_labels: onlyIf(!on, ["stable", "worse"]) } })),
  ],
  positive_output_assumed: [
    /so its second, "worse", is taken as the event/,
    (on) => changed(onlyIf(!on, worded), contracted(CLASSES)),
  ],
  class_order_assumed: [
    /"p_1".*"p_0" are taken for "0".*"1"/,
    (on) =>
      changed(({ x }) => ({ p_0: expit(-x), p_1: expit(x) }), {
        input: { task_type: "binary", prediction_columns: on ? ["p_1", "p_0"] : ["p_0", "p_1"] },
      }),
  ],
  outcomes_unmatched: [
    /outcomes.csv has 3 IDs that cohort.csv lacks/,
    (on) => {
      const outcomes = Array.from({ length: on ? 43 : 40 }, (_, i) => ({ sample_id: i, died: i % 2 }));
      const input = { outcomes_path: "outcomes.csv", target_column: "died" };
      return run(numbered(String), { input, files: { "outcomes.csv": table(outcomes) } });
    },
  ],
  ids_not_integers: [
    /cohort.csv has 2 IDs that no group can list/,
    (on) =>
      changed((_, i) => ({ sample_id: on && i < 2 ? `p${i}` : i }), {
        files: { "groups.csv": table([{ group_id: 7, member_ids: "30 31 32" }]) },
        bundle: { labels: "groups.csv", positive_group_ids: "7" },
      }),
  ],
  labels_differ_by_case: [
    /letter case, such as "ICU" and "icu"/,
    (on) => run(wards("ICU", on ? "icu" : "i cu"), BY_WARD),
  ],
  labels_look_alike: [/punctuation, such as "A 1" and "A1"/, (on) => run(wards("A 1", on ? "A1" : "a 1"), BY_WARD)],
  labels_respelt: [
    /"ward" has "ICU" in the reference and "icu" now/,
    (on) => run(wards(on ? "icu" : "ccu"), { ...BY_WARD, reference: wards("ICU") }),
  ],
  ids_nearly_match: [
    /reference has the ID "007" and the cohort has "7"/,
    (on) => run(numbered(String), { reference: numbered((i) => (on && i === 7 ? "007" : `0${100 + i}`)) }),
  ],

  feature_order_assumed: [/file's order: "a", "b", "c".*"d"/, (on) => inFileOrder(onlyIf(!on, ["a", "b", "c", "d"]))],
  features_not_used: [
    /names its own inputs, so it takes "x".*"noise"/,
    (on) => given(withModel({ x: 1, noise: 1 }, { features: on ? ["x"] : ["x", "noise"] })),
  ],
  outcome_is_input: [
    /"target" is the ID or the outcome/,
    (on) => given(withModel({ x: 1, [on ? "target" : "noise"]: 1 })),
  ],
  // With votes and base values for both of two classes, the runtime uses only one of each.
  trees_disagreed: [
    /differed from ONNX Runtime's on a sample/,
    (on) => {
      const stump = {
        input: 0,
        mode: "BRANCH_LEQ",
        at: 0,
        yes: { votes: { 0: 0.2, 1: -0.8 } },
        no: { votes: { 0: -0.7, 1: 0.3 } },
      };
      const bases = on && { base_values: { floats: [0.1, 0.3] } };
      const model = chainModel(1, [treesNode([stump], { classes: 2, post_transform: "SOFTMAX", ...bases })]);
      return given({ files: { "model.onnx": model }, models: [{ path: "model.onnx", features: ["x"] }] });
    },
  ],
  nan_reached_trees: [
    /reach model's trees as NaN/,
    (on) => exported("forest_nan", { features: [...FEATURES, "lactate"], null_fill: onlyIf(!on, -1) }),
  ],
  percent_read_as_fraction: [/"noise" has % signs/, (on) => changed(() => ({ noise: on ? "12%" : 0.12 }), MODEL)],
  sentinel_in_input: [
    /holds -9, which means missing to model/,
    (on) => changed((_, i) => i === 0 && { noise: on ? -9 : -8 }, contracted({ input: { absent_sentinel: -9 } })),
  ],
  input_always_missing: [
    /"noise" of cohort.csv is missing for every patient/,
    (on) => changed((_, i) => (on || i > 0) && { noise: "" }, MODEL),
  ],
  parity_mismatch: [
    /column "prediction" for 2 of 40 patients, by up to 0.25/,
    (on) =>
      changed(
        ({ prediction }, i) => on && i < 2 && { prediction: prediction + 0.25 },
        withModel({ x: 1 }, { parity_column: "prediction" }),
      ),
  ],

  scores_already_fractions: [
    /"prediction" is divided by 100/,
    (on) => changed(({ x }) => !on && { prediction: 100 * expit(x) }, { input: { score_scale: 100 } }),
  ],
  ranking_score: [
    /prediction has scores outside 0 to 1/,
    (on) => changed((_, i) => !i && { prediction: on ? 1.1 : 1 }),
  ],
  risks_clipped: [/2 risks of exactly 0 or 1/, (on) => changed((_, i) => i < 2 && { prediction: on ? i : 0.001 })],
  fitted_here: [
    /O\/E ratio of 1 to five decimals/,
    (on) => changed((_, i) => ({ target: i % 2, prediction: on ? 0.500001 : 0.5001 })),
  ],
  threshold_between_points: [
    /The threshold 0.2 looks like a risk, but prediction gives points, so it flags everyone with 1 or more/,
    (on) => changed((_, i) => ({ prediction: i % 4 }), { evaluation: { threshold: on ? 0.2 : 2 } }),
  ],
  scores_just_below_threshold: [
    /prediction gives 5 scores that only rounding keeps below the threshold 0.1,/,
    (on) => changed((_, i) => i < 5 && { prediction: on ? 0.09999999 : 0.0999 }, { evaluation: { threshold: 0.1 } }),
  ],
  constant_scores: [/every patient the same score/, (on) => changed((_, i) => (on || i > 0) && { prediction: 0.3 })],
  auroc_below_chance: [/AUROC below 0.5/, (on) => changed(({ x }) => ({ prediction: on ? expit(-x) : 0.3 }))],
  one_class: [/of cohort.csv has the same outcome/, (on) => changed((_, i) => ({ target: on || i > 0 ? 0 : 1 }))],
  labels_excluded: [
    /^"rare" of cohort.csv cannot have an AUROC/,
    (on) =>
      changed((_, i) => ({ rare: on || i > 0 ? 0 : 1, risk: 0.1 }), {
        input: { target_column: ["target", "rare"], prediction_columns: ["prediction", "risk"] },
      }),
  ],
  default_threshold: [/use 0.5/, (on) => given({ evaluation: { threshold: onlyIf(!on, 0.5) } })],
  threshold_out_of_range: [
    /threshold 2 is outside prediction's risks/,
    (on) => given({ input: { prediction_column: ["prediction", "x"] }, evaluation: { threshold: on ? 2 : 1 } }),
  ],
  audit_needs_risks: [
    /^x has no membership audit/,
    (on) => changed(split, { input: { ...SPLIT.input, prediction_column: on ? "x" : "prediction" } }),
  ],
  audit_groups_small: [
    /10 training rows and 10 others, chance alone could give prediction's high/,
    (on) => {
      const memorised = (row, i) => ({ ...split(row, i), ...(i % 2 && { prediction: row.target }) });
      return run(patients(on ? 20 : 400, expit, memorised), SPLIT);
    },
  ],

  stress_needs_a_model: [/need an ONNX model/, (on) => given({ ...onlyIf(!on, MODEL), stress: { feature: "x" } })],
  feature_not_used: [
    /^other does not take "noise"/,
    (on) =>
      given({
        files: { ...MODEL.files, "other.onnx": linearModel({ x: 2 }) },
        models: [...MODEL.models, { path: "other.onnx", null_fill: 0 }],
        stress: { feature: on ? "noise" : "x" },
      }),
  ],
  constant_feature: [
    /"noise" does not vary/,
    (on) => changed((_, i) => (on || i > 0) && { noise: 1 }, { ...MODEL, stress: { feature: "noise" } }),
  ],
  text_feature: [
    /"smoking" is text/,
    (on) => exported("per_column_inputs", {}, { stress: { feature: on ? "smoking" : "age" } }),
  ],
  jitter_rounded: [
    /takes "30d visits" as a whole number/,
    (on) => exported("per_column_inputs", { null_fill: 0 }, { stress: { feature: on ? "30d visits" : "age" } }),
  ],
  cannot_be_missing: [
    /"30d visits" goes to a model as a whole number/,
    (on) => exported("per_column_inputs", { null_fill: onlyIf(!on, 0) }, { stress: { scan: true } }),
  ],
  scan_sampled: [
    /sample of 20,?000 of the 20,?002 patients/,
    (on) => run(patients(on ? 20_002 : 20_000), { ...MODEL, stress: { scan: true, jitter_iters: 0 } }),
  ],
  no_cutoff: [
    /no decision until you give a cutoff/,
    (on) => changed(measured, { ...REGRESSION, evaluation: { threshold: onlyIf(!on, 0) } }),
  ],
  no_flipper_pairs: [/with different outcomes/, (on) => changed((_, i) => ({ target: on || i > 0 ? 0 : 1 }), MODEL)],
  no_feature: [
    /bundle has no blackout or jitter/,
    async (on) => {
      const report = await runRows(study, cohort(), { ...MODEL, stress: { feature: onlyIf(!on, "x") } });
      return (await study.simulate(report.study)).notices;
    },
  ],
  not_measured: [
    /^roc_auc was not measured; 0.5 is Pasteur's neutral value/,
    // Generalizability is never measured, so no study is without that one notice. It has its own test below.
    async (on) => (await inPasteursForm(on)).filter(({ message }) => !message.startsWith("generalizability")),
  ],

  events_without_stay: [
    /^1 of the 3 events in events.csv had no stay/,
    (on) => logged({ events: [...EVENTS, [on ? "Z" : "B", 9]] }),
  ],
  events_before_scores: [
    /^1 of the 3 events .* before any usable score/,
    (on) => logged({ events: [...EVENTS, ["B", on ? -1 : 0]] }),
  ],
  scores_at_one_time: [
    /1 row with the ID and time of another, as at line 14/,
    (on) => logged({ scores: [...SCORES, ["B", on ? 6 : 7, 0.2]] }),
  ],
  events_end_early: [
    /windows of 2 of the 13 scores run past/,
    (on) => logged({ scores: [...DAILY, ["late", on ? 900 : 300, 0.5]], events: DAILY.map(hourLater) }),
  ],
  events_repeat: [
    /^1 of the 3 events .* follow an earlier one/,
    (on) => logged({ events: [...EVENTS, ["A", 30]], input: { repeat_events: !on } }),
  ],
  reference_untested: [
    /"year" is empty in 1 row/,
    (on) =>
      changed((_, i) => ({ year: on && i === 0 ? "" : 2023 + (i % 2) }), {
        diagnostics: { reference_where: "year<2024" },
      }),
  ],
  tested_value_absent: [
    /tests column "ward" of cohort.csv for "HDU", which no row has/,
    (on) =>
      run(
        wards("ICU", on ? "H.D.U." : "HDU", "Medical"),
        withFormula('0.1 + 0.2*(ward == "ICU") + 0.1*(ward == "HDU")'),
      ),
  ],
  values_not_tested: [
    /only for "ICU", so it treats "I.C.U.", "Medical" alike/,
    (on) => run(wards("ICU", on ? "I.C.U." : "ICU", "Medical"), withFormula('0.1 + 0.2*(ward == "ICU")')),
  ],
  definition_unused: [
    /paper.yaml defines "lp", which its prediction never uses/,
    (on) => given(withFormula(on ? "logistic(x)" : "logistic(lp)", "define: {lp: 2*x}")),
  ],
  derived_without_value: [
    /"root" is missing where it cannot be worked out, first at cohort.csv, line 2: "sqrt\(x\)" has no finite value/,
    (on) => given({ input: { derive: on ? "root=sqrt(x)" : "root=if(x > 0, sqrt(x), NA)" } }),
  ],
  gap_taken_as_value: [
    /takes "NA" in column "status" of cohort.csv as a value that is not "Dead", and not as missing/,
    (on) =>
      changed((_, i) => ({ status: ["Dead", "Alive", on ? "NA" : "None"][i % 3] }), {
        input: { derive: 'died=status=="Dead"' },
      }),
  ],
  derived_input_fixed: [
    /paper takes "square", which is derived from "x" and stays as it is when that is stressed/,
    (on) =>
      given({
        ...withFormula("logistic(x + square)"),
        input: { derive: ["own=x", on ? "square=own^2" : "square=noise^2"] },
        stress: { feature: "x" },
      }),
  ],
  held_in_range: [
    /A stress took "x" to values for which paper has no prediction/,
    (on) => given({ ...withFormula(`logistic(ln(x + ${on ? 3 : 30}))`), stress: { feature: "x" } }),
  ],
  primary_not_monitored: [
    /^F1 cannot be monitored for prediction, as it needs a threshold .* AUROC is watched/,
    (on) =>
      changed(() => ({ date: "2024-01-05" }), {
        monitor: { by: "date:month", baseline_until: "2024-01" },
        evaluation: { threshold: on ? undefined : 0.5, primary_metric: "f1" },
      }),
  ],
  highest_is_no_risk: [/highest score is not a risk/, (on) => logged({ input: { per_id: on ? "max" : "last" } })],
  dates_beside_times: [
    /"happened" has 1 date with no time of day/,
    (on) => logged({ events: [["A", on ? at(24).slice(0, 10) : 18]] }),
  ],
  zone_assumed: [
    /CST is taken as UTC-06:00/,
    (on) => logged({ spell: (hours) => `${at(hours)} ${on ? "CST" : "-06:00"}`, input: { time_zone: "UTC" } }),
  ],

  site_absent: [/came from "west"\./, (on) => pooled({ pooling: { expected_sites: ["north", on ? "west" : "east"] } })],
  sites_differ: [/differ widely .* AUROC/, (on) => pooled({ truth: onlyIf(on, () => 0.5) })],
  site_left_out: [
    /^AUROC is pooled without "east"/,
    (on) => pooled({ settings: onlyIf(on, { uncertainty: { enabled: false } }) }),
  ],
  near_twins: [/^north and east have nearly the same/, (on) => pooled({ rows: onlyIf(on, patients(400).slice(4)) })],
  site_perturbed: [
    /^"east" added noise/,
    (on) =>
      pooled({ settings: onlyIf(on, { privacy: { mode: "metric_perturbation", epsilon: 1, sensitivity: 0.01 } }) }),
  ],
  model_not_confirmed: [
    /Not every receipt has a model digest/,
    (on) => pooled({ settings: onlyIf(on, { release: POLICY }) }),
  ],
};

// Other ways to the same codes.
const LABELS = ["renal", "cardiac", "sepsis"];
const MORE = [
  [
    "threshold_out_of_range",
    /threshold 5 is outside x's scores/,
    (on) => given({ input: { prediction_column: "x" }, evaluation: { threshold: on ? 5 : 2 } }),
  ],
  [
    "sites_differ",
    /A trend is of one site, but "north" and "south"/,
    (on) =>
      pooled({ signer: (name) => (on ? name : "north"), pooling: { sites: [], times: ["2024", "2025", "2026"] } }),
  ],
  [
    "nan_unhandled",
    /A blackout of 61 patients/,
    (on) =>
      exported(
        on ? "svc_nan" : "forest_imputer",
        { features: [...FEATURES, "lactate"] },
        { stress: { feature: "bmi", flipper_pairs: 0 } },
      ),
  ],
  [
    "class_order_assumed",
    /outputs are taken to be "renal", "cardiac".*"sepsis", in that order/,
    async (on) => {
      await study.setFile("labels.json", new Blob([JSON.stringify({ output: { classes: LABELS } })]));
      const own = { features: FEATURES, contract: onlyIf(!on, "labels.json") };
      return exported("network_multilabel", own, { input: { target_column: LABELS } });
    },
  ],
  [
    "class_order_assumed",
    /taken to be for classes 0, 1, 2/,
    (on) =>
      changed((_, i) => ({ target: i % 3, a: 0.2, b: 0.3, c: 0.5 }), {
        input: { prediction_columns: ["a", "b", "c"], class_labels: onlyIf(!on, [0, 1, 2]) },
      }),
  ],
  [
    "no_flipper_pairs",
    /on both sides of the cutoff/,
    (on) => changed(measured, { ...REGRESSION, evaluation: { threshold: on ? 10 : 0 } }),
  ],
];

for (const [code, phrase, noticesOf] of [...Object.entries(CASES).map((entry) => entry.flat()), ...MORE]) {
  test(`${code} is given with its cause, and not without: ${phrase}`, async () => {
    const messages = async (on) => (await noticesOf(on)).filter((one) => one.code === code).map((one) => one.message);
    assert.match((await messages(true)).join("\n"), phrase);
    assert.deepEqual(await messages(false), []);
  });
}

test("Pasteur's form says that generalizability was not measured, even when all else was", async () => {
  assert.deepEqual(
    (await inPasteursForm(false)).filter(({ code }) => code === "not_measured").map(({ message }) => message),
    ["generalizability was not measured; 1 is Pasteur's neutral value."],
  );
});

test("every code that the core has is tested here", () => {
  assert.deepEqual(Object.keys(CASES).sort(), enums.NoticeCode.toSorted());
});
