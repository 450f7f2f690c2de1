import type { ComponentChildren, JSX } from "preact";
import type { Report, Subgrouping } from "../../../wasm/engine/types/report.ts";
import {
  CalibrationChart,
  curvesOf,
  DecisionChart,
  PrecisionChart,
  RiskChart,
  RocChart,
  ValueCharts,
} from "../charts/performance.tsx";
import { OverTime, SubgroupForest } from "../charts/subgroups.tsx";
import { allMetricGrids, confusionGrid, perLabelGrid, sampleSizeGrid, subgroupGrid } from "../grids/performance.ts";
import { Findings, findingsOn, Part } from "../parts/findings.tsx";
import { Table, Tables } from "../parts/table.tsx";

const MOST_LABELS_DRAWN = 6;

function OutputCharts({ report, output }: { report: Report; output: number }): JSX.Element {
  const lines = curvesOf(report, output);
  const of = report.task === "binary" ? undefined : report.labels[output];
  const thresholdOf = (model: number): number | null | undefined =>
    report.models[model]?.threshold_is_default ? null : report.models[model]?.thresholds[output];
  return (
    <div class="charts">
      <RocChart lines={lines} of={of} />
      <CalibrationChart lines={lines} of={of} />
      <DecisionChart lines={lines} of={of} threshold={thresholdOf(0)} />
      <PrecisionChart lines={lines} of={of} />
      {lines.map((line, model) => (
        <RiskChart key={line.name} line={line} of={of} threshold={thresholdOf(model)} />
      ))}
    </div>
  );
}

/** The primary metric, and calibration where there is a single number for it. */
export function subgroupMetrics({ primary_metric, models }: Report): string[] {
  return [
    ...new Set([
      primary_metric,
      ...["oe_ratio", "mean_error"].filter((name) =>
        models.some((model) => typeof model.metrics[name]?.estimate === "number"),
      ),
    ]),
  ];
}

function Subgroups({ report, groups }: { report: Report; groups: Subgrouping }): JSX.Element {
  const View = groups.over_time ? OverTime : SubgroupForest;
  return (
    <Part title={`By ${groups.column}`}>
      <div class="forests">
        {subgroupMetrics(report).map((metric) => (
          <View key={metric} report={report} groups={groups} metric={metric} />
        ))}
      </div>
      <Tables grids={report.models.map((model) => subgroupGrid(report, model, groups))} />
    </Part>
  );
}

/** The page puts its threshold explorer in `children`. */
export function Performance({ report, children }: { report: Report; children?: ComponentChildren }): JSX.Element {
  const outputs = (report.models[0]?.risk_curves ?? []).slice(0, MOST_LABELS_DRAWN);
  const byLabel = report.models.flatMap((model) => [
    perLabelGrid(model, "each label against the rest", [
      "auroc",
      "average_precision",
      "oe_ratio",
      "calibration_intercept",
      "calibration_slope",
      "brier",
    ]),
    perLabelGrid(model, `decisions by label${model.threshold_is_default ? ", at the default threshold of 0.5" : ""}`, [
      "sensitivity",
      "specificity",
      "ppv",
      "npv",
      "flag_rate",
      ...(report.task === "multilabel" ? ["net_benefit"] : []),
    ]),
    confusionGrid(report, model),
  ]);
  return (
    <>
      <Findings report={report} findings={findingsOn(report, "good")} />
      <Tables grids={byLabel} />
      {outputs.map(({ label }, output) => (
        <OutputCharts key={label} report={report} output={output} />
      ))}
      {report.task === "regression" && (
        <div class="charts">
          <ValueCharts report={report} />
        </div>
      )}
      {children}
      <Part title="The numbers">
        <Tables grids={allMetricGrids(report)} />
      </Part>
      {report.subgroups.map((groups) => (
        <Subgroups key={groups.column} report={report} groups={groups} />
      ))}
      {report.models.some((model) => model.sample_size) && (
        <Part title="Is the cohort large enough?">
          <Table grid={sampleSizeGrid(report)} />
        </Part>
      )}
    </>
  );
}
