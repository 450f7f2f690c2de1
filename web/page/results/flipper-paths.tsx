// Single paths name their patients, so they are in the page and not in the report.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { ModelReport, Report } from "../../../wasm/engine/types.ts";
import { flipperAxes } from "../../report/analyses/stress/charts.tsx";
import { Chart, NEUTRAL, type Series } from "../../report/parts/chart.tsx";
import { modelColour } from "../../report/parts/table.tsx";
import { useAnswer } from "../parts/hooks.ts";
import { namesOf, Picker } from "./picker.tsx";

export function FlipperPaths({ study, report }: { study: OpenStudy; report: Report }): JSX.Element | null {
  const [model, setModel] = useState(0);
  const [shown, setShown] = useState(0);
  const { value: paths = [] } = useAnswer(() => study.query("paths", { model }), [report, model]);
  const path = paths[shown] ?? paths[0];
  if (!path) return null;
  const names = paths.map(({ from, to, flips }, i) => `${i + 1}. ${from} to ${to}${flips ? "" : " (never flips)"}`);
  const series: Series[] = [
    ...paths.map(({ points }): Series => ({ colour: NEUTRAL, points, as: "faint" })),
    { name: `${path.from} to ${path.to}`, colour: modelColour(model), points: path.points, as: "joined" },
  ];
  return (
    <div class="paths">
      <Chart
        title="Single paths"
        caption={`The first ${paths.length} pairs. They name patients, so the report leaves them out.`}
        {...flipperAxes(report, report.models[model] as ModelReport)}
        series={series}
      />
      <div class="controls">
        <Picker label="Model" names={namesOf(report.models)} at={model} onPick={setModel} />
        <Picker label="Pair" names={names} at={paths.indexOf(path)} onPick={setShown} />
      </div>
    </div>
  );
}
