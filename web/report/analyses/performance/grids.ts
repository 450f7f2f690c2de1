import type { ModelReport, Report } from "../../../../wasm/engine/types.ts";
import { count, decimal, exact, NO_VALUE } from "../../format.ts";
import { term } from "../../glossary.ts";
import { type Cell, estimateCell, type Grid, modelCells, termCell } from "../../grids/grid.ts";
import { capitalised, expectedCountsWords, levelOf, overScoresWords, personOf, unitOf } from "../../wording.ts";

export function metricsGrid(report: Report, caption: string, names: string[], footnote?: string): Grid {
  const intervals = report.study.uncertainty?.enabled ? `, with ${levelOf(report)} intervals` : "";
  return {
    caption: caption + intervals,
    head: ["Metric", ...modelCells(report.models)],
    rows: names.map((name) => [
      termCell(name),
      ...report.models.map((model) => estimateCell(name, model.metrics[name])),
    ]),
    footnote: [footnote, overScoresWords(report)].filter(Boolean).join(" ") || undefined,
  };
}

export function allMetricGrids(report: Report): Grid[] {
  const frozen = report.models.some((model) =>
    (model.metrics.accuracy ?? model.metrics.log_loss)?.method.startsWith("stratified"),
  );
  const names = Object.keys(report.models[0]?.metrics ?? {});
  const hasOperatingPoint = report.models.some((model) => model.at_threshold);
  const decides = (name: string): boolean => hasOperatingPoint && term(name)?.uses_threshold === true;
  const overall = metricsGrid(
    report,
    "Every metric",
    names.filter((name) => !decides(name)),
    frozen
      ? `The interval of ${hasOperatingPoint ? "log loss holds" : "accuracy, F1 and log loss each hold"} the event rate fixed.`
      : undefined,
  );
  const decisions = metricsGrid(
    report,
    "Decisions at the threshold",
    names.filter(decides),
    frozen ? "The intervals of accuracy and F1 hold the event rate fixed." : expectedCountsWords(report),
  );
  const row = (label: string, cell: (model: ModelReport) => Cell): Cell[] => [label, ...report.models.map(cell)];
  if (decisions.rows.length === 0) return [overall];
  decisions.rows.unshift(
    row("Threshold", (model) => ({
      text: exact(model.thresholds[0]),
      note: model.threshold_is_default ? "a default: set your own" : "",
    })),
    row("Flagged, with the outcome", ({ at_threshold: at }) => count(at?.counts.tp ?? null)),
    row("Flagged, without it", ({ at_threshold: at }) => count(at?.counts.fp ?? null)),
    row("Missed", ({ at_threshold: at }) => count(at?.counts.fn ?? null)),
    row("Rightly left alone", ({ at_threshold: at }) => count(at?.counts.tn ?? null)),
  );
  decisions.rows.push(
    row("Flagged for each one found (1/PPV)", ({ at_threshold: at }) => decimal(at?.flagged_per_event_found)),
    row("Net benefit of treating everyone", ({ at_threshold: at }) => decimal(at?.net_benefit_treat_all)),
    row(`${capitalised(unitOf(report))}s within 0.000001 of the threshold`, ({ at_threshold: at }) =>
      count(at?.near_threshold ?? null),
    ),
  );
  return [overall, decisions];
}

export function perLabelGrid(model: ModelReport, caption: string, names: string[]): Grid {
  return {
    caption: `${model.name}: ${caption}`,
    head: ["Label", ...names.map(termCell)],
    rows: Object.entries(model.per_label ?? {}).map(([label, estimates]) => [
      label,
      ...names.map((name) => estimateCell(name, estimates[name])),
    ]),
  };
}

const MOST_CLASSES_IN_MATRIX = 20;
const MOST_MIX_UPS = 40;

function mixUpsGrid({ labels }: Report, { name, confusion }: ModelReport): Grid {
  const mixUps = confusion
    .flatMap((counts, truth) => counts.map((n, given) => ({ n, truth, given })))
    .filter(({ n, truth, given }) => n > 0 && truth !== given);
  return {
    caption: `${name}: the commonest mix-ups`,
    head: ["True class", "Most likely class", "Count"],
    rows: mixUps
      .toSorted((a, b) => b.n - a.n)
      .slice(0, MOST_MIX_UPS)
      .map(({ n, truth, given }) => [labels[truth] ?? "", labels[given] ?? "", count(n)]),
    footnote: "The whole matrix is in the report's JSON.",
  };
}

export function confusionGrid(report: Report, model: ModelReport): Grid {
  if (model.confusion.length > MOST_CLASSES_IN_MATRIX) return mixUpsGrid(report, model);
  return {
    caption: `${model.name}: true class (rows) against the most likely class`,
    head: ["True class", ...report.labels],
    rows: model.confusion.map((counts, i) => [report.labels[i] ?? "", ...counts.map(count)]),
  };
}

export function sampleSizeGrid(report: Report): Grid {
  const { models, cohort } = report;
  const needs = [
    ["O/E ratio to within about 10%", "for_oe_ratio"],
    ["Calibration slope to within 0.1", "for_calibration_slope"],
    ["AUROC to within 0.05", "for_auroc"],
  ] as const;
  const size = cohort.clusters ?? cohort.n;
  return {
    caption: `${capitalised(personOf(report))}s needed; this cohort has ${count(size)}`,
    head: ["To estimate", ...modelCells(models)],
    rows: models.some((model) => model.sample_size)
      ? [
          ...needs.map(([label, key]) => [label, ...models.map((model) => count(model.sample_size?.[key] ?? null))]),
          [
            "All three",
            ...models.map(
              ({ sample_size: need }): Cell =>
                need?.required ? { text: count(need.required), note: need.enough ? "enough" : "not enough" } : NO_VALUE,
            ),
          ],
        ]
      : [],
    footnote: "After Riley and colleagues, BMJ 2024;384:e074821.",
  };
}
