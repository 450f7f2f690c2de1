import { outcomes } from "../../../../build/generated/catalogue.ts";
import type { PerformanceFinding, Report } from "../../../../wasm/engine/types.ts";
import { type Block, briefFigures, figures, layout, part, tables, when } from "../../blocks.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import { worstOfWords } from "../../wording.ts";
import { operatingPointsGrids, operatingPointsPart } from "../operating-points/view.ts";
import { subgroupPart } from "../subgroups/view.tsx";
import { type AnalysisView, LEADING, STANDS_ALONE } from "../view.ts";
import {
  CalibrationChart,
  curvesOf,
  DecisionChart,
  PrecisionChart,
  RiskChart,
  RocChart,
  ValueCharts,
} from "./charts.tsx";
import { allMetricGrids, confusionGrid, perLabelGrid, sampleSizeGrid } from "./grids.ts";
import { methods } from "./methods.ts";
import { sentences } from "./sentences.ts";
import { topics } from "./topics.ts";

const MOST_LABELS_DRAWN = 6;
const LABEL_SCORES = ["auroc", "average_precision", "oe_ratio", "calibration_intercept", "calibration_slope", "brier"];
const LABEL_DECISIONS = ["sensitivity", "specificity", "ppv", "npv", "flag_rate"];

function outputCharts(report: Report, output: number): Block {
  const lines = curvesOf(report, output);
  const of = outcomes[report.task].has_several_outputs ? report.labels[output] : undefined;
  const thresholdOf = (model: number): number | null | undefined =>
    report.models[model]?.threshold_is_default ? null : report.models[model]?.thresholds[output];
  const leading = (
    <>
      <RocChart lines={lines} of={of} />
      <CalibrationChart lines={lines} of={of} />
      <DecisionChart lines={lines} of={of} threshold={thresholdOf(0)} />
    </>
  );
  return layout("charts", [
    of === undefined ? briefFigures(leading) : figures(leading),
    figures(
      <>
        <PrecisionChart lines={lines} of={of} />
        {lines.map((line, model) => (
          <RiskChart key={line.name} line={line} of={of} threshold={thresholdOf(model)} />
        ))}
      </>,
    ),
  ]);
}

/** Draws every label if there is room, and otherwise those that some model does worst on. */
function labelCharts(report: Report): Block[] {
  const labels = (report.models[0]?.risk_curves ?? []).map(({ label }) => label);
  const rank = (label: string): number =>
    Math.min(...report.models.map(({ labels_worst_first: order = [] }) => order.indexOf(label)));
  const drawn =
    labels.length > MOST_LABELS_DRAWN
      ? labels.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_LABELS_DRAWN)
      : labels;
  const note = worstOfWords(drawn.length, labels.length);
  return [
    ...when(note, figures(<p class="footnote">Each label has charts of its own.{note}</p>)),
    ...drawn.map((label) => outputCharts(report, labels.indexOf(label))),
  ];
}

function blocks(report: Report): Block[] {
  const { models } = report;
  const { predicts_risks, decides_by_threshold } = outcomes[report.task];
  const byLabel = models.flatMap((model) => [
    perLabelGrid(model, "each label against the rest", LABEL_SCORES),
    perLabelGrid(model, `decisions by label${model.threshold_is_default ? ", at the default threshold of 0.5" : ""}`, [
      ...LABEL_DECISIONS,
      ...(decides_by_threshold ? ["net_benefit"] : []),
    ]),
    confusionGrid(report, model),
  ]);
  const hasSampleSize = models.some((model) => model.sample_size);
  return [
    ...tables(...byLabel),
    ...labelCharts(report),
    ...when(models[0]?.value_curves, layout("charts", [briefFigures(<ValueCharts report={report} />)])),
    ...(OUTCOME_VIEWS[report.task].ownBlocks?.(report) ?? []),
    ...when(predicts_risks, { kind: "slot", name: "threshold explorer" }),
    ...operatingPointsPart(report),
    part("The numbers", tables(...allMetricGrids(report))),
    ...report.subgroups.map((groups) => subgroupPart(report, groups)),
    ...when(hasSampleSize, part("Is the cohort large enough?", tables(sampleSizeGrid(report)))),
  ];
}

export const performance: AnalysisView<PerformanceFinding> = {
  sentences,
  facts: {
    primary_metric: LEADING,
    no_primary_metric: LEADING,
    not_shown_above_chance: LEADING,
    worse_than_chance: LEADING,
    at_threshold: LEADING,
    average_not_shown_off: LEADING,
    average_near_target: LEADING,
    subgroups_not_judged: STANDS_ALONE,
  },
  topics,
  briefTables: { place: "workload", grids: operatingPointsGrids },
  section: { id: "good", title: "How good is it here?", short: "How good?", applies: () => true, blocks },
  methods,
};
