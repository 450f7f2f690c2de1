import type { Finding, ModelReport, PerformanceFinding, Report, RiskAndRate } from "../../../../wasm/engine/types.ts";
import { count, exact, metricValue, percent, statusWords, withInterval } from "../../format.ts";
import { labelOf, nounOf } from "../../glossary.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import {
  changeWords,
  doubtWords,
  moreWords,
  personOf,
  scoresNoun,
  shiftOf,
  stayOf,
  unitOf,
  unjudgedWords,
  workloadWords,
} from "../../wording.ts";
import type { Sentence } from "../view.ts";

const value = (f: Finding): string => withInterval(f.subject, f.value);
const stated = (f: Finding): string => `${nounOf(f.subject)} ${value(f)}`;
export const timesIn100 = (f: Finding): number => Math.floor(100 * (f.value.estimate ?? 0) + 0.499);
export const alternative = (f: Finding): string => (f.detail === "treat_all" ? "treating everyone" : "treating no one");
const gain = (f: Finding): string => `a difference in net benefit of ${withInterval("", f.value, true)}`;

const hadIt = (rate: number, report: Report): string =>
  OUTCOME_VIEWS[report.task].hadIt?.(rate, report) ?? `had the outcome ${percent(rate)} of the time`;
const givenAndHad = ({ given, observed }: RiskAndRate, report: Report): string =>
  `${unitOf(report) === "score" ? "scores of" : `${unitOf(report)}s given`} ${percent(given)} on average ${hadIt(observed, report)}`;

const atIts = ({ thresholds }: ModelReport): string => `At a threshold of ${exact(thresholds[0])}`;

function fault({ subject, value: { estimate } }: Finding): string {
  const [below, above] =
    subject === "oe_ratio" ? ["too high", "too low"] : ["too spread out", "too close to the average"];
  return (estimate ?? 1) < 1 ? below : above;
}

function pairRanked(report: Report): string {
  const own = OUTCOME_VIEWS[report.task].pairRanked;
  if (own) return own(report);
  if (unitOf(report) !== "score") return `it ranks a ${stayOf(report)} with the outcome above one without`;
  return report.cohort.timeline?.window
    ? "a score that an event followed within its window is higher than one that none did"
    : "a score with the outcome is higher than one without";
}

/** Puts a calibration metric in risks, where the core gives them, and the metric itself after. */
function inRisks(f: Finding, report: Report): string {
  const [first, last] = f.risks ?? [];
  if (!first) return `${stated(f)}.`;
  const risks = last
    ? `the lowest group was given ${percent(first.given)} and ${hadIt(first.observed, report)}, and the highest ${percent(last.given)} and ${percent(last.observed)}`
    : givenAndHad(first, report);
  return `${risks}; ${stated(f)}.`;
}

/** With many classes an AUROC can be near 1 while the top class is often wrong. */
const topClassWords = (f: Finding, { confusion, metrics: { accuracy } }: ModelReport, report: Report): string =>
  confusion.length > 0 && accuracy && f.subject !== "accuracy"
    ? ` Its most likely class is right for ${withInterval("accuracy", accuracy)} of ${unitOf(report)}s.`
    : "";

function inSubgroup(f: Finding, report: Report): string {
  const shift = shiftOf(f);
  const { metric, from, to } = shift;
  return `${f.subject} is ${f.detail}: ${nounOf(metric)}${unitOf(report) === "score" ? " over scores" : ""} ${metricValue(metric, to)}, against ${metricValue(metric, from)} in the whole cohort, ${changeWords(shift, "difference")}.${moreWords(f, "subgroup")}`;
}

export const sentences: Record<PerformanceFinding, Sentence> = {
  no_primary_metric: (f) => `There is no ${nounOf(f.subject)}: ${statusWords(f.value.status)}.`,
  primary_metric: (f, model, report) => {
    if (f.subject === "auroc") return `${timesIn100(f)} times in 100, ${pairRanked(report)}: ${stated(f)}.`;
    return `Its ${nounOf(f.subject)} is ${value(f)}${model.metrics.r2 && f.subject !== "r2" ? `, and R² is ${withInterval("r2", model.metrics.r2)}` : ""}.${topClassWords(f, model, report)}`;
  },
  not_shown_above_chance: (f, _, report) =>
    `It is not shown to rank ${unitOf(report)}s better than chance: ${stated(f)}.`,
  worse_than_chance: (f, _, report) => `It ranks ${unitOf(report)}s worse than chance: ${stated(f)}.`,
  risks_too_high: (f, _, report) => `Its risks are too high: ${inRisks(f, report)}`,
  risks_too_low: (f, _, report) => `Its risks are too low: ${inRisks(f, report)}`,
  predictions_too_high: (f) => `Its predictions are too high on average: ${stated(f)}.`,
  predictions_too_low: (f) => `Its predictions are too low on average: ${stated(f)}.`,
  average_not_shown_off: (f, _, report) =>
    `Its ${scoresNoun(report)} are not shown to be off on average: ${inRisks(f, report)}${doubtWords(f)}`,
  average_near_target: (f, _, report) =>
    `Its ${scoresNoun(report)} are a little off on average: ${inRisks(f, report)}${doubtWords(f)}`,
  too_extreme: (f, _, report) => `Its ${scoresNoun(report)} are too spread out: ${inRisks(f, report)}`,
  runs_backwards: (f, _, report) =>
    `Its ${scoresNoun(report)} run backwards, higher where the outcome is lower: ${inRisks(f, report)}`,
  too_timid: (f, _, report) => `Its ${scoresNoun(report)} are too close to the average: ${inRisks(f, report)}`,
  curve_is_bent: ({ risks = [] }, _, report) =>
    `Its calibration curve is bent, which O/E and the slope do not show. In the group that is furthest off, ${risks.map((group) => givenAndHad(group, report))}.`,
  at_threshold: (_, { at_threshold: at }, report) =>
    at ? `At a threshold of ${exact(at.threshold)}, ${workloadWords(at, report)}.` : "",
  net_benefit_better: (f, model) => `${atIts(model)} it does better than ${alternative(f)}: ${gain(f)}.`,
  net_benefit_worse: (f, model) => `${atIts(model)} it does worse than ${alternative(f)}: ${gain(f)}.`,
  net_benefit_inconclusive: (f, model) =>
    `${atIts(model)} it ${doubtWords(f) ? "may do worse than" : "is not shown to beat"} ${alternative(f)}: ${gain(f)}.${doubtWords(f)}`,
  subgroup_worse: (f, _, report) => `It does worse where ${inSubgroup(f, report)}`,
  subgroup_flags_differ: (f, _, report) => `Its workload differs where ${inSubgroup(f, report)}`,
  subgroups_not_judged: (f, _, report) => `${labelOf(f.subject)} was not judged in ${unjudgedWords(f, report)}.`,
  weakest_label: (f) => `It tells “${f.detail}” from the rest least well: ${stated(f)}.`,
  label_miscalibrated: (f, _, report) =>
    `Its risks for “${f.detail}” are ${fault(f)}: ${inRisks(f, report)}${f.more ? ` Those for ${count(f.more)} more are off by less, one way or the other.` : ""}`,
  cohort_too_small: (f, model, report) =>
    `The cohort is too small for a precise ${nounOf(f.subject)}, which needs about ${count(model.sample_size?.required ?? null)} ${personOf(report)}s.`,
};
