import type { ComponentChildren } from "preact";
import type { Report } from "../../../wasm/engine/types.ts";
import type { Block } from "../blocks.ts";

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

  // A kind gives the rest only where it differs from a yes or no that is known for everyone.
  /** Says what a group's observed rate is, after the words "patients given 20% on average". */
  hadIt?(rate: number, report: Report): string;
  /** Says what AUROC is the chance of. */
  pairRanked?(report: Report): string;
  /** Every result rests on this. */
  assumption?: string;
  /** These follow the charts that every kind has. */
  ownBlocks?(report: Report): Block[];
  /** These say how the outcome differs from the reference's, before the charts of what changed. */
  outcomeChange?(report: Report): Block[];
  /** This goes under the list of patients. */
  patientsNote?(report: Report): string;
  /** These three go into the methods paragraph. */
  measured?(report: Report): string[];
  calibrationFit?(report: Report): string;
  formulaIntervals?: string;
  /** With few events, these have Student's intervals. */
  studentised?: string;
  /** Updates are made on this scale, and compared by these tests. */
  updating?: { scale: string; tests: string };
  /** The form draws its classes, so the line about the cohort need not list them. */
  drawsClasses?: boolean;
}

export const RISK_WORDS: Pick<OutcomeView, "scores" | "evidence" | "thresholdHelp"> = {
  scores: "risks",
  evidence: "events",
  thresholdHelp: "At what risk would you act? 0.1 means 10%. Until you set one, no finding rests on a threshold.",
};

export const SANDWICH_TESTS = "Wald tests with sandwich errors";
