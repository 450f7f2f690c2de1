import type { Finding, ModelReport, Report, StressFinding } from "../../../../wasm/engine/types.ts";
import { brief, count, counted, own, percent, someOf, withInterval } from "../../format.ts";
import { shiftReading, type Topic } from "../../topics.ts";
import {
  doubtWords,
  eitherWayWords,
  moreWords,
  primaryNoun,
  scoresNoun,
  seenWithOutcome,
  shiftOf,
  shiftWords,
  unitOf,
} from "../../wording.ts";
import type { Sentence } from "../view.ts";

const MOST_INPUTS_NAMED = 6;

/** Names the scan's sample, if a finding of the scan is not about the whole cohort. */
function sampleOf({ detail }: Finding, report: Report): string {
  const rows = report.stressed.scan_rows;
  return detail === "scan" && rows < report.n_samples ? `a sample of ${counted(rows, unitOf(report))}` : "";
}

const isText = ({ inputs }: ModelReport, column: string): boolean =>
  inputs.some(({ type, columns }) => type === "string" && columns.includes(column));

function situation(f: Finding, model: ModelReport, report: Report, aside = ""): string {
  if (f.detail === "blackout") return "Under the bundle's blackout";
  if (f.detail === "unit_mix_up")
    return `With ${f.subject} in the wrong unit for ${counted(model.stress_effects.unit_mix_up?.patients ?? 0, unitOf(report))}`;
  const fill = own(model.formula?.missing, f.subject) ?? (isText(model, f.subject) ? null : model.null_fill);
  return `With ${f.subject}${aside} missing for ${sampleOf(f, report) || "everyone"}${fill === null ? "" : `, and taken as ${fill}`}`;
}

function crossings(f: Finding, model: ModelReport, report: Report): string {
  const effect = f.detail === "scan" ? own(model.scan, f.subject)?.effect : model.stress_effects[f.detail];
  if (!effect || model.threshold_is_default || effect.decisions_changed === null) return "";
  const among = `Of ${sampleOf(f, report) ? "that sample" : `the ${counted(report.n_samples, unitOf(report))}`}`;
  if (effect.newly_flagged === null) return ` ${among}, the decision changes for ${count(effect.decisions_changed)}.`;
  const { no_longer_flagged: lost, events_no_longer_flagged: events, newly_flagged: gained } = effect;
  const harmed = lost && events !== null ? ` (${seenWithOutcome(events, report)})` : "";
  return ` ${among}, ${count(lost)} would lose their flag${harmed} and ${count(gained)} would gain one.`;
}

const stressed =
  (verdict: string): Sentence =>
  (f, model, report) => {
    const among = Object.values(model.scan ?? {}).some(({ resiliency }) => resiliency.status === "cannot_be_missing")
      ? "of the inputs that it can do without, the one"
      : "the input";
    const isCostliest = f.detail === "scan" && own(model.scan, f.subject)?.rank === 1;
    const aside = isCostliest ? ` (${among} whose loss costs most ${primaryNoun(report)})` : "";
    return `${situation(f, model, report, aside)}, ${verdict}${shiftWords(shiftOf(f), "goes")}.${doubtWords(f)}${crossings(f, model, report)}${moreWords(f, "input")}`;
  };

function noisy({ subject, detail }: Finding, { study, stressed }: Report): string {
  if (detail === "scan")
    return `With noise in ${subject} (${brief(100 * (study.stress?.jitter_scale ?? 1))}% of its own SD)`;
  return `With noise${stressed.jitter_sd === null ? "" : ` of SD ${brief(stressed.jitter_sd)}`} in ${subject || "the bundle's input"}`;
}

export const sentences: Record<StressFinding, Sentence> = {
  stress_worse: stressed("it gets worse: "),
  stress_better: stressed("it improves: "),
  stress_slight: stressed(""),
  stress_inconclusive: stressed(""),
  stress_shifts_scores: (f, model, report) => {
    const shift = shiftOf(f);
    // O/E divides by the expected events, so it falls when the risks rise.
    const rises = (shift.to ?? 0) > (shift.from ?? 0) === (shift.metric === "mean_error");
    return `${situation(f, model, report)}, its ${scoresNoun(report)} ${rises ? "rise" : "fall"} on average: ${shiftWords(shift, "goes")}.${eitherWayWords(f, "input")}`;
  },
  stress_shifts_flags: (f, model, report) =>
    `${situation(f, model, report)}, its ${shiftWords(shiftOf(f), "goes")}.${eitherWayWords(f, "input")}`,
  no_score_if_missing: ({ judged = [] }, model) => {
    const remedy =
      !model.formula && judged.some((column) => isText(model, column))
        ? "export it with an imputer"
        : "set a fill value among its own settings: the one that would be used in practice";
    return `It gives no score at all when ${judged.length > 1 ? `any of ${someOf(judged, MOST_INPUTS_NAMED)}` : judged[0]} is missing. To test such a loss, ${remedy}.`;
  },
  decision_flip_rate: (f, _, report) =>
    `${noisy(f, report)}, the decision is unsteady for ${percent(f.value.estimate)} of ${sampleOf(f, report) || `${unitOf(report)}s`}.`,
  jitter_stability: (f, _, report) =>
    `${noisy(f, report)}, its jitter stability is ${withInterval("", f.value)}, where 1 is no movement.`,
};

function under({ subject, detail }: Finding): string {
  if (detail === "blackout") return "under the blackout";
  return detail === "unit_mix_up" ? `with ${subject} in the wrong unit` : `without ${subject}`;
}

export const topic: Topic<StressFinding> = {
  question: "Does it hold up?",
  inBrief: "beyond",
  gists: {
    stress_worse: (f) => `Worse ${under(f)}`,
    stress_shifts_scores: (f, _, report) => `Its ${scoresNoun(report)} shift ${under(f)}`,
    stress_shifts_flags: (f) => `Its flags change ${under(f)}`,
    no_score_if_missing: ({ subject, judged = [] }) =>
      judged.length > 1
        ? `No score if any of ${count(judged.length)} inputs is missing`
        : `No score without ${subject}`,
    stress_slight: (f) => `Little changed ${under(f)}`,
    stress_inconclusive: (f) => `Not shown worse ${under(f)}`,
    stress_better: (f) => `Better ${under(f)}`,
    decision_flip_rate: ({ value }) => `Noise unsettles ${percent(value.estimate)} of decisions`,
    jitter_stability: ({ value }) => `Stability under noise: ${withInterval("", value)}`,
  },
  reading: (f) => shiftReading(f),
};
