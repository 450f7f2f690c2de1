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
import { outcomes } from "../codes.ts";
import { allMetricGrids, confusionGrid, perLabelGrid, sampleSizeGrid, subgroupGrid } from "../grids/performance.ts";
import { subgroupMetrics } from "../metrics.ts";
import { Findings, findingsOn, Part } from "../parts/findings.tsx";
import { Table, Tables } from "../parts/table.tsx";

const MOST_LABELS_DRAWN = 6;

function OutputCharts({ report, output }: { report: Report; output: number }): JSX.Element {
  const lines = curvesOf(report, output);
  const of = outcomes[report.task].has_several_outputs ? report.labels[output] : undefined;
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
      ...(outcomes[report.task].decides_by_threshold ? ["net_benefit"] : []),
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
      {report.models.some((model) => model.value_curves) && (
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
