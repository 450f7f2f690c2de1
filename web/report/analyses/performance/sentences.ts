import type { Finding, PerformanceFinding } from "../../../../wasm/engine/types.ts";
import { brief, count, statusWords, withInterval } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { primaryNoun, scoresNoun } from "../../wording.ts";
import type { Sentence } from "../view.ts";

const value = (f: Finding): string => withInterval(f.subject, f.value);
const stated = (f: Finding): string => `${nounOf(f.subject)} ${value(f)}`;
const alternative = (f: Finding): string => (f.detail === "treat_all" ? "treating everyone" : "treating no one");
const gain = (f: Finding): string => `a difference in net benefit of ${withInterval("", f.value, true)}`;

export const sentences: Record<PerformanceFinding, Sentence> = {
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
  average_not_shown_off: (f, _, report) =>
    `Its ${scoresNoun(report)} are not shown to be off on average: ${stated(f)}.`,
  too_extreme: (f, _, report) => `Its ${scoresNoun(report)} are too spread out: ${stated(f)}.`,
  runs_backwards: (f, _, report) =>
    `Its ${scoresNoun(report)} run backwards, higher where the outcome is lower: ${stated(f)}.`,
  too_timid: (f, _, report) => `Its ${scoresNoun(report)} are too close to the average: ${stated(f)}.`,
  at_threshold: (_, { at_threshold: at }) =>
    at
      ? `At a threshold of ${brief(at.threshold)}, of 1,000 patients it flags ${count(at.flagged_per_thousand)}, ${count(at.found_per_thousand)} of them rightly, and misses ${count(at.missed_per_thousand)}.`
      : "",
  net_benefit_better: (f) => `At that threshold it does better than ${alternative(f)}: ${gain(f)}.`,
  net_benefit_worse: (f) => `At that threshold it does worse than ${alternative(f)}: ${gain(f)}.`,
  net_benefit_inconclusive: (f) => `At that threshold it is not shown to beat ${alternative(f)}: ${gain(f)}.`,
  subgroup_worse: (f, _, report) =>
    `Of the subgroups, it trails the whole cohort most where ${f.subject} is ${f.detail}: ${primaryNoun(report)} ${withInterval(report.primary_metric, f.value)}. This is exploratory.`,
  weakest_label: (f) => `It tells “${f.detail}” from the rest least well: ${stated(f)}.`,
  label_miscalibrated: (f) => `Its risks for “${f.detail}” are miscalibrated: ${stated(f)}.`,
  cohort_too_small: (f, model) =>
    `The cohort is too small for a precise ${nounOf(f.subject)}, which needs about ${count(model.sample_size?.required ?? null)} patients.`,
};
