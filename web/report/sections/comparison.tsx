import type { JSX } from "preact";
import type { Estimate, ModelReport, Report } from "../../../wasm/engine/types/report.ts";
import { metricValue, percent } from "../format.ts";
import { directionOf, labelOf, nounOf, targetOf } from "../glossary.ts";
import { comparisonGrid } from "../grids/contrasts.ts";
import { estimateCell } from "../grids/grid.ts";
import { keyMetrics } from "../metrics.ts";
import { Findings, findingsOn, Part } from "../parts/findings.tsx";
import { Forest } from "../parts/forest.tsx";
import { modelColour, Tables } from "../parts/table.tsx";

function SideBySide({
  report,
  metric,
  of,
  under = "",
}: {
  under?: string;
  report: Report;
  metric: string;
  of: (model: ModelReport) => Estimate | undefined;
}): JSX.Element {
  const rows = report.models.map((model, i) => ({
    label: model.name,
    marks: [{ estimate: null, ...of(model), colour: modelColour(i), text: estimateCell(metric, of(model)) }],
  }));
  return (
    <Forest
      title={labelOf(metric)}
      caption={`${under}Here ${directionOf(metric)}.`}
      head={["Model", labelOf(metric)]}
      rule={targetOf(metric)}
      percent={metricValue(metric, 0).endsWith("%")}
      rows={rows}
    />
  );
}

export function Comparison({ report }: { report: Report }): JSX.Element {
  const metric = report.primary_metric;
  const [first, ...others] = report.comparisons;
  const [a, b] = first && others.length === 0 ? [first.a, first.b] : ["first", "second"];
  const { feature } = report.stressed;
  const stresses = {
    resiliency: `With ${feature} missing for ${percent(report.study.stress?.blackout_rate)} of patients. `,
    jitter_stability: `With noise in ${feature}. `,
  };
  const pairs = report.comparisons.map(({ a, b, metrics }) => ({
    label: `${a} against ${b}`,
    marks: [
      { estimate: null, ...metrics[metric], colour: "var(--ink)", text: estimateCell(metric, metrics[metric], true) },
    ],
  }));
  return (
    <>
      <Findings report={report} findings={findingsOn(report, "compare")} />
      <Forest
        title={`Paired difference in ${nounOf(metric)}`}
        caption="Judge by this, and not by whether the models' own intervals overlap: they saw the same patients."
        head={["Pair", "Difference"]}
        rule={0}
        ends={[`${b} is better`, `${a} is better`]}
        rows={pairs}
      />
      <Part title="Side by side">
        <div class="forests">
          {keyMetrics(report).map((name) => (
            <SideBySide key={name} report={report} metric={name} of={(model) => model.metrics[name]} />
          ))}
          {Object.entries(stresses).map(([name, under]) => (
            <SideBySide
              key={name}
              report={report}
              metric={name}
              under={report.study.bundle?.root ? "" : under}
              of={(model) => model.stress[name]}
            />
          ))}
        </div>
      </Part>
      <Part title="Every difference">
        <Tables grids={report.comparisons.map((pair) => comparisonGrid(report, pair))} />
      </Part>
    </>
  );
}
