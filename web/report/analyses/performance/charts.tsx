import type { JSX } from "preact";
import type { ModelReport, Report, RiskCurves, Spread } from "../../../../wasm/engine/types.ts";
import { statusWords } from "../../format.ts";
import { bars, Chart, type ChartPoint, NEUTRAL, type Series, total } from "../../parts/chart.tsx";
import { modelColour } from "../../parts/table.tsx";

export interface NamedCurves {
  name: string;
  colour: string;
  curves: RiskCurves;
}

interface Props {
  lines: NamedCurves[];
  /** The title names this label or model, when several have a chart of the same kind. */
  of?: string;
  threshold?: number | null;
}

export function curvesOf({ models }: Report, output: number): NamedCurves[] {
  return models.flatMap(({ name, risk_curves }, i) =>
    risk_curves[output] ? [{ name, colour: modelColour(i), curves: risk_curves[output] }] : [],
  );
}

export const bandOf = (spreads: Spread[]): ChartPoint[] =>
  spreads.map(({ x, median, low, high }) => ({ x, y: median, lower: low, upper: high }));

/** Finds one range for both axes that holds every point and band, so that the diagonal means equal. */
export function squareDomain(series: Series[]): [number, number] {
  const reach = series.flatMap(({ points }) => points.flatMap(({ x, lower, upper }) => [x, lower ?? x, upper ?? x]));
  return [Math.min(...reach), Math.max(...reach)];
}

const UNIT: [number, number] = [0, 1];
const titled = (title: string, of?: string): string => (of === undefined ? title : `${title}: ${of}`);
export const ROC_AXES = {
  x: { label: "False alarms (1 − specificity)", domain: UNIT, percent: true },
  y: { label: "Sensitivity", domain: UNIT, percent: true },
  diagonal: true,
};

export function RocChart({ lines, of }: Props): JSX.Element {
  return (
    <Chart
      title={titled("ROC", of)}
      caption="Nearer the top left is better; the diagonal is chance."
      {...ROC_AXES}
      series={lines.map(({ name, colour, curves }) => ({ name, colour, points: curves.roc }))}
    />
  );
}

export function PrecisionChart({ lines, of }: Props): JSX.Element {
  const series = lines.map(({ name, colour, curves }) => ({ name, colour, points: curves.precision_recall }));
  const axis = (label: string) => ({ label, domain: UNIT, percent: true });
  return (
    <Chart
      title={titled("Precision and recall", of)}
      caption="Higher is better; the dotted line is the event rate."
      x={axis("Sensitivity (recall)")}
      y={axis("PPV (precision)")}
      ruleY={series[0]?.points.at(-1)?.y}
      series={series}
    />
  );
}

export function CalibrationChart({ lines, of }: Props): JSX.Element {
  const drawn = lines.filter(({ curves }) => curves.calibration_groups.length > 0);
  const reach = drawn.flatMap(({ curves }) =>
    [...curves.calibration, ...curves.calibration_groups].flatMap(({ x, y }) => [x, y]),
  );
  const top = Math.min(1, Math.ceil(20 * Math.max(0.01, ...reach) * 1.02) / 20);
  const series = drawn.flatMap(({ name, colour, curves }): Series[] => {
    const counts = curves.events.counts.map((n, i) => n + (curves.non_events.counts[i] ?? 0));
    return [
      bars(undefined, colour, { ...curves.events, counts }, (0.12 * top) / Math.max(...counts)),
      { name, colour, points: curves.calibration },
      { name, colour, points: curves.calibration_groups, as: "dots" },
    ];
  });
  const unfitted = drawn
    .filter(({ curves }) => curves.calibration.length === 0)
    .map(({ name, curves }) => ` No curve for ${name}: ${statusWords(curves.calibration_status)}.`);
  const axis = (label: string) => ({ label, domain: [0, top] as [number, number], percent: true });
  return (
    <Chart
      title={titled("Calibration", of)}
      caption={`The diagonal is perfect. Dots are groups; bars show how common each risk is.${unfitted.join("")}`}
      x={axis("Predicted risk")}
      y={axis("Observed rate")}
      diagonal
      series={series}
    />
  );
}

export function DecisionChart({ lines, of, threshold }: Props): JSX.Element | null {
  const longest =
    lines
      .map(({ curves }) => curves.decision)
      .sort((a, b) => (b.at(-1)?.threshold ?? 0) - (a.at(-1)?.threshold ?? 0))[0] ?? [];
  if (longest.length === 0) return null;
  const top =
    Math.max(
      0.001,
      longest[0]?.treat_all ?? 0,
      ...lines.flatMap(({ curves }) => curves.decision.map(({ model }) => model ?? 0)),
    ) * 1.08;
  const series: Series[] = [
    {
      name: "Treat everyone",
      colour: NEUTRAL,
      as: "dashed",
      points: longest.map(({ threshold: x, treat_all: y }) => ({ x, y })),
    },
    { name: "Treat no one", colour: NEUTRAL, points: longest.map(({ threshold: x }) => ({ x, y: 0 })) },
    ...lines.map(({ name, colour, curves }) => ({
      name,
      colour,
      points: curves.decision.map(({ threshold: x, model: y }) => ({ x, y })),
    })),
  ];
  return (
    <Chart
      title={titled("Decision curve", of)}
      caption="A model helps where it is above both grey lines."
      x={{ label: "Threshold", percent: true, domain: [0, longest.at(-1)?.threshold ?? 1] }}
      y={{ label: "Net benefit", domain: [-0.2 * top, top] }}
      ruleX={threshold}
      series={series}
    />
  );
}

export function RiskChart({ line, of, threshold }: Omit<Props, "lines"> & { line: NamedCurves }): JSX.Element {
  const { name, colour, curves } = line;
  const { events, non_events: others } = curves;
  const series = [
    bars("Without the outcome", NEUTRAL, others, 1 / (total(others.counts) || 1)),
    bars("With the outcome", colour, events, 1 / (total(events.counts) || 1)),
  ];
  return (
    <Chart
      title={`Scores by outcome: ${of === undefined ? name : `${name}, ${of}`}`}
      caption="The less they overlap, the better."
      x={{ label: "Score", domain: [events.low, events.high] }}
      y={{ label: "Share of each group", percent: true }}
      ruleX={threshold}
      series={series}
    />
  );
}

export function ValueCharts({ report }: { report: Report }): JSX.Element {
  const series = (
    pick: (curves: NonNullable<ModelReport["value_curves"]>, name: string, colour: string) => Series,
  ): Series[] =>
    report.models.flatMap(({ name, value_curves: curves }, i) => (curves ? [pick(curves, name, modelColour(i))] : []));
  const observed = series((curves, name, colour) => ({ name, colour, points: bandOf(curves.observed) }));
  const domain = squareDomain(observed);
  const charts = [
    <Chart
      key="observed"
      title="Observed against predicted"
      caption="The median, and the middle 80% of patients. The diagonal is right."
      x={{ label: "Predicted", domain }}
      y={{ label: "Observed", domain }}
      diagonal
      series={observed}
    />,
    <Chart
      key="residuals"
      title="Residuals"
      caption="The median error, and the middle 80%. Level at 0 is right."
      x={{ label: "Predicted" }}
      y={{ label: "Predicted − observed" }}
      ruleY={0}
      series={series((curves, name, colour) => ({ name, colour, points: bandOf(curves.residuals) }))}
    />,
    <Chart
      key="errors"
      title="Errors"
      caption="Narrow and centred on 0 is best."
      x={{ label: "Predicted − observed" }}
      y={{ label: "Share per unit of error", percent: true }}
      ruleX={0}
      // Each model's bins have their own width, so plain counts could not be compared.
      series={series(({ errors }, name, colour) =>
        bars(name, colour, errors, errors.counts.length / (total(errors.counts) * (errors.high - errors.low))),
      )}
    />,
  ];
  return <>{charts}</>;
}
