// These tables read only the public receipt, so they cannot show anything that was not released.

import type { Aggregate, PublicEvaluation, PublicMetrics } from "../../../wasm/engine/types.ts";
import { distributionsGrid } from "../analyses/drift/grids.ts";
import { horizonWords } from "../analyses/follow-up/words.ts";
import { brief, count, exact, metricValue, percent, statusWords } from "../format.ts";
import { labelOf } from "../glossary.ts";
import { asEstimate, type Cell, estimateCell, type Grid, termCell, verdictCell } from "./grid.ts";

function publishedCell({ metrics, uncertainty }: PublicMetrics, name: string): Cell {
  return estimateCell(
    name,
    metrics[name] === undefined ? undefined : asEstimate(metrics[name], uncertainty?.metrics[name]),
  );
}

function diagnosticGrids({ degradation_summary: summary }: PublicEvaluation): Grid[] {
  if (!summary || !("overall" in summary)) return [];
  const groups = [
    { caption: `Change since a reference of ${count(summary.n_reference)}`, changes: summary.overall },
    ...Object.entries(summary.slices).flatMap(([column, slices]) =>
      Object.entries(slices).map(([label, slice]) => ({
        caption: `Change where ${column} is ${label} (${count(slice.n_reference)} then, ${count(slice.n_current)} now)`,
        changes: slice.metrics,
      })),
    ),
  ];
  return [
    ...groups.map(({ caption, changes }) => ({
      caption,
      head: ["Metric", "Reference", "Now", "Degradation", "Status"],
      rows: Object.entries(changes).map(([name, one]) => [
        labelOf(name),
        metricValue(name, one.reference),
        metricValue(name, one.current),
        estimateCell(name, asEstimate(one.degradation, one.interval), true),
        statusWords(one.status),
      ]),
    })),
    distributionsGrid(summary),
  ];
}

export function publicGrids(evaluation: PublicEvaluation): Grid[] {
  const names = Object.keys(evaluation.metrics);
  const { quality_gate: gate } = evaluation;
  const resultsOf = (caption: string, groups: [string, PublicMetrics & { n: number }][]): Grid => ({
    caption,
    head: ["Metric", ...groups.map(([label]) => label)],
    rows: [
      [evaluation.sample_counts.unit === "score" ? "Scores" : "Rows", ...groups.map(([, { n }]) => count(n))],
      ...names
        .filter((name) => groups.some(([, group]) => name in group.metrics))
        .map((name) => [termCell(name), ...groups.map(([, group]) => publishedCell(group, name))]),
    ],
  });
  return [
    resultsOf(`Results of a ${evaluation.task_type} task${conditionWords(evaluation)}`, [
      ["Whole cohort", { ...evaluation, n: evaluation.sample_counts.n_samples }],
    ]),
    ...Object.entries(evaluation.slices).map(([column, slices]) => resultsOf(`By ${column}`, Object.entries(slices))),
    ...diagnosticGrids(evaluation),
    ...(gate
      ? [
          {
            caption: "Quality gate",
            head: ["Rule", "Value", "Bound", "Result"],
            rows: [
              ["All rules", "", "", verdictCell(gate.status)],
              ...gate.rules.map((rule) => [rule.rule, brief(rule.value), exact(rule.bound), verdictCell(rule.status)]),
            ],
          },
        ]
      : []),
  ];
}

export const NOT_PROVED =
  "A valid receipt shows that its content has not changed since it was hashed, and a trusted signature shows whose key signed it. Neither proves that the model was run, that the data are true or independent, or that the study is sound.";

/** Says what a release's numbers hold for, as in ", by 5 years, at a threshold of 0.2". */
export function conditionWords({ threshold, capacity, horizon }: PublicEvaluation | Aggregate): string {
  return [
    horizon ? `, by ${horizonWords(horizon)}` : "",
    threshold === null ? "" : `, at a threshold of ${exact(threshold)}`,
    capacity ? `, with a threshold chosen at the site to flag at most ${percent(capacity)}` : "",
  ].join("");
}
