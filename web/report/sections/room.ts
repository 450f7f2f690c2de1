// The brief must print on two pages whatever the study, so it counts the lines that its words will take.
import type { Finding, Report } from "../../../wasm/engine/types.ts";
import { factsOf, sentence } from "../findings.ts";

/** A little less than a printed line of A4 holds. */
const CHARACTERS_IN_A_LINE = 106;
const RANKS = { check: 0, bad: 1, leading: 2, unsure: 3, good: 3, plain: 4 };

export const linesOf = (text: string): number => Math.ceil(text.length / CHARACTERS_IN_A_LINE);

export const linesOfAll = (texts: string[]): number => texts.reduce((sum, text) => sum + linesOf(text), 0);

/** Takes items from the front for as long as their texts fit, and always the first. */
export function fitting<T>(items: T[], textOf: (item: T) => string, room: number): T[] {
  return items.filter((_, i) => i === 0 || linesOfAll(items.slice(0, i + 1).map(textOf)) <= room);
}

/**
 * Fills the room by rank. Concerns are taken from each model in turn, and any other finding is kept for every model or
 * for none, so that the order of the files favours no model.
 */
export function mostImportant(findings: Finding[], report: Report, room: number): Finding[] {
  // With several models, a sentence may need a line for its model's name too.
  const lines = new Map(
    findings.map((one) => [one, linesOf(sentence(one, report)) + (report.models.length > 1 ? 0.6 : 0)]),
  );
  const rank = (finding: Finding): number => {
    if (finding.tone === "bad") return finding.question === "trust" ? RANKS.check : RANKS.bad;
    const opensItsQuestion = findings.find(({ question }) => question === finding.question) === finding;
    return RANKS[opensItsQuestion ? "leading" : (factsOf(finding).priority ?? finding.tone)];
  };
  const concerns = findings.filter(({ tone }) => tone === "bad");
  const turn = (finding: Finding): number => concerns.filter(({ model }) => model === finding.model).indexOf(finding);
  const kept = new Set<Finding>();
  for (const finding of findings.toSorted((a, b) => rank(a) - rank(b) || turn(a) - turn(b))) {
    const together = finding.tone === "bad" ? [finding] : findings.filter(({ code }) => code === finding.code);
    const needed = [...new Set([...kept, ...together])].reduce((sum, one) => sum + (lines.get(one) ?? 0), 0);
    if (needed <= room) for (const one of together) kept.add(one);
  }
  return findings.filter((finding) => kept.has(finding));
}
