import type { DriftFinding, Finding, ModelReport } from "../../../../wasm/engine/types.ts";
import { listed, marginWords, metricValue, own, percent, statusWords } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { shiftReading, type Topic } from "../../topics.ts";
import { doubtWords, moreWords, shiftOf, shiftWords, unitOf, unjudgedWords } from "../../wording.ts";
import type { Sentence } from "../view.ts";

/** Gives the margin that the user set for a metric, in words, or "" if they set none. */
function marginOf(metric: string, model: ModelReport): string {
  const margin = model.degradation_summary?.overall[metric]?.practical_threshold;
  return margin ? `the margin of ${marginWords(metric, margin)}` : "";
}

function drifted(f: Finding, model: ModelReport): string {
  const margin = marginOf(shiftOf(f).metric, model);
  const shown = f.standing === "shown";
  const verdict = `${shown ? "That is" : "That is not shown to be"} beyond ${margin}.`;
  const doubt = margin && f.standing !== "may_be_chance" ? ` ${verdict}` : doubtWords(f);
  return `${shiftWords(shiftOf(f), "went")}.${doubt}`;
}

const inGroup = (f: Finding, model: ModelReport): string =>
  `where ${f.subject} is ${f.detail}: ${drifted(f, model)}${moreWords(f, "subgroup")}`;

export const sentences: Record<DriftFinding, Sentence> = {
  drift_worse: (f, model) => `It is worse than on the reference: ${drifted(f, model)}`,
  drift_better: (f, model) => `It is better than on the reference: ${drifted(f, model)}`,
  drift_moved: (f, model) => `It has changed since the reference: ${drifted(f, model)}`,
  drift_unclear: (f, model) => `Its ${drifted(f, model)}`,
  drift_of_primary: (f, model) => `In the whole cohort, ${drifted(f, model)}`,
  drift_inconclusive: (f, model) => {
    const judged = new Intl.ListFormat("en-GB", { type: "disjunction" }).format((f.judged ?? []).map(nounOf));
    return `Overall it is not shown to have changed in ${judged}: ${drifted(f, model)}`;
  },
  drift_without_interval: (f, model) => {
    const { reference, current } = model.degradation_summary?.overall[f.subject] ?? {};
    return `Its ${nounOf(f.subject)} went from ${metricValue(f.subject, reference)} to ${metricValue(f.subject, current)}. ${f.detail === "apart" ? "The two cohorts' own intervals do not overlap, but the change has" : "That may be chance: there is"} no interval, since ${statusWords(f.value.interval_status)}.`;
  },
  group_worse: (f, model) => `It has worsened most ${inGroup(f, model)}`,
  hidden_group_worse: (f, model) => `The total hides a worse group, ${inGroup(f, model)}`,
  group_moved: (f, model) => `It has changed ${inGroup(f, model)}`,
  group_changes_not_judged: (f, _, report) =>
    `The change in ${nounOf(f.subject)} was not judged in ${unjudgedWords(f, report)}.`,
  missing_share_changed: (f, model, report) => {
    const {
      missing_reference = 0,
      n_reference = 1,
      missing_current = 0,
      n_current = 1,
    } = own(model.degradation_summary?.distributions, f.subject) ?? {};
    return `${f.subject} is missing for ${percent(missing_current / n_current)} of ${unitOf(report)}s, against ${percent(missing_reference / n_reference)} in the reference.`;
  },
  mostly_case_mix: (f) =>
    `Most of the change goes with a different mix of patients by ${f.subject}, and not with a change within groups.`,
  new_groups: (f, model) => {
    const labels = Object.entries(own(model.degradation_summary?.slices, f.subject) ?? {}).flatMap(([label, slice]) =>
      slice.status === "new_slice" ? [label] : [],
    );
    return `The reference has no patients where ${f.subject} is ${listed(labels.length > 3 ? [...labels.slice(0, 3), `${labels.length - 3} more`] : labels)}.`;
  },
};

export const topic: Topic<DriftFinding> = {
  question: "Has it changed?",
  inBrief: "beyond",
  gists: {
    drift_worse: "Worse than before",
    hidden_group_worse: (f) => `Worse where ${f.subject} is ${f.detail}`,
    group_worse: (f) => `Worse where ${f.subject} is ${f.detail}`,
    drift_moved: "Changed",
    drift_better: "Better than before",
    group_moved: (f) => `Changed where ${f.subject} is ${f.detail}`,
    drift_unclear: "It may have",
    drift_inconclusive: "Not shown to have changed",
    drift_without_interval: "No interval to judge by",
    missing_share_changed: (f) => `The share missing ${f.subject} has changed`,
  },
  reading: (f) => shiftReading(f),
};
