import type { DriftFinding, Finding, ModelReport } from "../../../../wasm/engine/types.ts";
import { brief, decimal, listed, own, percent, statusWords, withInterval } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { isNegative, primaryNoun, unsigned } from "../../wording.ts";
import type { Sentence } from "../view.ts";

function fromTo(f: Finding, model: ModelReport): string {
  const change = model.degradation_summary?.overall[f.subject];
  return `${nounOf(f.subject)} went from ${decimal(change?.reference)} to ${decimal(change?.current)}`;
}

const drifted = (f: Finding, model: ModelReport): string =>
  `${fromTo(f, model)}, ${isNegative(f) ? "better" : "worse"} by ${unsigned(f)}`;

export const sentences: Record<DriftFinding, Sentence> = {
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
    `It has worsened most where ${f.subject} is ${f.detail}: ${primaryNoun(report)} by ${withInterval(report.primary_metric, f.value)}.`,
  hidden_group_worse: (f, _, report) =>
    `The total hides a worse group: where ${f.subject} is ${f.detail}, ${primaryNoun(report)} has worsened by ${withInterval(report.primary_metric, f.value)}.`,
  mostly_case_mix: (f) =>
    `Most of the change goes with a different mix of patients by ${f.subject}, and not with a change within groups.`,
  new_groups: (f, model) => {
    const labels = Object.entries(own(model.degradation_summary?.slices, f.subject) ?? {}).flatMap(([label, slice]) =>
      slice.status === "new_slice" ? [label] : [],
    );
    return `The reference has no patients where ${f.subject} is ${listed(labels.length > 3 ? [...labels.slice(0, 3), `${labels.length - 3} more`] : labels)}.`;
  },
};
