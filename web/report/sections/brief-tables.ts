// The brief's tables: that of the models, and those that it adds if there is room.
import type { Report } from "../../../wasm/engine/types.ts";
import { ANALYSES } from "../analyses/index.ts";
import { criteriaMet } from "../analyses/study/criteria.ts";
import { estimateCell, type Grid, rich, termCell } from "../grids/grid.ts";
import { wrapped } from "../grids/wrap.ts";
import { keyMetrics } from "../metrics.ts";
import type { Topic } from "../topics.ts";
import { linesOfGrid } from "./room.ts";

const MOST_MODELS_WITH_INTERVALS = 8;
const MOST_MEASURES = 6;

/** One model's numbers are all in its sentences. Several need a table, in which every one has a row. */
export function modelsGrid(report: Report): Grid {
  const { models, quality_gate: gate } = report;
  // A sensitivity means little without the share that is flagged to reach it.
  const names = keyMetrics(report)
    .map((name) => (name === "ppv" && name !== report.primary_metric ? "flag_rate" : name))
    .slice(0, MOST_MEASURES);
  const listed = models.length > 1 ? models : [];
  const caption = "Side by side";
  const full: Grid = {
    caption,
    head: ["Model", ...names.map(termCell)],
    rows: listed.map((model, i) => [
      { text: model.name, note: gate && `meets ${criteriaMet(model, report)} criteria`, model: i },
      ...names.map((name) => estimateCell(name, model.metrics[name])),
    ]),
  };
  if (models.length <= MOST_MODELS_WITH_INTERVALS && wrapped(full).length === 1) return full;
  return {
    caption,
    head: ["Model", ...(gate ? ["Criteria met"] : []), ...names.map(termCell)],
    rows: listed.map((model, i) => [
      { text: model.name, model: i },
      ...(gate ? [criteriaMet(model, report)] : []),
      ...names.map((name) => rich(estimateCell(name, model.metrics[name])).text),
    ]),
    footnote: "Their intervals are in the full report.",
  };
}

/** Each analysis has all of its tables or none, so that no model is favoured. */
export function spareTables(report: Report, room: number): Map<Topic["inBrief"], Grid[]> {
  const placed = new Map<Topic["inBrief"], Grid[]>();
  let left = room;
  for (const { briefTables } of ANALYSES.views) {
    const grids = briefTables?.grids(report) ?? [];
    const needed = grids.reduce((sum, grid) => sum + linesOfGrid(grid), 0);
    if (!briefTables || needed > left) continue;
    placed.set(briefTables.place, [...(placed.get(briefTables.place) ?? []), ...grids]);
    left -= needed;
  }
  return placed;
}
