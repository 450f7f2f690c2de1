// The core's coded findings, as sentences.

import type { Finding, ModelReport, Notice, Question, Report } from "../../wasm/engine/types/report.ts";
import { outcomes } from "./codes.ts";
import { brief, count, counted, decimal, listed, own, percent, statusWords, withInterval } from "./format.ts";
import { nounOf } from "./glossary.ts";
import { OUTCOME_VIEWS } from "./outcomes/index.ts";

export const QUESTIONS: Record<Question, string> = {
  trust: "Checks",
  good: "How good is it here?",
  holds: "Does it hold up?",
  compare: "Which model is better?",
  changed: "Has it changed?",
};

export const LOCAL_ONLY = "Local aggregates: not approved for release.";

type Sentence = (finding: Finding, model: ModelReport, report: Report) => string;

const value = (f: Finding): string => withInterval(f.subject, f.value);
const stated = (f: Finding): string => `${nounOf(f.subject)} ${value(f)}`;
const primary = (report: Report): string => nounOf(report.primary_metric);
const scores = (report: Report): string => OUTCOME_VIEWS[report.task].scores;
const alternative = (f: Finding): string => (f.detail === "treat_all" ? "treating everyone" : "treating no one");
const gain = (f: Finding): string => `a difference in net benefit of ${withInterval("", f.value, true)}`;

function situation({ subject, detail }: Finding): string {
  if (detail === "blackout") return "Under the bundle's blackout";
  if (detail === "unit_mix_up") return `With ${subject} in the wrong unit for some patients`;
  return `With ${subject}${detail === "scan" ? " (the costliest input to lose)" : ""} missing for everyone`;
}

function crossings(f: Finding, model: ModelReport): string {
  const effect = f.detail === "scan" ? own(model.scan, f.subject)?.effect : model.stress_effects[f.detail];
  if (!effect || model.threshold_is_default || effect.decisions_changed === null) return "";
  if (effect.newly_flagged === null)
    return ` The decision changes for ${counted(effect.decisions_changed, "patient")}.`;
  const { no_longer_flagged: lost, events_no_longer_flagged: events } = effect;
  const harmed = lost && events !== null ? ` (${count(events)} with the outcome)` : "";
  return ` Patients who lose their flag: ${count(lost)}${harmed}; who gain one: ${count(effect.newly_flagged)}.`;
}

const stressed =
  (verb: string): Sentence =>
  (f, model, report) =>
    `${situation(f)}, ${primary(report)} ${verb}: a change of ${withInterval(report.primary_metric, f.value, true)}.${crossings(f, model)}`;

function fromTo(f: Finding, model: ModelReport): string {
  const change = model.degradation_summary?.overall[f.subject];
  return `${nounOf(f.subject)} went from ${decimal(change?.reference)} to ${decimal(change?.current)}`;
}

const isNegative = (f: Finding): boolean => (f.value.estimate ?? 0) < 0;

/** A difference without its sign, for a sentence that says which way it goes. */
function size(f: Finding): string {
  const { estimate, lower, upper } = f.value;
  const turn = (bound: number | null): number | null => bound && -bound;
  const turned = { ...f.value, estimate: turn(estimate), lower: turn(upper), upper: turn(lower) };
  return withInterval(f.subject, isNegative(f) ? turned : f.value);
}

const lead = (f: Finding): string =>
  `${isNegative(f) ? f.detail : f.model} leads on ${nounOf(f.subject)} by ${size(f)}`;

const drifted = (f: Finding, model: ModelReport): string =>
  `${fromTo(f, model)}, ${isNegative(f) ? "better" : "worse"} by ${size(f)}`;

const SENTENCES: Record<string, Sentence> = {
  gate_pass: () => "The quality gate passed.",
  gate_fail: () => "The quality gate failed.",
  gate_investigate: () => "The quality gate needs investigation: the evidence for a rule is missing.",
  primary_needs_threshold: (f) =>
    `The primary metric, ${nounOf(f.subject)}, depends on a decision threshold. Set one to get findings.`,
  parity_match: (_, { parity }) =>
    `Its scores match column ${parity?.column} for all ${count(parity?.n ?? 0)} patients.`,
  parity_mismatch: (_, { parity }) =>
    `Its scores differ from column ${parity?.column} for ${counted(parity?.beyond_tolerance ?? 0, "patient")}. Do not use these results until you know why.`,
  membership_risk: (_, { membership_audit: audit }) =>
    `The risk of telling who was in its training set is ${audit?.risk_level}, so the privacy gate ${audit?.status === "pass" ? "passed" : "failed"}.`,

  no_primary_metric: (f) => `There is no ${nounOf(f.subject)}: ${statusWords(f.value.status)}.`,
  primary_metric: (f, model) => {
    if (f.subject === "auroc")
      return `${Math.floor(100 * (f.value.estimate ?? 0) + 0.499)} times in 100, it ranks a patient with the outcome above one without: ${stated(f)}.`;
    return `Its ${nounOf(f.subject)} is ${value(f)}${model.metrics.r2 && f.subject !== "r2" ? `, and R² is ${withInterval("r2", model.metrics.r2)}` : ""}.`;
  },
  not_shown_above_chance: (f) => `It is not shown to rank patients better than chance: ${stated(f)}.`,
  worse_than_chance: (f) => `It ranks patients worse than chance: ${stated(f)}.`,
  risks_too_high: (f) => `Its risks are too high on average: ${stated(f)}.`,
  risks_too_low: (f) => `Its risks are too low on average: ${stated(f)}.`,
  predictions_too_high: (f) => `Its predictions are too high on average: ${stated(f)}.`,
  predictions_too_low: (f) => `Its predictions are too low on average: ${stated(f)}.`,
  average_not_shown_off: (f, _, report) => `Its ${scores(report)} are not shown to be off on average: ${stated(f)}.`,
  too_extreme: (f, _, report) => `Its ${scores(report)} are too spread out: ${stated(f)}.`,
  runs_backwards: (f, _, report) =>
    `Its ${scores(report)} run backwards, higher where the outcome is lower: ${stated(f)}.`,
  too_timid: (f, _, report) => `Its ${scores(report)} are too close to the average: ${stated(f)}.`,
  at_threshold: (_, { at_threshold: at }) =>
    at
      ? `At a threshold of ${brief(at.threshold)}, of 1,000 patients it flags ${count(at.flagged_per_thousand)}, ${count(at.found_per_thousand)} of them rightly, and misses ${count(at.missed_per_thousand)}.`
      : "",
  net_benefit_better: (f) => `At that threshold it does better than ${alternative(f)}: ${gain(f)}.`,
  net_benefit_worse: (f) => `At that threshold it does worse than ${alternative(f)}: ${gain(f)}.`,
  net_benefit_inconclusive: (f) => `At that threshold it is not shown to beat ${alternative(f)}: ${gain(f)}.`,
  subgroup_worse: (f, _, report) =>
    `Of the subgroups, it trails the whole cohort most where ${f.subject} is ${f.detail}: ${primary(report)} ${withInterval(report.primary_metric, f.value)}. This is exploratory.`,
  weakest_label: (f) => `It tells “${f.detail}” from the rest least well: ${stated(f)}.`,
  label_miscalibrated: (f) => `Its risks for “${f.detail}” are miscalibrated: ${stated(f)}.`,
  cohort_too_small: (f, model) =>
    `The cohort is too small for a precise ${nounOf(f.subject)}, which needs about ${count(model.sample_size?.required ?? null)} patients.`,

  stress_worse: stressed("gets worse"),
  stress_better: stressed("improves"),
  stress_inconclusive: (f, model, report) =>
    stressed(f.value.lower === null ? "moves" : "is not shown to change")(f, model, report),
  stress_shifts_scores: (f, model, report) => {
    const metric = outcomes[report.task].calibration_metric ?? "";
    const before = model.metrics[metric]?.estimate ?? 0;
    // O/E has the risks below the line.
    const rises = (f.value.estimate ?? 0) > before === (metric === "mean_error");
    return `${situation(f).replace(/ \(the costliest.*?\)/, "")}, its ${scores(report)} ${rises ? "rise" : "fall"} on average: ${nounOf(metric)} goes from ${decimal(before)} to ${decimal(f.value.estimate)}.`;
  },
  decision_flip_rate: (f) =>
    `With noise in ${f.subject || "the bundle's input"}, the decision is unsteady for ${percent(f.value.estimate)} of patients.`,
  jitter_stability: (f) =>
    `With noise in ${f.subject || "the bundle's input"}, its jitter stability is ${withInterval("", f.value)}, where 1 is no movement.`,

  a_better: (f) => `${f.model} is better than ${f.detail}: ${lead(f)}.`,
  b_better: (f) => `${f.detail} is better than ${f.model}: ${lead(f)}.`,
  inconclusive: (f) => `Neither ${f.model} nor ${f.detail} is shown to be better: ${lead(f)}.`,
  noninferior: (f, _, { study }) =>
    `${f.model} trails ${f.detail} by no more than the margin of ${brief(study.evaluation?.noninferiority_margin)}.`,
  not_shown_noninferior: (f, _, { study }) =>
    `${f.model} may trail ${f.detail} by more than the margin of ${brief(study.evaluation?.noninferiority_margin)}.`,

  drift_worse: (f, model) => `It is worse than on the reference: ${drifted(f, model)}.`,
  drift_better: (f, model) => `It is better than on the reference: ${drifted(f, model)}.`,
  drift_inconclusive: (f, model) => {
    const margin = model.degradation_summary?.overall[f.subject]?.practical_threshold;
    return `Overall it is not shown to have changed${margin ? ` by more than ${brief(margin)}` : ""}: ${drifted(f, model)}.`;
  },
  missing_share_changed: (f, model) => {
    const {
      missing_reference = 0,
      n_reference = 1,
      missing_current = 0,
      n_current = 1,
    } = own(model.degradation_summary?.distributions, f.subject) ?? {};
    return `${f.subject} is missing for ${percent(missing_current / n_current)} of patients, against ${percent(missing_reference / n_reference)} in the reference.`;
  },
  drift_without_interval: (f, model) =>
    `Its ${fromTo(f, model)}. That may be chance: there is no interval, since ${statusWords(f.value.interval_status)}.`,
  group_worse: (f, _, report) =>
    `It has worsened most where ${f.subject} is ${f.detail}: ${primary(report)} by ${withInterval(report.primary_metric, f.value)}.`,
  hidden_group_worse: (f, _, report) =>
    `The total hides a worse group: where ${f.subject} is ${f.detail}, ${primary(report)} has worsened by ${withInterval(report.primary_metric, f.value)}.`,
  mostly_case_mix: (f) =>
    `Most of the change goes with a different mix of patients by ${f.subject}, and not with a change within groups.`,
  new_groups: (f, model) => {
    const labels = Object.entries(own(model.degradation_summary?.slices, f.subject) ?? {}).flatMap(([label, slice]) =>
      slice.status === "new_slice" ? [label] : [],
    );
    return `The reference has no patients where ${f.subject} is ${listed(labels.length > 3 ? [...labels.slice(0, 3), `${labels.length - 3} more`] : labels)}.`;
  },
};

export function sentence(finding: Finding, report: Report): string {
  const model = report.models.find(({ name }) => name === finding.model) ?? (report.models[0] as ModelReport);
  return SENTENCES[finding.code]?.(finding, model, report) ?? finding.code;
}

/** Whether the sentence needs its model's name before it. */
export const needsName = (finding: Finding, report: Report): boolean =>
  report.models.length > 1 &&
  finding.model !== "" &&
  finding.question !== "compare" &&
  !["new_groups", "missing_share_changed"].includes(finding.code);

export const namedSentence = (finding: Finding, report: Report): string =>
  (needsName(finding, report) ? `${finding.model}: ` : "") + sentence(finding, report);

const ROUTINE = new Set([
  "task_inferred",
  "default_threshold",
  "scan_sampled",
  "risks_clipped",
  "no_cutoff",
  "parity_mismatch",
]);

/** A notice that could make a result wrong, as against one that only records what was done. */
export const isWarning = ({ code }: Notice): boolean => !ROUTINE.has(code);

export function cohortLine(report: Report): string {
  const { cohort, task } = report;
  const size =
    cohort.clusters === null
      ? counted(cohort.n, "patient")
      : `${counted(cohort.n, "row")} from ${counted(cohort.clusters, "patient")}`;
  const leftOut = cohort.exclusions.reduce((sum, { n }) => sum + n, 0);
  return `${size} in ${cohort.file}, ${OUTCOME_VIEWS[task].describe(report)}${leftOut > 0 ? `; ${counted(leftOut, "row")} left out` : ""}`;
}

export const titleOf = ({ study, models }: Report): string =>
  study.project ??
  `Validation of ${models.length > 3 ? `${models.length} models` : listed(models.map(({ name }) => name))}`;

export const levelOf = ({ study }: Report): string => `${brief(100 * (study.uncertainty?.confidence_level ?? 0.95))}%`;

export const NOT_SHOWN =
  "These numbers describe this cohort and the stresses that were declared. They do not show how a model does at another site or time, that its outcome was recorded fairly, or that using it helps patients.";
