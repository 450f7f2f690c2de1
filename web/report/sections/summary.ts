// The summary is cut to fit one printed page.

import type { Finding, Question, Report } from "../../../wasm/engine/types.ts";
import { ANALYSES } from "../analyses/index.ts";
import { metricsGrid } from "../analyses/performance/grids.ts";
import { type Block, charts, layout, type Section, tables, when } from "../blocks.ts";
import { factsOf, findingsOn } from "../findings.ts";
import { keyMetrics, onDefaultThreshold } from "../metrics.ts";
import { OUTCOME_VIEWS } from "../outcomes/index.ts";
import { isWarning, NOT_SHOWN } from "../wording.ts";

const ROOM_FOR_FINDINGS = 15;
const ROOM_FOR_WARNINGS = 2;
const RANKS = { leading: 0, high: 1, bad: 1, unsure: 2, good: 2, plain: 3, low: 4 };

/** Fills the room by rank. A minor finding is kept for every model or for none, so that no model is singled out. */
function mostImportant({ findings }: Report, room: number): Finding[] {
  const rank = (finding: Finding): number => {
    const opensItsQuestion = findings.find(({ question }) => question === finding.question) === finding;
    return RANKS[opensItsQuestion ? "leading" : (factsOf(finding).priority ?? finding.tone)];
  };
  const kept = new Set<Finding>();
  for (const finding of [...findings].sort((a, b) => rank(a) - rank(b))) {
    const together = rank(finding) <= RANKS.high ? [finding] : findings.filter(({ code }) => code === finding.code);
    if (new Set([...kept, ...together]).size <= room) for (const one of together) kept.add(one);
  }
  return findings.filter((finding) => kept.has(finding));
}

function blocks(report: Report): Block[] {
  const warnings = report.notices.filter(isWarning);
  const shownWarnings = warnings.slice(0, ROOM_FOR_WARNINGS);
  const shown = mostImportant(report, ROOM_FOR_FINDINGS - 2 * shownWarnings.length);
  const unshown = warnings.length - shownWarnings.length;
  const answer = (question: Question, title: string, isLinked: boolean): Block[] => {
    const all = findingsOn(report, question);
    const findings = all.filter((finding) => shown.includes(finding));
    const left = all.length - findings.length;
    const more = isLinked && left > 0 ? { text: `${left} more in the detail`, section: question } : undefined;
    return when(all.length > 0, { kind: "answer", title, findings, more });
  };
  const title = unshown > 0 ? `Check first (${unshown} more under Methods)` : "Check first";
  const note = onDefaultThreshold(report) ? "No decision threshold was set, so nothing here rests on one." : undefined;
  const content = layout("summary", [
    { kind: "notices", title, notices: shownWarnings },
    ...answer("trust", "Checks", false),
    ...ANALYSES.views.flatMap(({ section }) => (section ? answer(section.id, section.title, true) : [])),
    charts(OUTCOME_VIEWS[report.task].summaryCharts(report)),
    ...tables(metricsGrid(report, "Key measures", keyMetrics(report), note)),
    { kind: "footnote", text: NOT_SHOWN },
  ]);
  return [content];
}

export const SUMMARY: Section = { id: "summary", title: "Summary", short: "Summary", blocks };
