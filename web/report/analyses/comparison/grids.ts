import type { Comparison, Report } from "../../../../wasm/engine/types.ts";
import { metricValue, pValue } from "../../format.ts";
import { TARGETS_NOTE } from "../../glossary.ts";
import { type Cell, estimateCell, type Grid, termCell } from "../../grids/grid.ts";
import { restsOnDefault } from "../../metrics.ts";
import { thresholdWords } from "./sentences.ts";

export function comparisonGrid(report: Report, { a, b, metrics }: Comparison): Grid {
  const model = (name: string): Cell => ({ text: name, model: report.models.findIndex((one) => one.name === name) });
  const thresholds = thresholdWords(report, "flag_rate", [a, b]);
  const adjusted = report.comparisons.length > 1;
  return {
    caption: `${a} against ${b}`,
    head: [
      "Metric",
      model(a),
      model(b),
      { text: "Difference", note: `above 0 or ×1, ${a} is better` },
      "p",
      ...(adjusted ? ["Holm's p"] : []),
    ],
    rows: Object.entries(metrics)
      .filter(
        ([name, difference]) =>
          name === report.primary_metric || (difference.estimate !== null && !restsOnDefault(report, name)),
      )
      .map(([name, one]) => [
        termCell(name),
        metricValue(name, one.a),
        metricValue(name, one.b),
        estimateCell(name, one, true),
        pValue(one.p_value),
        ...(adjusted ? [pValue(one.p_value_holm)] : []),
      ]),
    footnote: `${TARGETS_NOTE}${thresholds && ` Some differences rest on the thresholds.${thresholds}`}`,
  };
}
