// The few lines that a run prints.
import type { QualityGate, Report } from "../../wasm/engine/node.ts";
import { metricsGrid } from "../report/analyses/performance/grids.ts";
import { namedSentence } from "../report/findings.ts";
import { type Grid, rich } from "../report/grids/grid.ts";
import { keyMetrics } from "../report/metrics.ts";
import { cohortLine, titleOf } from "../report/wording.ts";

/** A name with a line break in it must not pass for a line of the summary. */
const oneLine = (text: string): string => text.replace(/\s+/g, " ");

function gateLines({ status, rules }: QualityGate): string[] {
  const unmet = rules.filter((rule) => rule.status !== "pass");
  return [
    `Quality gate: ${status}`,
    ...unmet.map(({ rule, model, status, value, bound, note }) => {
      const evidence = value === null ? note : `${Number(value.toPrecision(6))}, and the bound is ${bound}`;
      return `- ${status}: ${rule}${model && ` for ${model}`}: ${evidence}`;
    }),
  ];
}

export function plainTable({ head, rows }: Grid): string {
  const lines = [head, ...rows].map((row) =>
    row.map((cell) => {
      const { text, note } = rich(cell);
      return oneLine(note ? `${text} (${note})` : text);
    }),
  );
  const widths = head.map((_, column) => Math.max(...lines.map((line) => line[column]?.length ?? 0)));
  return lines
    .map((line) =>
      line
        .map((text, column) => text.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function summaryOf(report: Report): string {
  const { quality_gate: gate, release, study } = report;
  const level = study.uncertainty?.enabled && study.uncertainty.confidence_level;
  const lines = (texts: string[]): string => texts.map(oneLine).join("\n");
  return [
    lines([
      titleOf(report),
      cohortLine(report),
      ...report.exclusions.map(({ n, reason }) => `- ${n} left out: ${reason}`),
    ]),
    plainTable(metricsGrid(report, "", keyMetrics(report))) +
      (level ? `\nRanges are ${Number((100 * level).toPrecision(6))}% confidence intervals.` : ""),
    lines(report.findings.map((finding) => `- ${namedSentence(finding, report)}`)),
    gate && lines(gateLines(gate)),
    release && study.release && oneLine(`Release: ${release.decision}. ${release.explanation}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}
