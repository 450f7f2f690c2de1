import { outcomes } from "../../../../build/generated/catalogue.ts";
import type { Finding, ModelReport, StressFinding } from "../../../../wasm/engine/types.ts";
import { count, counted, decimal, own, percent, withInterval } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { primaryNoun, scoresNoun } from "../../wording.ts";
import type { Sentence } from "../view.ts";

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
    `${situation(f)}, ${primaryNoun(report)} ${verb}: a change of ${withInterval(report.primary_metric, f.value, true)}.${crossings(f, model)}`;

export const sentences: Record<StressFinding, Sentence> = {
  stress_worse: stressed("gets worse"),
  stress_better: stressed("improves"),
  stress_inconclusive: (f, model, report) =>
    stressed(f.value.lower === null ? "moves" : "is not shown to change")(f, model, report),
  stress_shifts_scores: (f, model, report) => {
    const metric = outcomes[report.task].calibration_metric ?? "";
    const before = model.metrics[metric]?.estimate ?? 0;
    // O/E divides by the expected events, so it falls when the risks rise.
    const rises = (f.value.estimate ?? 0) > before === (metric === "mean_error");
    return `${situation(f).replace(/ \(the costliest.*?\)/, "")}, its ${scoresNoun(report)} ${rises ? "rise" : "fall"} on average: ${nounOf(metric)} goes from ${decimal(before)} to ${decimal(f.value.estimate)}.`;
  },
  decision_flip_rate: (f) =>
    `With noise in ${f.subject || "the bundle's input"}, the decision is unsteady for ${percent(f.value.estimate)} of patients.`,
  jitter_stability: (f) =>
    `With noise in ${f.subject || "the bundle's input"}, its jitter stability is ${withInterval("", f.value)}, where 1 is no movement.`,
};
