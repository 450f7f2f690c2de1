import type { JSX } from "preact";
import type { Report, Subgrouping } from "../../../wasm/engine/types/report.ts";
import { CaseMixChart, ChangeForest, GroupShares, OverlayChart } from "../charts/drift.tsx";
import { CalibrationChart, type NamedCurves, RocChart } from "../charts/performance.tsx";
import { OverTime } from "../charts/subgroups.tsx";
import { outcomes } from "../codes.ts";
import { changesGrid, distributionsGrid, sliceChangesGrid } from "../grids/contrasts.ts";
import { subgroupMetrics } from "../metrics.ts";
import { NEUTRAL } from "../parts/chart.tsx";
import { Findings, findingsOn, Part } from "../parts/findings.tsx";
import { modelColour, Table, Tables } from "../parts/table.tsx";

function ByGroup({ report, groups }: { report: Report; groups: Subgrouping }): JSX.Element {
  if (groups.over_time) {
    return (
      <Part title="Over time">
        <div class="forests">
          {subgroupMetrics(report).map((metric) => (
            <OverTime key={metric} report={report} groups={groups} metric={metric} />
          ))}
        </div>
      </Part>
    );
  }
  return (
    <Part title={`By ${groups.column}`}>
      <ChangeForest report={report} groups={groups} />
      <div class="forests">
        <GroupShares report={report} groups={groups} />
        <CaseMixChart report={report} groups={groups} />
      </div>
      <Tables grids={report.models.map((model) => sliceChangesGrid(model, groups.column, groups.labels))} />
    </Part>
  );
}

export function Drift({ report }: { report: Report }): JSX.Element {
  const { models, subgroups } = report;
  const ofModel = (name: string): boolean => /^prediction(-\d+)?$/.test(name);
  // Only the predictions differ between models.
  const shown = models.flatMap((model, i) =>
    Object.keys(model.overlays ?? {}).flatMap((key) =>
      i === 0 || ofModel(key)
        ? [{ key, model, name: ofModel(key) && models.length > 1 ? `${key} of ${model.name}` : key }]
        : [],
    ),
  );
  const distributions = Object.fromEntries(
    shown.flatMap(({ key, model, name }) =>
      model.degradation_summary?.distributions[key] ? [[name, model.degradation_summary.distributions[key]]] : [],
    ),
  );
  const thenAndNow = (outcomes[report.task].has_several_outputs ? [] : models).map(
    ({ name, risk_curves: [now], reference }, i) => {
      const then = reference?.risk_curves[0];
      const lines: NamedCurves[] =
        now && then
          ? [
              { name: "Reference", colour: NEUTRAL, curves: then },
              { name: "Now", colour: modelColour(i), curves: now },
            ]
          : [];
      return [
        <RocChart key={`roc ${name}`} lines={lines} of={name} />,
        <CalibrationChart key={name} lines={lines} of={name} />,
      ];
    },
  );
  return (
    <>
      <Findings report={report} findings={findingsOn(report, "changed")} />
      {subgroups.every((groups) => groups.over_time) && <ChangeForest report={report} />}
      {subgroups.map((groups) => (
        <ByGroup key={groups.column} report={report} groups={groups} />
      ))}
      <Part title="The whole cohort">
        <div class="charts">{thenAndNow}</div>
        <Tables grids={models.map((model) => changesGrid(report, model))} />
      </Part>
      <Part title="Have the patients changed?">
        <div class="charts">
          {shown.map(
            ({ key, model, name }) =>
              model.overlays?.[key] && <OverlayChart key={name} name={name} overlay={model.overlays[key]} />,
          )}
        </div>
        <Table grid={distributionsGrid({ distributions })} />
      </Part>
      <p class="footnote">
        {models[0]?.degradation_summary?.limitations.filter((text) => !text.startsWith("A status")).join(" ")}
      </p>
    </>
  );
}
