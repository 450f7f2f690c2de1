// Draws how the observed risk builds up in each group of a model's scores, over the numbers at risk.
import type { JSX } from "preact";
import type { ModelReport, Report, RiskGroup } from "../../../../wasm/engine/types.ts";
import { brief, count, percent } from "../../format.ts";
import type { Grid } from "../../grids/grid.ts";
import { Chart } from "../../parts/chart.tsx";
import { modelColour } from "../../parts/table.tsx";
import { byHorizon, followUpOf } from "./words.ts";

/** Puts the highest group first, as its line is on top. */
const groupsOf = (model: ModelReport): RiskGroup[] => model.risk_over_time?.groups.toReversed() ?? [];

function rangeWords({ lowest, highest }: RiskGroup, { probabilities }: ModelReport): string {
  const [from, to] = [lowest, highest].map(probabilities ? percent : brief);
  return from === to ? `${from}` : `${from} to ${to}`;
}

function rankWords(position: number, groups: number): string {
  if (groups === 1) return "All";
  if (position === groups - 1) return "Lowest";
  return ["Highest", "Second", "Third", "Fourth"][position] ?? "";
}

export function riskOverTimeGrid(report: Report, model: ModelReport): Grid {
  return {
    caption: `${model.name}: observed risk ${byHorizon(report)}, and numbers at risk`,
    head: [
      "Scores",
      "Mean score",
      "Observed risk",
      ...(model.risk_over_time?.times ?? []).map((time) => `At ${brief(time)}`),
    ],
    rows: groupsOf(model).map((group) => [
      rangeWords(group, model),
      (model.probabilities ? percent : brief)(group.mean_score),
      group.observed_risk === null ? "follow-up ends early" : percent(group.observed_risk),
      ...group.at_risk.map(count),
    ]),
  };
}

export function RiskOverTimeChart({ report, index }: { report: Report; index: number }): JSX.Element {
  const model = report.models[index] as ModelReport;
  const { length, unit } = followUpOf(report).stated_horizon;
  const groups = groupsOf(model);
  const times = model.risk_over_time?.times ?? [];
  const shade = (position: number): string =>
    `color-mix(in oklab, ${modelColour(index)} ${100 - (50 * position) / Math.max(1, groups.length - 1)}%, var(--paper))`;
  const series = groups.flatMap((group, i) => [
    {
      name: `${rankWords(i, groups.length)}: ${rangeWords(group, model)}`,
      colour: shade(i),
      as: i % 2 ? ("dashed" as const) : ("line" as const),
      points: group.observed,
    },
    { colour: shade(i), as: "dots" as const, points: model.probabilities ? [{ x: length, y: group.mean_score }] : [] },
  ]);
  return (
    <Chart
      title={`Risk over time: ${model.name}`}
      caption={`Patients in groups by score.${model.probabilities ? " Each line should end at its dot, the group's mean predicted risk." : ""}`}
      x={{ label: unit ? `Follow-up, in ${unit}` : "Follow-up", domain: [0, length], ticks: times }}
      y={{ label: "Observed risk", percent: true }}
      series={series}
      below={{
        title: "Numbers at risk",
        rows: groups.map((group, i) => ({ label: rankWords(i, groups.length), cells: group.at_risk.map(count) })),
      }}
    />
  );
}
