// The page opens its results with this. The downloaded report opens with the brief instead.
import type { Report } from "../../../wasm/engine/types.ts";
import { offersOn } from "../analyses/index.ts";
import { metricsGrid } from "../analyses/performance/grids.ts";
import { type Answered, answersOf } from "../answers.ts";
import { type Block, charts, type GlanceRow, type Section, tables } from "../blocks.ts";
import { keyMetrics, noThresholdWords, onDefaultThreshold } from "../metrics.ts";
import { OUTCOME_VIEWS } from "../outcomes/index.ts";
import { capitalised, levelOf, limitsWords, warningsOf } from "../wording.ts";

const ROOM_FOR_WARNINGS = 2;

function rowOf({ topic, question, gists, section, findings }: Answered, report: Report): GlanceRow {
  const [first] = findings;
  return {
    question,
    gists,
    section,
    behind: [{ kind: "findings", findings }, ...(topic.blocks?.(report) ?? [])],
    beside: topic.hasOffers && first ? offersOn(report, first.question) : [],
  };
}

function blocks(report: Report): Block[] {
  const warnings = warningsOf(report);
  const unshown = warnings.length - ROOM_FOR_WARNINGS;
  const bars = report.study.uncertainty?.enabled ? `Bars are ${levelOf(report)} intervals. ` : "";
  const note = onDefaultThreshold(report)
    ? ` ${capitalised(noThresholdWords(report))}, so nothing here rests on the default.`
    : "";
  return [
    {
      kind: "notices",
      title: unshown > 0 ? `Check first (${unshown} more under Methods)` : "Check first",
      notices: warnings.slice(0, ROOM_FOR_WARNINGS),
    },
    { kind: "glance", rows: answersOf(report).map((answered) => rowOf(answered, report)) },
    {
      kind: "footnote",
      text: `Press a row for its sentences. ${bars}Each upright line is the ideal, no change, your criterion or chance.${note}`,
    },
    charts(OUTCOME_VIEWS[report.task].summaryCharts(report)),
    ...tables(metricsGrid(report, "Key measures", keyMetrics(report))),
    { kind: "footnote", text: limitsWords(report) },
  ];
}

export const SUMMARY: Section = { id: "summary", title: "Summary", short: "Summary", blocks };
