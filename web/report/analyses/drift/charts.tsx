import type { JSX } from "preact";
import type { ModelReport, Overlay, Report, Subgrouping } from "../../../../wasm/engine/types.ts";
import { count, isRatio, marginWords, own, percent, statusWords } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { asEstimate } from "../../grids/grid.ts";
import { bars, Chart, NEUTRAL } from "../../parts/chart.tsx";
import { differenceAxis, Forest, type ForestMark } from "../../parts/forest.tsx";
import { unitOf, worstOfWords } from "../../wording.ts";
import { asConcern, type GroupProps, MOST_GROUPS_DRAWN, modelMark, tooFewNote } from "../subgroups/charts.tsx";
import { CASE_MIX_PARTS, caseMixNote } from "./grids.ts";

const NOW = "var(--accent)";

function thenAndNow(before: number, after: number): ForestMark[] {
  return [
    { estimate: before, colour: "var(--faded)", shape: "bar", text: { text: percent(before), note: "reference" } },
    { estimate: after, colour: NOW, shape: "bar", text: { text: percent(after), note: "now" } },
  ];
}

export function ChangeForest({ report, groups }: { report: Report; groups?: Subgrouping }): JSX.Element {
  const { models, primary_metric: metric } = report;
  const changeOf = (model: ModelReport | undefined, label: string) =>
    own(own(model?.changes?.slices, groups?.column ?? ""), label)?.[metric];
  const changes = (label: string) => models.flatMap((model) => changeOf(model, label) ?? []);
  // Concerns come first, then the other groups that could be judged.
  const tier = (label: string): number =>
    Math.max(0, ...changes(label).map(({ concern, few_events }) => (concern ? 3 : few_events ? 1 : 2)));
  const size = (label: string): number =>
    Math.max(-Number.MAX_VALUE, ...changes(label).flatMap(({ estimate }) => estimate ?? []));
  const labels = (groups?.labels ?? []).toSorted((a, b) => tier(b) - tier(a) || size(b) - size(a));
  const judged = (i: number, change: ReturnType<typeof changeOf>): ForestMark => {
    const mark = modelMark(report, i, metric, change, true);
    return change?.concern ? asConcern(mark) : { ...mark, faded: change?.few_events };
  };
  const margin = models[0]?.degradation_summary?.overall[metric]?.practical_threshold;
  const { heading, ...axis } = differenceAxis(metric, "Degradation", margin ? [-margin, margin] : []);
  const order = groups
    ? `${worstOfWords(MOST_GROUPS_DRAWN, labels.length) || " The worst is first."} ${tooFewNote(report)}`
    : "";
  const rows = labels.slice(0, MOST_GROUPS_DRAWN).map((label) => {
    const slice = own(own(models[0]?.degradation_summary?.slices, groups?.column ?? ""), label);
    return {
      label: { text: label, note: `(${count(slice?.n_reference ?? 0)} → ${count(slice?.n_current ?? 0)})` },
      marks:
        slice?.status === "evaluated"
          ? models.map((model, i) => judged(i, changeOf(model, label)))
          : [{ estimate: null, colour: "", text: { text: statusWords(slice?.status ?? ""), muted: true } }],
    };
  });
  const whole = {
    label: "Whole cohort",
    strong: true,
    marks: models.map((model, i) => ({ ...judged(i, model.changes?.overall[metric]), shape: "diamond" as const })),
  };
  return (
    <Forest
      title={`Degradation in ${nounOf(metric)}${groups ? ` by ${groups.column}` : ""}`}
      caption={`Right of the dotted line is worse.${margin ? ` Dashed: the margin of ${marginWords(metric, margin)}.` : ""}${order}`}
      head={[groups?.column ?? "Cohort", heading]}
      {...axis}
      ends={["better", "worse"]}
      rows={[...rows, whole]}
    />
  );
}

export function GroupShares({ report, groups: { column, labels } }: GroupProps): JSX.Element {
  const slices = own(report.models[0]?.degradation_summary?.slices, column);
  const moved = (label: string): number => Math.abs(own(slices, label)?.prevalence_change ?? 0);
  const more = labels.length - MOST_GROUPS_DRAWN;
  const drawn = more > 0 ? labels.toSorted((a, b) => moved(b) - moved(a)).slice(0, MOST_GROUPS_DRAWN) : labels;
  const rows = drawn.flatMap((label) => {
    const slice = own(slices, label);
    return slice
      ? [
          {
            label: { text: label, note: slice.material_prevalence_change ? "a material change" : "" },
            marks: thenAndNow(slice.prevalence_reference, slice.prevalence_current),
          },
        ]
      : [];
  });
  return (
    <Forest
      title={`Share of ${unitOf(report)}s by ${column}`}
      caption={`A different mix can change the total by itself.${more > 0 ? ` The largest changes are first; the table has the ${count(more)} more.` : ""}`}
      head={[column, "Share"]}
      percent
      rows={rows}
    />
  );
}

export function CaseMixChart({ report, groups: { column } }: GroupProps): JSX.Element {
  const metric = report.primary_metric;
  const rows = CASE_MIX_PARTS.map(([key, label]) => ({
    label,
    marks: report.models.map(
      (model, i): ForestMark => ({
        ...modelMark(report, i, metric, asEstimate(own(model.case_mix, column)?.[key] ?? null), true),
        shape: isRatio(metric) ? "dot" : "bar",
      }),
    ),
  }));
  const { heading, ...axis } = differenceAxis(metric, "Degradation", []);
  return (
    <Forest
      title={`Where the change comes from, by ${column}`}
      caption={caseMixNote(metric)}
      head={["Part", heading]}
      {...axis}
      ends={["better", "worse"]}
      rows={rows}
    />
  );
}

export function OverlayChart({ name, overlay, unit }: { name: string; overlay: Overlay; unit: string }): JSX.Element {
  const { low, high, categories, reference, current } = overlay;
  if (low === null || high === null) {
    return (
      <Forest
        title={name}
        caption={`The ${categories.length} commonest categories. Any with under 5 ${unit}s is left out.`}
        head={["Category", "Share"]}
        percent
        rows={categories.map((label, i) => ({ label, marks: thenAndNow(reference[i] ?? 0, current[i] ?? 0) }))}
      />
    );
  }
  return (
    <Chart
      title={name}
      caption="The reference and now."
      x={{ label: name, domain: [low, high] }}
      y={{ label: `Share of ${unit}s`, percent: true }}
      series={[
        bars("Reference", NEUTRAL, { low, high, counts: reference }),
        bars("Now", NOW, { low, high, counts: current }),
      ]}
    />
  );
}
