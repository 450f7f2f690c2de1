// The brief must print on two pages whatever the study, so it counts the lines that its words will take.
import type { Finding, Report } from "../../../wasm/engine/types.ts";
import { factsOf, sentence } from "../findings.ts";
import { type Cell, type Grid, rich } from "../grids/grid.ts";
import { wrapped } from "../grids/wrap.ts";

/** A little less than a printed line of A4 holds. */
const CHARACTERS_IN_A_LINE = 106;
const RANKS = { check: 0, bad: 1, leading: 2, unsure: 3, good: 3, plain: 4 };

export const linesOf = (text: string): number => Math.ceil(text.length / CHARACTERS_IN_A_LINE);

/** Counts a table's caption and heading too, and takes a row with intervals as two lines of smaller type. */
export function linesOfGrid(grid: Grid): number {
  if (grid.rows.length === 0) return 0;
  const ofRow = (row: Cell[]): number => (row.some((cell) => rich(cell).note) ? 2.1 : 1.25);
  const ofStretch = ({ rows }: Grid): number => rows.reduce((sum, row) => sum + ofRow(row), 4.5);
  return wrapped(grid).reduce((sum, stretch) => sum + ofStretch(stretch), linesOf(grid.footnote ?? ""));
}

export const linesOfAll = (texts: string[]): number => texts.reduce((sum, text) => sum + linesOf(text), 0);

/** Takes items from the front for as long as their texts fit, and always the first. */
export function fitting<T>(items: T[], textOf: (item: T) => string, room: number): T[] {
  return items.filter((_, i) => i === 0 || linesOfAll(items.slice(0, i + 1).map(textOf)) <= room);
}

/** With several models, a sentence may need a line for its model's name too. */
export const linesOfFinding = (finding: Finding, report: Report): number =>
  linesOf(sentence(finding, report)) + (report.models.length > 1 ? 0.8 : 0);

/**
 * Fills the room by rank. Concerns are taken from each question and model in turn, and any other finding is kept for
 * every model or for none, so that the order of the files favours no model.
 */
export function mostImportant(findings: Finding[], report: Report, room: number): Finding[] {
  const lines = new Map(findings.map((one) => [one, linesOfFinding(one, report)]));
  const rank = (finding: Finding): number => {
    if (finding.tone === "bad") return finding.question === "trust" ? RANKS.check : RANKS.bad;
    const opensItsQuestion = findings.find(({ question }) => question === finding.question) === finding;
    return RANKS[opensItsQuestion || factsOf(finding).isLeading ? "leading" : finding.tone];
  };
  const concerns = findings.filter(({ tone }) => tone === "bad");
  const placeAmong = (finding: Finding, ...keys: ("model" | "question")[]): number =>
    concerns.filter((other) => keys.every((key) => other[key] === finding[key])).indexOf(finding);
  const byTurn = (a: Finding, b: Finding): number =>
    placeAmong(a, "model", "question") - placeAmong(b, "model", "question") ||
    placeAmong(a, "question") - placeAmong(b, "question");
  const kept = new Set<Finding>();
  for (const finding of findings.toSorted((a, b) => rank(a) - rank(b) || byTurn(a, b))) {
    const together = finding.tone === "bad" ? [finding] : findings.filter(({ code }) => code === finding.code);
    const needed = [...new Set([...kept, ...together])].reduce((sum, one) => sum + (lines.get(one) ?? 0), 0);
    if (needed <= room) for (const one of together) kept.add(one);
  }
  return findings.filter((finding) => kept.has(finding));
}
