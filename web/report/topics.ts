// A topic is one of a committee's questions. It is a row of the Summary, and has a place in the brief.
import type { Estimate, Finding, ModelReport, Report, Tone } from "../../wasm/engine/types.ts";
import type { Block } from "./blocks.ts";
import { inReadingUnits, isRatio, isShare } from "./format.ts";
import { labelOf, nounOf, targetOf } from "./glossary.ts";

/** One number, to be drawn against its target. */
export interface Reading {
  label: string;
  /** It is written as this metric is. */
  metric: string;
  estimate: Estimate;
  signed?: boolean;
  target?: number;
  /** The axis holds these too. */
  reach?: number[];
}

export interface Gist {
  tone: Tone;
  words: string;
  reading?: Reading;
}

type OfFinding<T> = (finding: Finding, model: ModelReport, report: Report) => T;

export interface Topic<Code extends string = string> {
  question: string | ((report: Report) => string);
  inBrief: "checks" | "performance" | "workload" | "beyond" | "limits" | "nowhere";
  /**
   * A model's answer is the few words for its first concern here, or else for the first of these codes that it has. A
   * code with null belongs here too, but never gives the answer.
   */
  gists: Partial<Record<Code, string | OfFinding<string> | null>>;
  reading?: OfFinding<Reading | undefined>;
  /** This answers for a model that has no such finding. */
  otherwise?(model: ModelReport, report: Report): Gist | undefined;
  /** One answer is given for all the models. */
  isJoint?: true;
  /** These follow the sentences. */
  blocks?(report: Report): Block[];
  /** The offers on its findings' question stand beside it. */
  hasOffers?: true;
}

/** An axis that only just held its interval would make a narrow one look wide. */
export const ABOUT_ONE = [0.5, 1.5];
const CHANGES_THAT_MATTER = 3;

/** The target is the metric's ideal value if it has one, or else the committee's criterion, or else chance. */
export function metricReading(metric: string, estimate: Estimate, report: Report): Reading {
  const criterion = report.quality_gate?.rules.find((rule) => rule.scope === "metric" && rule.metric === metric)?.bound;
  const chance = metric.includes("auroc") ? 0.5 : undefined;
  const reach = chance ? [chance, 1] : isShare(metric) ? [0, 1] : targetOf(metric) === 1 ? ABOUT_ONE : [];
  return { label: labelOf(metric), metric, estimate, target: targetOf(metric) ?? criterion ?? chance, reach };
}

export const valueReading: OfFinding<Reading> = ({ subject, value }, _, report) =>
  metricReading(subject, value, report);

export function shiftReading({ shift }: Finding, noun = "Change", asRatio = "multiplied by"): Reading | undefined {
  if (!shift) return undefined;
  const { metric, change: estimate, least } = shift;
  const reach = [-1, 1].map((side) => inReadingUnits(metric, side * CHANGES_THAT_MATTER * (least ?? 0)));
  return isRatio(metric)
    ? { label: `${labelOf(metric)} ${asRatio}`, metric: "", estimate, target: 1, reach: ABOUT_ONE }
    : { label: `${noun} in ${nounOf(metric)}`, metric, estimate, signed: true, target: 0, reach };
}
