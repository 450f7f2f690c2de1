import type { ComparisonFinding, Finding, Report } from "../../../../wasm/engine/types.ts";
import { marginWords } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { doubtWords, isNegative, unsigned } from "../../wording.ts";
import type { Sentence } from "../view.ts";

const lead = (f: Finding): string =>
  f.value.estimate === 0
    ? `they have the same ${nounOf(f.subject)}`
    : `${isNegative(f) ? f.detail : f.model} leads on ${nounOf(f.subject)} by ${unsigned(f)}`;
function beyondMargin(f: Finding, { study }: Report): string {
  const margin = study.evaluation?.practical_threshold;
  return margin ? ` by more than the margin of ${marginWords(f.subject, margin)}` : "";
}

const allowance = (f: Finding, { study }: Report): string =>
  `the margin of ${marginWords(f.subject, study.evaluation?.noninferiority_margin ?? 0)}`;

export const sentences: Record<ComparisonFinding, Sentence> = {
  a_better: (f, _, report) => `${f.model} is better than ${f.detail}${beyondMargin(f, report)}: ${lead(f)}.`,
  b_better: (f, _, report) => `${f.detail} is better than ${f.model}${beyondMargin(f, report)}: ${lead(f)}.`,
  inconclusive: (f, _, report) =>
    `Neither ${f.model} nor ${f.detail} is shown to be better${beyondMargin(f, report)}: ${lead(f)}.${doubtWords(f)}`,
  noninferior: (f, _, report) => `${f.model} trails ${f.detail} by no more than ${allowance(f, report)}.`,
  not_shown_noninferior: (f, _, report) => `${f.model} may trail ${f.detail} by more than ${allowance(f, report)}.`,
};
