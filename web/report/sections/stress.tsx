import type { ComponentChildren, JSX } from "preact";
import type { Report } from "../../../wasm/engine/types/report.ts";
import { BlackoutRoc, FlipperCharts, JitterChart, ScanCurves, ScanRanking, SweepCharts } from "../charts/stress.tsx";
import { scorers } from "../codes.ts";
import { count, percent } from "../format.ts";
import { perLabelGrid } from "../grids/performance.ts";
import { effectsGrid, scanGrid, stressGrid } from "../grids/stress.ts";
import { Findings, findingsOn, Part } from "../parts/findings.tsx";
import { Tables } from "../parts/table.tsx";

/** The page puts single paths, which are about patients, in `children`. */
export function Stress({ report, children }: { report: Report; children?: ComponentChildren }): JSX.Element {
  const { models, stressed } = report;
  const tested = models.filter((model) => scorers[model.source].can_be_stressed);
  const swept = models.flatMap(({ name, sweep }) =>
    sweep && sweep.share_flipping !== null
      ? [
          `${name}: the decision flips for ${percent(sweep.share_flipping)} of patients, and flips back for ${percent(sweep.share_flipping_back)}.`,
        ]
      : [],
  );
  return (
    <>
      <Findings report={report} findings={findingsOn(report, "holds")} />
      {tested.some((model) => Object.keys(model.stress_effects).length > 0) && (
        <Part title={stressed.feature ? `When ${stressed.feature} is missing or noisy` : "The bundle's rows"}>
          <div class="charts">
            <BlackoutRoc report={report} />
            <JitterChart report={report} />
          </div>
          <Tables grids={tested.map((model) => effectsGrid(report, model))} />
        </Part>
      )}
      {stressed.scan_rows > 0 && (
        <Part
          title={
            stressed.scan_rows < report.n_samples
              ? `Every input, in a sample of ${count(stressed.scan_rows)} patients`
              : "Every input"
          }
        >
          <div class="forests">
            <ScanRanking report={report} score="resiliency" />
            <ScanRanking report={report} score="jitter_stability" />
          </div>
          <div class="charts">
            <ScanCurves report={report} />
          </div>
          <Tables grids={tested.map((model) => scanGrid(report, model))} />
        </Part>
      )}
      {models.some((model) => model.sweep) && (
        <Part title={`${stressed.feature} over its range`}>
          <p>{swept.join(" ")}</p>
          <div class="charts">
            <SweepCharts report={report} sweeps={models.map((model) => model.sweep)} />
          </div>
        </Part>
      )}
      {stressed.flipper_pairs > 0 && (
        <Part title="Flipper: walking between two patients">
          <p>
            Each of {count(stressed.flipper_pairs)} paths runs straight from one patient to another with a different
            outcome. Where the decision flips describes a model; it does not score it.
          </p>
          <div class="charts">
            <FlipperCharts report={report} />
            {children}
          </div>
        </Part>
      )}
      {stressGrid(report).rows.length > 0 && (
        <Part title="The scores">
          <Tables
            grids={[
              stressGrid(report),
              ...tested.map((model) =>
                perLabelGrid(model, "by label", ["resiliency", "jitter_stability", "flipper_stability"]),
              ),
            ]}
          />
        </Part>
      )}
    </>
  );
}
