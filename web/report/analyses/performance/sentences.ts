import type { Finding, PerformanceFinding, RiskAndRate } from "../../../../wasm/engine/types.ts";
import { count, exact, metricValue, percent, statusWords, withInterval } from "../../format.ts";
import { labelOf, nounOf } from "../../glossary.ts";
import {
  changeWords,
  doubtWords,
  moreWords,
  scoresNoun,
  shiftOf,
  unjudgedWords,
  workloadWords,
} from "../../wording.ts";
import type { Sentence } from "../view.ts";

const value = (f: Finding): string => withInterval(f.subject, f.value);
const stated = (f: Finding): string => `${nounOf(f.subject)} ${value(f)}`;
const alternative = (f: Finding): string => (f.detail === "treat_all" ? "treating everyone" : "treating no one");
const gain = (f: Finding): string => `a difference in net benefit of ${withInterval("", f.value, true)}`;

const givenAndHad = ({ given, observed }: RiskAndRate): string =>
  `patients given ${percent(given)} on average had the outcome ${percent(observed)} of the time`;

/** Puts a calibration metric in risks, where the core gives them, and the metric itself after. */
function inRisks(f: Finding): string {
  const [first, last] = f.risks ?? [];
  if (!first) return `${stated(f)}.`;
  const risks = last
    ? `the lowest group was given ${percent(first.given)} and had the outcome ${percent(first.observed)} of the time, and the highest ${percent(last.given)} and ${percent(last.observed)}`
    : givenAndHad(first);
  return `${risks}; ${stated(f)}.`;
}

function inSubgroup(f: Finding): string {
  const shift = shiftOf(f);
  const { metric, from, to } = shift;
  return `${f.subject} is ${f.detail}: ${nounOf(metric)} ${metricValue(metric, to)}, against ${metricValue(metric, from)} in the whole cohort, ${changeWords(shift, "difference")}.${moreWords(f, "subgroup")}`;
}

export const sentences: Record<PerformanceFinding, Sentence> = {
  no_primary_metric: (f) => `There is no ${nounOf(f.subject)}: ${statusWords(f.value.status)}.`,
  primary_metric: (f, model) => {
    if (f.subject === "auroc")
      return `${Math.floor(100 * (f.value.estimate ?? 0) + 0.499)} times in 100, it ranks a patient with the outcome above one without: ${stated(f)}.`;
    return `Its ${nounOf(f.subject)} is ${value(f)}${model.metrics.r2 && f.subject !== "r2" ? `, and R² is ${withInterval("r2", model.metrics.r2)}` : ""}.`;
  },
  not_shown_above_chance: (f) => `It is not shown to rank patients better than chance: ${stated(f)}.`,
  worse_than_chance: (f) => `It ranks patients worse than chance: ${stated(f)}.`,
  risks_too_high: (f) => `Its risks are too high: ${inRisks(f)}`,
  risks_too_low: (f) => `Its risks are too low: ${inRisks(f)}`,
  predictions_too_high: (f) => `Its predictions are too high on average: ${stated(f)}.`,
  predictions_too_low: (f) => `Its predictions are too low on average: ${stated(f)}.`,
  average_not_shown_off: (f, _, report) =>
    `Its ${scoresNoun(report)} are not shown to be off on average: ${inRisks(f)}${doubtWords(f)}`,
  average_near_target: (f, _, report) =>
    `Its ${scoresNoun(report)} are a little off on average: ${inRisks(f)}${doubtWords(f)}`,
  too_extreme: (f, _, report) => `Its ${scoresNoun(report)} are too spread out: ${inRisks(f)}`,
  runs_backwards: (f, _, report) =>
    `Its ${scoresNoun(report)} run backwards, higher where the outcome is lower: ${inRisks(f)}`,
  too_timid: (f, _, report) => `Its ${scoresNoun(report)} are too close to the average: ${inRisks(f)}`,
  curve_is_bent: ({ risks = [] }) =>
    `Its calibration curve is bent, which O/E and the slope do not show. In the group that is furthest off, ${risks.map(givenAndHad)}.`,
  at_threshold: (_, { at_threshold: at }, report) =>
    at ? `At a threshold of ${exact(at.threshold)}, ${workloadWords(at, report)}.` : "",
  net_benefit_better: (f) => `At that threshold it does better than ${alternative(f)}: ${gain(f)}.`,
  net_benefit_worse: (f) => `At that threshold it does worse than ${alternative(f)}: ${gain(f)}.`,
  net_benefit_inconclusive: (f) => `At that threshold it is not shown to beat ${alternative(f)}: ${gain(f)}.`,
  subgroup_worse: (f) => `It does worse where ${inSubgroup(f)}`,
  subgroup_flags_differ: (f) => `Its workload differs where ${inSubgroup(f)}`,
  subgroups_not_judged: (f, _, report) => `${labelOf(f.subject)} was not judged in ${unjudgedWords(f, report)}.`,
  weakest_label: (f) => `It tells “${f.detail}” from the rest least well: ${stated(f)}.`,
  label_miscalibrated: (f) => `Its risks for “${f.detail}” are miscalibrated: ${inRisks(f)}${moreWords(f, "label")}`,
  cohort_too_small: (f, model) =>
    `The cohort is too small for a precise ${nounOf(f.subject)}, which needs about ${count(model.sample_size?.required ?? null)} patients.`,
};
