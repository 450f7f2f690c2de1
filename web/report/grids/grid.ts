// A grid is a table held as data, so that HTML, Markdown and the terminal can each draw it.
import type { Estimate, Value } from "../../../wasm/engine/types.ts";
import { NO_VALUE, word } from "../format.ts";
import { directionOf, labelOf } from "../glossary.ts";
import type { GaugeProps } from "../parts/gauge.tsx";

export interface RichCell {
  text: string;
  /** The note is drawn smaller, beside or below the text. */
  note?: string;
  /** The text links to the definition of the metric with this name. */
  term?: string;
  /** The cell shows the colour of the model at this position in the report. */
  model?: number;
  muted?: boolean;
  tone?: string;
  /** HTML draws this above the text. */
  gauge?: GaugeProps;
  /** A narrow screen keeps it in view while the rest of the row scrolls. */
  isVerdict?: true;
}

export type Cell = string | RichCell;

export interface Grid {
  caption: string;
  head: Cell[];
  /** The first cell of each row is that row's heading. */
  rows: Cell[][];
  footnote?: string;
  /** A table of words is aligned to the left, however many columns it has. */
  wordy?: boolean;
}

export const rich = (cell: Cell): RichCell => (typeof cell === "string" ? { text: cell } : cell);

export const termCell = (name: string): RichCell => ({ text: labelOf(name), note: directionOf(name), term: name });

export const modelCells = (models: { name: string }[]): RichCell[] =>
  models.map(({ name }, model) => ({ text: name, model }));

export const asEstimate = (estimate: Value, bounds?: { lower: Value; upper: Value }): Estimate => ({
  estimate,
  lower: bounds?.lower ?? null,
  upper: bounds?.upper ?? null,
  method: "",
  status: "undefined",
  interval_status: "",
});

export function estimateCell(metric: string, estimate: Estimate | undefined, signed = false): RichCell {
  if (!estimate) return { text: NO_VALUE, muted: true };
  const { text, interval } = word(metric, estimate, signed);
  return { text, note: interval, muted: estimate.estimate === null };
}

const TONES: Record<string, string> = {
  worse: "bad",
  fail: "bad",
  better: "good",
  pass: "good",
  investigate: "unsure",
};

export const verdictCell = (verdict: string): RichCell => ({
  text: verdict,
  tone: TONES[verdict],
  muted: verdict === "inconclusive",
  isVerdict: true,
});
