// Puts the core's coded findings into words, by asking the view of the analysis that they belong to.

import type { Finding, ModelReport, Question, Report } from "../../wasm/engine/types.ts";
import { ANALYSES } from "./analyses/index.ts";
import type { FindingFacts } from "./analyses/view.ts";

const FACTS = new Map(ANALYSES.views.flatMap(({ facts = {} }) => Object.entries<FindingFacts>(facts)));

export const factsOf = ({ code }: Finding): FindingFacts => FACTS.get(code) ?? {};

export const findingsOn = (report: Report, question: Question): Finding[] =>
  report.findings.filter((finding) => finding.question === question);

export function sentence(finding: Finding, report: Report): string {
  const model = report.models.find(({ name }) => name === finding.model) ?? (report.models[0] as ModelReport);
  return ANALYSES.sentences[finding.code](finding, model, report);
}

export const needsName = (finding: Finding, report: Report): boolean =>
  report.models.length > 1 && finding.model !== "" && !factsOf(finding).standsAlone;

export const namedSentence = (finding: Finding, report: Report): string =>
  (needsName(finding, report) ? `${finding.model}: ` : "") + sentence(finding, report);
