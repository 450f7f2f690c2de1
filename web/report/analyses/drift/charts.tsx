import type { JSX } from "preact";
import type { ModelReport, Overlay, Report, Subgrouping } from "../../../../wasm/engine/types.ts";
import { count, own, percent, statusWords, word } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { bars, Chart, NEUTRAL } from "../../parts/chart.tsx";
import { Forest, type ForestMark } from "../../parts/forest.tsx";
import { modelColour } from "../../parts/table.tsx";
import { type GroupProps, MOST_GROUPS_DRAWN, modelMark, tooFewNote } from "../subgroups/charts.tsx";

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
  const labels = [...(groups?.labels ?? [])].sort(
    (a, b) =>
      (changeOf(models[0], b)?.estimate ?? -Number.MAX_VALUE) - (changeOf(models[0], a)?.estimate ?? -Number.MAX_VALUE),
  );
  const judged = (i: number, change: ReturnType<typeof changeOf>): ForestMark => {
    const mark = modelMark(report, i, metric, change, true);
    const tone = { worse: "bad", better: "good", inconclusive: undefined }[change?.verdict ?? "inconclusive"];
    const { text, interval } = word(
      metric,
      change ?? { estimate: null, lower: null, upper: null, status: "undefined" },
      true,
    );
    return {
      ...mark,
      faded: change?.few_events,
      text: {
        text: tone ? `${text} ${change?.verdict}` : text,
        note: interval,
        tone,
        model: models.length > 1 ? i : undefined,
      },
    };
  };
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
      caption={`Above 0 is worse, and the worst is first. ${tooFewNote(report)}`}
      head={[groups?.column ?? "Cohort", "Degradation"]}
      rule={0}
      ends={["better", "worse"]}
      rows={[...rows, whole]}
    />
  );
}

export function GroupShares({ report, groups: { column, labels } }: GroupProps): JSX.Element {
  const slices = own(report.models[0]?.degradation_summary?.slices, column);
  const rows = labels.slice(0, MOST_GROUPS_DRAWN).flatMap((label) => {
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
      title={`Share of patients by ${column}`}
      caption="A different mix can change the total by itself."
      head={[column, "Share"]}
      percent
      rows={rows}
    />
  );
}

export function CaseMixChart({ report, groups: { column } }: GroupProps): JSX.Element {
  const parts = [
    ["composition", "A different mix of the same groups"],
    ["within", "Change within the groups"],
    ["new_groups", "New groups"],
  ] as const;
  const rows = parts.map(([key, label]) => ({
    label,
    marks: report.models.map((model, i): ForestMark => {
      const estimate = own(model.case_mix, column)?.[key] ?? null;
      return {
        estimate,
        shape: "bar",
        colour: modelColour(i),
        text: {
          text: word(report.primary_metric, { estimate, lower: null, upper: null, status: "undefined" }, true).text,
          model: report.models.length > 1 ? i : undefined,
        },
      };
    }),
  }));
  return (
    <Forest
      title={`Where the change comes from, by ${column}`}
      caption={`The three parts add up to the degradation in ${nounOf(report.primary_metric)}. They have no intervals.`}
      head={["Part", "Degradation"]}
      rule={0}
      ends={["better", "worse"]}
      rows={rows}
    />
  );
}

export function OverlayChart({ name, overlay }: { name: string; overlay: Overlay }): JSX.Element {
  const { low, high, categories, reference, current } = overlay;
  if (low === null || high === null) {
    return (
      <Forest
        title={name}
        caption="The commonest categories."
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
      y={{ label: "Share of patients", percent: true }}
      series={[
        bars("Reference", NEUTRAL, { low, high, counts: reference }),
        bars("Now", NOW, { low, high, counts: current }),
      ]}
    />
  );
}
