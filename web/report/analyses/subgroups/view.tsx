// Subgroups have no section or findings of their own: they are a part of performance and of drift.

import type { ModelReport, Report, Subgrouping } from "../../../../wasm/engine/types.ts";
import { type Block, forests, part, tables } from "../../blocks.ts";
import { count, listed, own, percent, statusWords } from "../../format.ts";
import { labelOf, nounOf } from "../../glossary.ts";
import { type Cell, estimateCell, type Grid } from "../../grids/grid.ts";
import { judgedMetrics, keyMetrics, primaryAndCalibration } from "../../metrics.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import { capitalised, stayOf, unitOf } from "../../wording.ts";
import type { AnalysisView } from "../view.ts";
import { OverTime, SubgroupForest } from "./charts.tsx";

function subgroupGrid(report: Report, model: ModelReport, { column, labels }: Subgrouping): Grid {
  const names = [...new Set([...keyMetrics(report).slice(0, 4), ...judgedMetrics(report)])];
  const hasEvents = Object.values(own(model.slices, column) ?? {}).some(({ events }) => events !== null);
  const isLog = unitOf(report) === "score";
  const fed = model.inputs.length > 0;
  const rows = labels.flatMap((label): Cell[][] => {
    const slice = own(own(model.slices, column), label);
    if (!slice) return [];
    const counts = [
      count(slice.n),
      ...(isLog ? [count(slice.stays ?? null)] : []),
      ...(hasEvents ? [count(slice.events)] : []),
      ...(fed ? [percent(slice.missing_an_input / slice.n)] : []),
    ];
    const results = [
      ...names.map((name) => ({
        ...estimateCell(name, slice.metrics[name]),
        tone: slice.concerns.includes(name) ? "bad" : undefined,
      })),
      estimateCell(report.primary_metric, slice.gap, true),
    ];
    if (slice.status !== "evaluated")
      return [[label, ...counts, { text: statusWords(slice.status), muted: true }, ...names.map(() => "")]];
    return [
      [
        label,
        ...counts,
        ...results.map((cell) => ({ ...cell, muted: cell.muted || (slice.few_events && !cell.tone) })),
      ],
    ];
  });
  return {
    caption: `${model.name}, by ${column}`,
    head: [
      column,
      `${capitalised(unitOf(report))}s`,
      ...(isLog ? [`${capitalised(stayOf(report))}s`] : []),
      ...(hasEvents ? [isLog ? "Scores with the outcome" : "Events"] : []),
      ...(fed ? ["Missing an input"] : []),
      ...names.map((name) => ({ text: labelOf(name), term: name })),
      "Gap",
    ],
    rows,
    footnote: `The gap is how much better ${nounOf(report.primary_metric)} is than in the whole cohort. The intervals are not adjusted for the number of subgroups. Red: worse than the whole cohort, after allowing for that. Grey: too few ${OUTCOME_VIEWS[report.task].evidence} to judge.`,
  };
}

export function subgroupPart(report: Report, groups: Subgrouping): Block {
  const View = groups.over_time ? OverTime : SubgroupForest;
  return part(`By ${groups.column}`, [
    forests(primaryAndCalibration(report).map((metric) => <View key={metric} {...{ report, groups, metric }} />)),
    ...tables(...report.models.map((model) => subgroupGrid(report, model, groups))),
  ]);
}

export const subgroups: AnalysisView = {
  sentences: {},
  methods: (report) =>
    report.subgroups.length > 0
      ? [
          `Subgroups by ${listed(report.subgroups.map(({ column }) => column))} were judged against the whole cohort on ${listed(judgedMetrics(report).map(nounOf))}. They are exploratory.`,
        ]
      : [],
};
