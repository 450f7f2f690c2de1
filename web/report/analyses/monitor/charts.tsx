import type { JSX } from "preact";
import type { Monitor, Period, PlaceOverview, WatchedSeries } from "../../../../wasm/engine/types.ts";
import { counted } from "../../format.ts";
import { Chart, type ChartPoint, NEUTRAL } from "../../parts/chart.tsx";
import { Scroller } from "../../parts/table.tsx";
import { capitalised } from "../../wording.ts";
import { isShareWatched, placeName, watchedName } from "./words.ts";

const FEW_PLACES = 12;
const MOST_PLACES = 40;
const MOST_LABELS = 12;

export function ControlChart({ series, periods }: { series: WatchedSeries; periods: Period[] }): JSX.Element | null {
  const points = series.values.map((y, x): ChartPoint => ({ x, y }));
  const firstWatched = periods.findIndex(({ status }) => status !== "baseline");
  const isAlarmed = ({ x, y }: ChartPoint): boolean =>
    y !== null && series.spells.some(({ raised, last }) => raised <= x && x <= last);
  const limits = points.map(({ x }) => ({ x, y: series.baseline, lower: series.lower[x], upper: series.upper[x] }));
  return (
    <Chart
      title={`${capitalised(watchedName(series))}${series.column === null ? "" : `, ${placeName(series)}`}`}
      caption={`Grey: the baseline, and about how far one period alone can stray with no alarm.${series.spells.length > 0 ? " Red: an alarm stands, on this period or on several together." : ""}`}
      x={{
        label: firstWatched > 0 ? "The baseline ends at the dotted line" : "Period",
        names: periods.map(({ label }) => label),
      }}
      y={{
        label: series.input ?? capitalised(watchedName({ ...series, category: null }).replace(/^the /, "")),
        percent: isShareWatched(series),
      }}
      ruleX={firstWatched > 0 ? firstWatched - 0.5 : null}
      series={[
        { colour: NEUTRAL, as: "faint", points: limits },
        { name: "Each period", colour: "var(--accent)", as: "joined", points },
        { colour: "var(--bad)", as: "dots", points: points.filter(isAlarmed) },
      ]}
    />
  );
}

const STATES = {
  baseline: ["", "baseline"],
  quiet: ["", "no alarm"],
  awaited: ["◦", "no alarm, and outcomes not judged"],
  unjudged: ["–", "not judged"],
} as const;

function stateOf({ status, n }: PlaceOverview, period: Period, at: number): keyof typeof STATES {
  if (period.status === "baseline") return "baseline";
  const isWatched = status === "watched" || status === "outcomes_too_few";
  if (!isWatched || n[at] === 0 || period.status === "partial") return "unjudged";
  return period.status === "judged" && status === "watched" ? "quiet" : "awaited";
}

export function Overview({ monitor: { overview, periods }, name }: { monitor: Monitor; name: string }): JSX.Element {
  const isAlarmed = ({ column, alarms }: PlaceOverview): number => Number(column === null || alarms.some(Boolean));
  const places =
    overview.length > FEW_PLACES
      ? overview.toSorted((a, b) => isAlarmed(b) - isAlarmed(a)).slice(0, MOST_PLACES)
      : overview;
  const every = Math.ceil(periods.length / MOST_LABELS);
  const title = `${name}: alarms by period and group`;
  return (
    <div class="overview">
      <Scroller label={title}>
        <table>
          <caption>{title}</caption>
          <thead>
            <tr>
              <th scope="col">Group</th>
              {periods.map(({ label }, at) => (
                <th key={label} scope="col">
                  <span class={at % every === 0 ? undefined : "unseen"}>{label}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {places.map((place) => (
              <tr key={placeName(place)}>
                <th scope="row">{placeName(place)}</th>
                {periods.map((period, at) => {
                  const alarms = place.alarms[at] ?? 0;
                  const state = stateOf(place, period, at);
                  const [mark, words] = alarms > 0 ? [alarms, counted(alarms, "alarm")] : STATES[state];
                  return (
                    <td
                      key={period.label}
                      class={alarms > 0 ? "alarmed" : state}
                      title={`${period.label}: ${words}; ${counted(place.n[at] ?? 0, "row")}`}
                    >
                      <span aria-hidden="true">{mark}</span>
                      <span class="unseen">{words}</span>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <p class="footnote">
        Grey: the baseline. Green: no alarm; with ◦, only inputs and scores were judged. Red: how many alarms stand. A
        dash: not judged.
        {overview.length > places.length &&
          ` Groups with an alarm come first, and ${overview.length - places.length} more are not shown.`}
      </p>
    </div>
  );
}
