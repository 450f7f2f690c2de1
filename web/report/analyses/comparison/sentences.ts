import type { ComparisonFinding, Finding } from "../../../../wasm/engine/types.ts";
import { brief } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { isNegative, unsigned } from "../../wording.ts";
import type { Sentence } from "../view.ts";

const lead = (f: Finding): string =>
  `${isNegative(f) ? f.detail : f.model} leads on ${nounOf(f.subject)} by ${unsigned(f)}`;

export const sentences: Record<ComparisonFinding, Sentence> = {
  a_better: (f) => `${f.model} is better than ${f.detail}: ${lead(f)}.`,
  b_better: (f) => `${f.detail} is better than ${f.model}: ${lead(f)}.`,
  inconclusive: (f) => `Neither ${f.model} nor ${f.detail} is shown to be better: ${lead(f)}.`,
  noninferior: (f, _, { study }) =>
    `${f.model} trails ${f.detail} by no more than the margin of ${brief(study.evaluation?.noninferiority_margin)}.`,
  not_shown_noninferior: (f, _, { study }) =>
    `${f.model} may trail ${f.detail} by more than the margin of ${brief(study.evaluation?.noninferiority_margin)}.`,
};
