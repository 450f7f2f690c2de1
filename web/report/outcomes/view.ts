import type { ComponentChildren } from "preact";
import type { Report } from "../../../wasm/engine/types.ts";

/** The words and charts that differ between kinds of outcome. */
export interface OutcomeView {
  /** A sentence calls a model's scores this, as in "Its risks are too high". */
  scores: string;
  /** A subgroup cannot be judged if it has too few of these. */
  evidence: string;
  thresholdHelp: string;
  scoreAxis: string;
  flipperAxis: string;
  /** Describes the outcome in the line about the cohort, as in "3 classes". */
  describe(report: Report): string;
  summaryCharts(report: Report): ComponentChildren;
}

export const RISK_WORDS: Pick<OutcomeView, "scores" | "evidence" | "thresholdHelp"> = {
  scores: "risks",
  evidence: "events",
  thresholdHelp: "At what risk would you act? 0.1 means 10%. Until you set one, no finding rests on a threshold.",
};
