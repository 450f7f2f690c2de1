// The few lines that a run prints.
import type { Report } from "../../wasm/engine/node.ts";
import { type Grid, rich } from "../report/grids/grid.ts";
import { keyMetrics, metricsGrid } from "../report/grids/performance.ts";
import { cohortLine, namedSentence, titleOf } from "../report/wording.ts";

export function plainTable({ head, rows }: Grid): string {
  const lines = [head, ...rows].map((row) =>
    row.map((cell) => {
      const { text, note } = rich(cell);
      return [text, note].filter(Boolean).join(" ").replace(/\s+/g, " ");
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
  const { quality_gate: gate, release } = report;
  const decisions = [
    gate && `Quality gate: ${gate.status}`,
    release && report.study.release && `Release: ${release.decision}. ${release.explanation}`,
  ];
  return [
    `${titleOf(report)}\n${cohortLine(report)}`,
    plainTable(metricsGrid(report, "", keyMetrics(report))),
    report.findings.map((finding) => `- ${namedSentence(finding, report)}`).join("\n"),
    decisions.filter(Boolean).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
