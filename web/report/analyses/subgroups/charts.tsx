import type { JSX } from "preact";
import type { Estimate, ModelReport, Report, Subgrouping } from "../../../../wasm/engine/types.ts";
import { count, isShare, own, statusWords } from "../../format.ts";
import { directionOf, labelOf, nounOf, targetOf } from "../../glossary.ts";
import { rich } from "../../grids/grid.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import { Chart, type Series } from "../../parts/chart.tsx";
import { estimateMark, Forest, type ForestMark } from "../../parts/forest.tsx";
import { modelColour } from "../../parts/table.tsx";
import { worstOfWords } from "../../wording.ts";

export const MOST_GROUPS_DRAWN = 40;

export interface GroupProps {
  report: Report;
  groups: Subgrouping;
}

export const tooFewNote = ({ task }: Report): string => `Grey: too few ${OUTCOME_VIEWS[task].evidence} to judge.`;

export function modelMark(
  report: Report,
  model: number,
  metric: string,
  estimate: Estimate | undefined,
  signed = false,
): ForestMark {
  const mark = estimateMark(metric, estimate, modelColour(model), signed);
  return { ...mark, text: { ...rich(mark.text), model: report.models.length > 1 ? model : undefined } };
}

export function asConcern(mark: ForestMark): ForestMark {
  const cell = rich(mark.text);
  return { ...mark, text: { ...cell, text: `${cell.text} worse`, tone: "bad" } };
}

export function SubgroupForest({ report, groups, metric }: GroupProps & { metric: string }): JSX.Element {
  const sliceOf = (model: ModelReport | undefined, label: string) => own(own(model?.slices, groups.column), label);
  const labels = groups.labels.filter((label) => sliceOf(report.models[0], label));
  const rank = (label: string): number =>
    Math.min(...report.models.map((model) => sliceOf(model, label)?.rank[metric] ?? labels.length));
  // Groups such as age bands are easier to read in their own order, so they keep it while all of them fit.
  const drawn =
    labels.length > MOST_GROUPS_DRAWN
      ? labels.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_GROUPS_DRAWN)
      : labels;
  const rows = drawn.map((label) => {
    const { n = 0, events = null, status = "", few_events: faded } = sliceOf(report.models[0], label) ?? {};
    const marks = report.models.map((model, i) => {
      const slice = sliceOf(model, label);
      const mark = modelMark(report, i, metric, slice?.metrics[metric]);
      return slice?.concerns.includes(metric) ? asConcern(mark) : { ...mark, faded };
    });
    return {
      label: { text: label, note: events === null ? `(n = ${count(n)})` : `(${count(events)} of ${count(n)})` },
      marks:
        status === "evaluated"
          ? marks
          : [{ estimate: null, colour: "", text: { text: statusWords(status), muted: true } }],
    };
  });
  const whole = {
    label: "Whole cohort",
    strong: true,
    marks: report.models.map((model, i) => ({
      ...modelMark(report, i, metric, model.metrics[metric]),
      shape: "diamond" as const,
    })),
  };
  const more = worstOfWords(drawn.length, labels.length);
  return (
    <Forest
      title={`${labelOf(metric)} by ${groups.column}`}
      caption={`Here ${directionOf(metric)}. ${tooFewNote(report)}${more}`}
      head={[groups.column, labelOf(metric)]}
      rule={targetOf(metric) ?? (report.models.length === 1 ? report.models[0]?.metrics[metric]?.estimate : null)}
      percent={isShare(metric)}
      rows={[...rows, whole]}
    />
  );
}

/** If there is a reference cohort, its periods come first and are drawn dashed. */
export function OverTime({ report, groups, metric }: GroupProps & { metric: string }): JSX.Element {
  const names = groups.labels.filter((label) => label !== "(missing)");
  const pointsOf = (slices: ModelReport["slices"] | undefined): Series["points"] =>
    names.flatMap((label, x) => {
      const estimate = own(own(slices, groups.column), label)?.metrics[metric];
      return estimate ? [{ x, y: estimate.estimate, lower: estimate.lower, upper: estimate.upper }] : [];
    });
  const series = report.models.flatMap((model, i): Series[] => [
    {
      name: `${model.name}, reference`,
      colour: modelColour(i),
      points: pointsOf(model.reference?.slices),
      as: "dashed",
    },
    { name: model.name, colour: modelColour(i), points: pointsOf(model.slices), as: "joined" },
  ]);
  return (
    <Chart
      title={`${labelOf(metric)} over time`}
      caption={`For ${nounOf(metric)}, ${directionOf(metric)}.`}
      x={{ label: groups.column, names }}
      y={{ label: labelOf(metric) }}
      ruleY={targetOf(metric)}
      series={series}
    />
  );
}
