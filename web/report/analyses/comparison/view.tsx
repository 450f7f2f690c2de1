import type { JSX } from "preact";
import type { ComparisonFinding, Report } from "../../../../wasm/engine/types.ts";
import { type Block, figures, forests, paragraph, part, tables, when } from "../../blocks.ts";
import { count, listed, marginWords, percent } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { keyMetrics } from "../../metrics.ts";
import { differenceAxis, estimateMark, Forest, metricForest } from "../../parts/forest.tsx";
import { modelColour } from "../../parts/table.tsx";
import { unitOf } from "../../wording.ts";
import { type AnalysisView, STANDS_ALONE } from "../view.ts";
import { comparisonGrid } from "./grids.ts";
import { sentences, topic } from "./sentences.ts";

const MOST_PAIRS = 10;

function sideBySide(report: Report, among: "metrics" | "stress", metric: string, under = ""): JSX.Element {
  const rows = report.models.map((model, i) => ({
    label: model.name,
    marks: [estimateMark(metric, model[among][metric], modelColour(i))],
  }));
  return metricForest(metric, "Model", rows, under);
}

/** Twenty models make 190 pairs, each of half a page. So with many, each is set against the first alone. */
function everyDifference(report: Report): Block {
  const { comparisons, models } = report;
  const first = models[0]?.name;
  const shown = comparisons.filter(({ a, b }) => comparisons.length <= MOST_PAIRS || a === first || b === first);
  const left = comparisons.length - shown.length;
  return part(left > 0 ? `Every difference from ${first}` : "Every difference", [
    ...when(
      left > 0,
      paragraph(
        `The other ${count(left)} pairs are in the report's JSON. To set the models against another, list that one first.`,
      ),
    ),
    ...tables(...shown.map((pair) => comparisonGrid(report, pair))),
  ]);
}

function blocks(report: Report): Block[] {
  const metric = report.primary_metric;
  const [first, ...others] = report.comparisons;
  const [a, b] = first && others.length === 0 ? [first.a, first.b] : ["first", "second"];
  const { feature } = report.stressed;
  const stresses = {
    resiliency: `With ${feature} missing for ${percent(report.study.stress?.blackout_rate)} of ${unitOf(report)}s. `,
    jitter_stability: `With noise in ${feature}. `,
  };
  const pairs = report.comparisons.map(({ a, b, metrics }) => ({
    label: `${a} against ${b}`,
    marks: [estimateMark(metric, metrics[metric], "var(--ink)", true)],
  }));
  const { practical_threshold: lead, noninferiority_margin: lag } = report.study.evaluation ?? {};
  const { heading, ...axis } = differenceAxis(metric, "Difference", [
    ...(lead ? [-lead, lead] : []),
    ...(lag ? [-lag] : []),
  ]);
  const margins = [
    lead ? `the margin of ${marginWords(metric, lead)} that a lead must clear` : "",
    lag ? `the non-inferiority margin of ${marginWords(metric, lag)}` : "",
  ].filter(Boolean);
  const onBundle = report.study.bundle?.root;
  return [
    figures(
      <Forest
        title={`Paired difference in ${nounOf(metric)}`}
        caption={`Judge by this, and not by whether the models' own intervals overlap: they saw the same patients.${margins.length > 0 ? ` Dashed: ${listed(margins)}.` : ""}`}
        head={["Pair", heading]}
        {...axis}
        ends={[`${b} is better`, `${a} is better`]}
        rows={pairs}
      />,
    ),
    part("Side by side", [
      forests([
        ...keyMetrics(report).map((name) => sideBySide(report, "metrics", name)),
        ...Object.entries(stresses).map(([name, under]) => sideBySide(report, "stress", name, onBundle ? "" : under)),
      ]),
    ]),
    everyDifference(report),
  ];
}

function methods({ comparisons }: Report): string[] {
  if (comparisons.length === 0) return [];
  const tests = new Set(comparisons.flatMap(({ metrics }) => Object.values(metrics).map(({ test }) => test)));
  const named = [
    ...(tests.has("delong") ? ["DeLong's paired test"] : []),
    ...(tests.has("permutation") ? ["a paired permutation test"] : []),
  ];
  return [
    `Models were compared on the same resamples${named.length > 0 ? `, with p-values from ${listed(named)}${comparisons.length > 1 ? " and Holm's adjustment" : ""}` : ""}.`,
  ];
}

const applies = ({ comparisons }: Report): boolean => comparisons.length > 0;

export const comparison: AnalysisView<ComparisonFinding> = {
  sentences,
  facts: {
    leads_several: STANDS_ALONE,
    a_better: STANDS_ALONE,
    b_better: STANDS_ALONE,
    inconclusive: STANDS_ALONE,
    noninferior: STANDS_ALONE,
    not_shown_noninferior: STANDS_ALONE,
  },
  topics: [topic],
  section: { id: "compare", title: "Which model is better?", short: "Which is better?", applies, blocks },
  methods,
};
