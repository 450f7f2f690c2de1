import type { JudgedChange, ModelReport, PublicDegradation, Report } from "../../../../wasm/engine/types.ts";
import {
  count,
  decimal,
  isRatio,
  marginWords,
  metricValue,
  NO_VALUE,
  own,
  percent,
  statusWords,
} from "../../format.ts";
import { nounOf, TARGETS_NOTE } from "../../glossary.ts";
import { asEstimate, type Cell, estimateCell, type Grid, modelCells, termCell, verdictCell } from "../../grids/grid.ts";
import { restsOnDefault } from "../../metrics.ts";

export const CASE_MIX_PARTS = [
  ["composition", "A different mix of the same groups"],
  ["within", "Change within the groups"],
  ["new_groups", "New groups"],
] as const;

export const caseMixNote = (metric: string): string =>
  `The three parts ${isRatio(metric) ? "multiply" : "add up"} to the degradation in ${nounOf(metric)}. They have no intervals.`;

const UNADJUSTED =
  "Each verdict goes by its own interval, with no adjustment for how many there are. Only those in red are warnings.";

function judgedCell({ verdict, concern }: JudgedChange, metric: string, margin: number | undefined): Cell {
  return {
    ...verdictCell(verdict),
    tone: concern ? "bad" : undefined,
    note: margin ? `margin ${marginWords(metric, margin)}` : "",
  };
}

export function caseMixGrid({ models, primary_metric: metric }: Report, column: string): Grid {
  return {
    caption: `Where the change comes from, by ${column}`,
    head: ["Part", ...modelCells(models)],
    rows: CASE_MIX_PARTS.map(([key, label]) => [
      label,
      ...models.map((model) => estimateCell(metric, asEstimate(own(model.case_mix, column)?.[key] ?? null), true)),
    ]),
    footnote: caseMixNote(metric),
  };
}

export function changesGrid(report: Report, model: ModelReport): Grid {
  return {
    caption: `${model.name}: the reference and now`,
    head: ["Metric", "Reference", "Now", { text: "Degradation", note: "above 0 or ×1 is worse" }, "Verdict"],
    rows: Object.entries(model.metrics)
      .filter(
        ([name, now]) => name !== "auroc_delong" && now.status !== "not_a_probability" && !restsOnDefault(report, name),
      )
      .map(([name, now]) => {
        const change = model.changes?.overall[name];
        return [
          termCell(name),
          estimateCell(name, model.reference?.metrics[name]),
          estimateCell(name, now),
          estimateCell(name, change, true),
          change ? judgedCell(change, name, model.degradation_summary?.overall[name]?.practical_threshold) : NO_VALUE,
        ];
      }),
    footnote: `${UNADJUSTED} ${TARGETS_NOTE}`,
  };
}

export function sliceChangesGrid(model: ModelReport, column: string, labels: string[]): Grid {
  const { metric = "", slices = {} } = model.degradation_summary ?? {};
  return {
    caption: `${model.name}: ${nounOf(metric)} by ${column}`,
    head: [
      column,
      "Rows then",
      "Rows now",
      "Reference",
      "Now",
      { text: "Degradation", note: "above 0 or ×1 is worse" },
      "Verdict",
    ],
    rows: labels.flatMap((label) => {
      const slice = own(own(slices, column), label);
      if (!slice) return [];
      const change = own(own(model.changes?.slices, column), label)?.[metric];
      const sizes = [
        { text: count(slice.n_reference), note: percent(slice.prevalence_reference) },
        { text: count(slice.n_current), note: percent(slice.prevalence_current) },
      ];
      const values = [slice.metrics[metric]?.reference, slice.metrics[metric]?.current].map((value) =>
        metricValue(metric, value),
      );
      const verdict =
        change && !change.few_events
          ? judgedCell(change, metric, slice.metrics[metric]?.practical_threshold)
          : { text: change ? "too few events" : statusWords(slice.status), muted: true };
      return [[label, ...sizes, ...values, estimateCell(metric, change, true), verdict]];
    }),
    footnote: UNADJUSTED,
  };
}

export function distributionsGrid({ distributions }: Pick<PublicDegradation, "distributions">): Grid {
  const spread = (mean?: number | null, sd?: number | null): Cell =>
    typeof mean === "number" ? { text: decimal(mean), note: `SD ${decimal(sd)}` } : NO_VALUE;
  return {
    caption: "How the distributions differ",
    head: [
      "Column",
      "Reference mean",
      "Mean now",
      { text: "Shift", note: "in reference SDs" },
      { text: "Distance", note: "0 to 1" },
      "Missing then",
      "Missing now",
    ],
    rows: Object.entries(distributions).map(([name, d]) => [
      name,
      spread(d.mean_reference, d.std_reference),
      spread(d.mean_current, d.std_current),
      decimal(d.standardized_mean_change),
      d.status === "evaluated"
        ? {
            text: decimal(d.ks_distance ?? d.total_variation_distance),
            note: d.type === "numeric" ? "KS" : "total variation",
          }
        : statusWords(d.status),
      { text: count(d.missing_reference), note: percent(d.missing_reference / d.n_reference) },
      { text: count(d.missing_current), note: percent(d.missing_current / d.n_current) },
    ]),
    footnote: "Distances describe. They test nothing, and do not show what caused a change. These SDs divide by n.",
  };
}
