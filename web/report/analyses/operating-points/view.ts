// The table of thresholds has no section or findings of its own: it is a part of performance.
import type { ModelReport, Report } from "../../../../wasm/engine/types.ts";
import { type Block, part, tables, when } from "../../blocks.ts";
import { count, decimal, exact, metricValue } from "../../format.ts";
import { type Grid, termCell } from "../../grids/grid.ts";
import { expectedCountsWords, overScoresWords, unitOf } from "../../wording.ts";

const MEASURES = ["flag_rate", "sensitivity", "specificity", "ppv", "net_benefit"] as const;

function pointsGrid(model: ModelReport, report: Report): Grid {
  const { name, operating_points: asked = [] } = model;
  const inUse = model.threshold_is_default ? undefined : model.at_threshold;
  const points = inUse
    ? [...asked.filter(({ threshold }) => threshold !== inUse.threshold), inUse].toSorted(
        (a, b) => a.threshold - b.threshold,
      )
    : asked;
  return {
    caption: `${name}: at each threshold, among the ${count(report.n_samples)} ${unitOf(report)}s`,
    head: ["Threshold", "Flagged", "Found", "Missed", "Flagged for each found", ...MEASURES.map(termCell)],
    rows: points.map((point) => [
      `${exact(point.threshold)}${point === inUse ? ", in use" : ""}`,
      count(point.counts.tp + point.counts.fp),
      count(point.counts.tp),
      count(point.counts.fn),
      decimal(point.flagged_per_event_found),
      ...MEASURES.map((measure) => metricValue(measure, point[measure])),
    ]),
    footnote: [
      "Each net benefit weighs a false alarm by its own threshold, so the rows cannot be ranked by it.",
      expectedCountsWords(report),
      overScoresWords(report),
    ]
      .filter(Boolean)
      .join(" "),
  };
}

export const operatingPointsGrids = (report: Report): Grid[] =>
  report.models.filter((model) => model.operating_points).map((model) => pointsGrid(model, report));

export function operatingPointsPart(report: Report): Block[] {
  const grids = operatingPointsGrids(report);
  return when(grids.length > 0, part("A choice of thresholds", tables(...grids)));
}
