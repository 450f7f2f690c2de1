import type { JSX } from "preact";
import type { Alerts } from "../../../../wasm/engine/types.ts";
import { exact } from "../../format.ts";
import { type Axis, Chart, NEUTRAL, type Series } from "../../parts/chart.tsx";
import { modelColour } from "../../parts/table.tsx";
import type { NamedAlerts } from "./words.ts";

const CAUGHT: Axis = { label: "Events caught", domain: [0, 1], percent: true };

/** Chooses hours or days, for an axis that reaches this many hours. */
const timeUnit = (reach: number): [string, number] => (reach > 96 ? ["Days", 24] : ["Hours", 1]);

export function TradeOffChart({ all, marked }: { all: NamedAlerts[]; marked: NamedAlerts[] }): JSX.Element | null {
  // With one score a stay, there are no patient-days.
  const hasDays = all.every(({ alerts }) => alerts.patient_days > 0);
  const burden = (n: number, perDays: number | null): number => (hasDays ? (perDays ?? 0) : n);
  const series = [
    ...all.map(
      ({ name, model, alerts }): Series => ({
        name,
        colour: modelColour(model),
        points: alerts.trade_off.map((point) => ({
          x: burden(point.alerts, point.per_100_patient_days),
          y: point.caught_share,
        })),
      }),
    ),
    ...marked.map(
      ({ model, alerts }): Series => ({
        colour: modelColour(model),
        as: "dots",
        points: [
          {
            x: burden(alerts.n, alerts.per_100_patient_days),
            y: alerts.caught_share.estimate,
            lower: alerts.caught_share.lower,
            upper: alerts.caught_share.upper,
          },
        ],
      }),
    ),
  ];
  const reach = Math.max(...series.flatMap(({ points }) => points.map(({ x }) => x)));
  return (
    <Chart
      title="Events caught against alerts"
      caption={`As the threshold falls. Up and to the left is better.${marked.length > 0 ? " A dot marks the threshold." : ""}`}
      x={{ label: hasDays ? "Alerts per 100 patient-days" : "Alerts", domain: [0, reach] }}
      y={CAUGHT}
      series={series}
    />
  );
}

export function LeadChart({ marked }: { marked: NamedAlerts[] }): JSX.Element | null {
  const reach = marked[0]?.alerts.caught_ahead.at(-1)?.hours ?? 0;
  const [unit, hours] = timeUnit(reach);
  return (
    <Chart
      title="How far ahead"
      caption="The share of all events that an alert caught at least so long before."
      x={{ label: `${unit} ahead, at least`, domain: [0, reach / hours] }}
      y={CAUGHT}
      series={marked.map(({ name, model, alerts }) => ({
        name,
        colour: modelColour(model),
        points: alerts.caught_ahead.map((point) => ({ x: point.hours / hours, y: point.share })),
      }))}
    />
  );
}

export function RunUpChart({
  one: { name, model, alerts },
  threshold,
}: {
  one: NamedAlerts;
  threshold?: Alerts["threshold"];
}): JSX.Element | null {
  const { before_event: before, without_event: quiet } = alerts.run_up;
  const reach = before.at(-1)?.x;
  if (reach === undefined) return null;
  const [unit, hours] = timeUnit(reach);
  const series: Series[] = [
    {
      name: "With no event",
      colour: NEUTRAL,
      as: "dashed",
      points: quiet
        ? [-reach / hours, 0].map((x) => ({ x, y: quiet.median, lower: quiet.low, upper: quiet.high }))
        : [],
    },
    {
      name: "Before an event",
      colour: modelColour(model),
      as: before.length > 1 ? "line" : "dots",
      points: before.map(({ x, median, low, high }) => ({ x: -x / hours, y: median, lower: low, upper: high })),
    },
  ];
  return (
    <Chart
      title={`Scores before an event: ${name}`}
      caption={`The median and the middle 80% of kept scores.${typeof threshold === "number" ? ` Dotted: the threshold, ${exact(threshold)}.` : ""}`}
      x={{ label: `${unit} to the event, at 0`, domain: [-reach / hours, 0] }}
      y={{ label: "Score" }}
      ruleY={threshold}
      series={series}
    />
  );
}

/** `marked` are the models that have a threshold. */
export function AlertCharts({ all, marked }: { all: NamedAlerts[]; marked: NamedAlerts[] }): JSX.Element | null {
  if (!all[0]?.alerts.events) return null;
  const thresholdOf = (model: number): Alerts["threshold"] | undefined =>
    marked.find((one) => one.model === model)?.alerts.threshold;
  return (
    <>
      <TradeOffChart all={all} marked={marked} />
      <LeadChart marked={marked} />
      {all.map((one) => (
        <RunUpChart key={one.name} one={one} threshold={thresholdOf(one.model)} />
      ))}
    </>
  );
}
