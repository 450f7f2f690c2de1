import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Report } from "../../../wasm/engine/types.ts";
import { ControlChart } from "../../report/analyses/monitor/charts.tsx";
import { placeName, watchedName } from "../../report/analyses/monitor/words.ts";
import { Part } from "../../report/parts/findings.tsx";
import { capitalised } from "../../report/wording.ts";
import { namesOf, Picker } from "./picker.tsx";

const MOST_CHARTS = 48;

/** Draws one measure in every group, since a report has room for only some of the series. */
export function AnySeries({ report }: { report: Report }): JSX.Element | null {
  const [model, setModel] = useState(0);
  const [chosen, setChosen] = useState(0);
  const [page, setPage] = useState(0);
  const { series = [], periods = [] } = report.models[model]?.monitor ?? {};
  const names = [...new Set(series.map(watchedName))];
  const own = series.filter((one) => watchedName(one) === (names[chosen] ?? names[0]));
  const pages = own.filter((_, i) => i % MOST_CHARTS === 0).map(placeName);
  if (own.length === 0) return null;
  const first = MOST_CHARTS * Math.min(page, pages.length - 1);
  return (
    <Part title="Any measure, in every group">
      <div class="controls">
        <Picker label="Model" names={namesOf(report.models)} at={model} onPick={setModel} />
        <Picker label="Measure" names={names.map(capitalised)} at={chosen} onPick={setChosen} />
        <Picker label="Groups from" names={pages} at={page} onPick={setPage} />
      </div>
      <div class="charts">
        {own.slice(first, first + MOST_CHARTS).map((one) => (
          <ControlChart key={placeName(one)} series={one} periods={periods} />
        ))}
      </div>
    </Part>
  );
}
