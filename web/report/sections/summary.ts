// The summary is cut to fit one printed page.

import type { Finding, Question, Report } from "../../../wasm/engine/types.ts";
import { ANALYSES, offersOn } from "../analyses/index.ts";
import { metricsGrid } from "../analyses/performance/grids.ts";
import { type Block, charts, layout, type Section, tables, when } from "../blocks.ts";
import { factsOf, findingsOn } from "../findings.ts";
import { counted } from "../format.ts";
import { keyMetrics, onDefaultThreshold } from "../metrics.ts";
import { OUTCOME_VIEWS } from "../outcomes/index.ts";
import { isRepeated, isWarning, NOT_SHOWN } from "../wording.ts";

const ROOM_FOR_FINDINGS = 15;
const ROOM_FOR_WARNINGS = 2;
const RANKS = { check: 0, bad: 1, leading: 2, high: 3, unsure: 4, good: 4, plain: 5, low: 6 };

/**
 * Fills the room by rank. Concerns are taken from each model in turn, and any other finding is kept for every model or
 * for none, so that the order of the files favours no model.
 */
function mostImportant({ findings }: Report, room: number): Finding[] {
  const rank = (finding: Finding): number => {
    if (finding.question === "trust") return RANKS.check;
    if (finding.tone === "bad") return RANKS.bad;
    const opensItsQuestion = findings.find(({ question }) => question === finding.question) === finding;
    return RANKS[opensItsQuestion ? "leading" : (factsOf(finding).priority ?? finding.tone)];
  };
  const concerns = findings.filter(({ tone }) => tone === "bad");
  const turn = (finding: Finding): number => concerns.filter(({ model }) => model === finding.model).indexOf(finding);
  const kept = new Set<Finding>();
  for (const finding of findings.toSorted((a, b) => rank(a) - rank(b) || turn(a) - turn(b))) {
    const together = rank(finding) <= RANKS.bad ? [finding] : findings.filter(({ code }) => code === finding.code);
    if (new Set([...kept, ...together]).size <= room) for (const one of together) kept.add(one);
  }
  return findings.filter((finding) => kept.has(finding));
}

function leftOutWords(left: Finding[], anyShown: boolean): string {
  const concerns = left.filter(({ tone }) => tone === "bad").length;
  return `See ${counted(left.length, anyShown ? "more finding" : "finding")}${concerns > 0 ? `, including ${counted(concerns, "concern")}` : ""}`;
}

function blocks(report: Report): Block[] {
  const warnings = report.notices.filter(isWarning).toSorted((a, b) => Number(isRepeated(a)) - Number(isRepeated(b)));
  const shownWarnings = warnings.slice(0, ROOM_FOR_WARNINGS);
  const shown = mostImportant(report, ROOM_FOR_FINDINGS - 2 * shownWarnings.length);
  const unshown = warnings.length - shownWarnings.length;
  const answer = (question: Question, title: string, section: string = question): Block[] => {
    const all = findingsOn(report, question);
    const findings = all.filter((finding) => shown.includes(finding));
    const left = all.filter((finding) => !shown.includes(finding));
    const more = left.length > 0 ? { text: leftOutWords(left, findings.length > 0), section } : undefined;
    return when(all.length > 0, { kind: "answer", title, findings, more, blocks: offersOn(report, question) });
  };
  const title = unshown > 0 ? `Check first (${unshown} more under Methods)` : "Check first";
  const note = onDefaultThreshold(report) ? "No decision threshold was set, so nothing here rests on one." : undefined;
  const content = layout("summary", [
    { kind: "notices", title, notices: shownWarnings },
    ...answer("trust", "Checks", "methods"),
    ...ANALYSES.views.flatMap(({ section }) => (section ? answer(section.id, section.title) : [])),
    charts(OUTCOME_VIEWS[report.task].summaryCharts(report)),
    ...tables(metricsGrid(report, "Key measures", keyMetrics(report), note)),
    { kind: "footnote", text: [OUTCOME_VIEWS[report.task].assumption, NOT_SHOWN].filter(Boolean).join(" ") },
  ]);
  return [content];
}

export const SUMMARY: Section = { id: "summary", title: "Summary", short: "Summary", blocks };
