import type { JSX } from "preact";
import { outcomes } from "../../../../build/generated/catalogue.ts";
import type { ModelReport, Report, ScannedInput, Sweep } from "../../../../wasm/engine/types.ts";
import { counted, exact, own, percent } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { onDefaultThreshold } from "../../metrics.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import { bars, Chart, type ChartProps, NEUTRAL, type Series } from "../../parts/chart.tsx";
import { differenceAxis, Forest, type ForestMark, type ForestProps } from "../../parts/forest.tsx";
import { modelColour } from "../../parts/table.tsx";
import { capitalised, unitOf, worstOfWords } from "../../wording.ts";
import { bandOf, ROC_AXES, squareDomain } from "../performance/charts.tsx";
import { modelMark } from "../subgroups/charts.tsx";
import { changeIn, ranked } from "./grids.ts";

const MOST_RANKED = 15;
const MOST_CURVES = 2;

function byModel(
  { models }: Report,
  make: (model: ModelReport, colour: string) => Omit<Series, "name" | "colour">[],
): Series[] {
  return models.flatMap((model, i) =>
    make(model, modelColour(i)).map((series) => ({ name: model.name, colour: modelColour(i), ...series })),
  );
}

/** Lists the inputs from most to least harmful to lose, by the highest rank that any model gives them. */
function inputsByHarm({ models }: Report): string[] {
  return [
    ...new Set(
      models
        .flatMap(ranked)
        .sort((a, b) => a[1].rank - b[1].rank)
        .map(([name]) => name),
    ),
  ];
}

function scanRows(
  report: Report,
  inputs: string[],
  mark: (input: ScannedInput, model: number) => ForestMark,
): ForestProps["rows"] {
  return inputs.slice(0, MOST_RANKED).map((input) => ({
    label: input,
    marks: report.models.flatMap(({ scan }, i) => {
      const found = own(scan, input);
      return found ? [mark(found, i)] : [];
    }),
  }));
}

export function LossRanking({ report }: { report: Report }): JSX.Element {
  const inputs = inputsByHarm(report);
  const metric = report.primary_metric;
  const { heading, ...axis } = differenceAxis(metric, "Change", []);
  return (
    <Forest
      title="Which input hurts most to lose"
      caption={`The change in ${nounOf(report.primary_metric)} with it missing for everyone.${worstOfWords(MOST_RANKED, inputs.length)}`}
      head={["Input", heading]}
      {...axis}
      rows={scanRows(report, inputs, ({ effect }, i) =>
        modelMark(report, i, metric, changeIn(report, metric, effect), true),
      )}
    />
  );
}

export function NoiseRanking({ report }: { report: Report }): JSX.Element {
  const lowest = (input: string): number =>
    Math.min(...report.models.map(({ scan }) => own(scan, input)?.jitter_stability.estimate ?? 2));
  const inputs = inputsByHarm(report).sort((a, b) => lowest(a) - lowest(b));
  return (
    <Forest
      title="Which input's noise moves scores most"
      caption={`1 is no movement.${worstOfWords(MOST_RANKED, inputs.length)}`}
      head={["Input", "Jitter stability"]}
      rule={1}
      rows={scanRows(report, inputs, (input, i) => modelMark(report, i, "jitter_stability", input.jitter_stability))}
    />
  );
}

export function ScanCurves({ report }: { report: Report }): JSX.Element {
  const inputs = inputsByHarm(report);
  const chosen = [...new Set([report.stressed.feature, ...inputs])]
    .filter((input) => inputs.includes(input))
    .slice(0, MOST_CURVES);
  const scaled = inputs.filter((input) => report.models.some(({ scan }) => own(scan, input)?.by_scale.length));
  return (
    <>
      {chosen.map((input) => (
        <Chart
          key={input}
          title={`More and more missing: ${input}`}
          caption={`A ratio of ${outcomes[report.task].predicts_risks ? "AUROCs" : "R²"}. The band is over patients, and over who loses it.`}
          x={{ label: `${capitalised(unitOf(report))}s missing it`, percent: true, domain: [0, 1] }}
          y={{ label: "Resiliency" }}
          ruleY={1}
          series={byModel(report, ({ scan }) => [{ points: own(scan, input)?.by_rate ?? [] }])}
        />
      ))}
      {scaled.map((input) => (
        <Chart
          key={`noise ${input}`}
          title={`More and more noise: ${input}`}
          caption="1 is no movement."
          x={{ label: "Noise, in the input's SDs", domain: [0, 2.1] }}
          y={{ label: "Jitter stability", domain: [0, 1.02] }}
          series={byModel(report, ({ scan }) => [{ points: own(scan, input)?.by_scale ?? [], as: "joined" }])}
        />
      ))}
    </>
  );
}

export function BlackoutRoc({ report }: { report: Report }): JSX.Element {
  const series = report.models.flatMap(({ name, risk_curves: [clean], stress_curves: curves }, i): Series[] => {
    const everyone = curves.total_blackout_roc.length > 0;
    if (!clean || curves.blackout_roc.length === 0) return [];
    const colour = modelColour(i);
    return [
      { name, colour, points: clean.roc },
      { colour, points: everyone ? curves.blackout_roc : [], as: "faint" },
      {
        name: `${name}, missing`,
        colour,
        points: everyone ? curves.total_blackout_roc : curves.blackout_roc,
        as: "dashed",
      },
    ];
  });
  const { feature } = report.stressed;
  return (
    <Chart
      title="ROC under blackout"
      caption={
        feature
          ? `Dashed: ${feature} missing for everyone. Faint: for ${percent(report.study.stress?.blackout_rate)}.`
          : "Dashed: the bundle's blackout."
      }
      {...ROC_AXES}
      series={series}
    />
  );
}

export function JitterChart({ report }: { report: Report }): JSX.Element {
  const series = byModel(report, ({ stress_curves }) => [{ points: bandOf(stress_curves.jitter_spread) }]);
  const domain = squareDomain(series);
  return (
    <Chart
      title="Scores under noise"
      caption="The median and the middle 80% in one draw. A narrow band is steady."
      x={{ label: `${OUTCOME_VIEWS[report.task].scoreAxis} without noise`, domain }}
      y={{ label: `${OUTCOME_VIEWS[report.task].scoreAxis} with noise`, domain }}
      diagonal
      series={series}
    />
  );
}

export function flipperAxes(report: Report, { thresholds }: ModelReport): Pick<ChartProps, "x" | "y" | "ruleY"> {
  const shared = thresholds.every((one) => one === thresholds[0]) ? (thresholds[0] ?? null) : null;
  return {
    x: { label: "From one patient (0) to the other (1)", domain: [0, 1] },
    y: { label: OUTCOME_VIEWS[report.task].flipperAxis },
    // With no threshold, the path is one class's lead over another, so the decision flips at 0.
    ruleY: outcomes[report.task].decides_by_threshold ? shared : 0,
  };
}

export function FlipperCharts({ report }: { report: Report }): JSX.Element {
  const axes = flipperAxes(report, report.models[0] as ModelReport);
  const flips = report.models.flatMap(({ name, stress_curves }, i) =>
    stress_curves.flips.counts.length > 0 ? [bars(name, modelColour(i), stress_curves.flips)] : [],
  );
  return (
    <>
      <Chart
        title="Along the paths"
        caption="The median path and the middle 80%. The decision flips at the dotted line."
        {...axes}
        series={byModel(report, ({ stress_curves }) => [{ points: bandOf(stress_curves.flipper_spread) }])}
      />
      <Chart
        title="Where paths first flip"
        caption="Paths that never flip are not shown."
        x={axes.x}
        y={{ label: "Paths" }}
        series={flips}
      />
    </>
  );
}

export function SweepCharts({
  report,
  sweeps,
}: {
  report: Report;
  sweeps: (Sweep | null | undefined)[];
}): JSX.Element | null {
  const first = sweeps.find(Boolean);
  if (!first) return null;
  const alone = first.patients === 1;
  const series = (points: (sweep: Sweep) => Series["points"]): Series[] =>
    sweeps.map((sweep, i) => ({
      name: report.models[i]?.name,
      colour: sweep ? modelColour(i) : NEUTRAL,
      points: sweep ? points(sweep) : [],
    }));
  const label = outcomes[report.task].has_several_outputs
    ? `Score for ${first.output}`
    : OUTCOME_VIEWS[report.task].scoreAxis;
  const thresholds = [...new Set(sweeps.flatMap((sweep) => sweep?.threshold ?? []))];
  const named = thresholds.map((threshold) => exact(threshold)).join(" or ");
  const flagged =
    named &&
    ` A flag is a score of ${named} or more${onDefaultThreshold(report) ? ", and 0.5 is only a default" : ""}.`;
  const caption = alone
    ? "All else is held. The upright line is their own value."
    : `The median and the middle 80% of ${counted(first.patients, unitOf(report))}, all else held.`;
  return (
    <>
      <Chart
        title={`Sweep of ${first.feature}`}
        caption={caption + flagged}
        x={{ label: first.feature }}
        y={{ label }}
        ruleX={first.own_value}
        ruleY={thresholds.length === 1 ? thresholds[0] : null}
        series={series(({ points }) => (alone ? points.map(({ x, median }) => ({ x, y: median })) : bandOf(points)))}
      />
      {!alone && first.share_flipping !== null && (
        <Chart
          title={`Who would be flagged${outcomes[report.task].has_several_outputs ? ` for ${first.output}` : ""}`}
          caption={`If everyone had this value.${flagged}`}
          x={{ label: first.feature }}
          y={{ label: "Flagged", percent: true, domain: [0, 1] }}
          series={series(({ points }) => points.map(({ x, flag_rate }) => ({ x, y: flag_rate })))}
        />
      )}
    </>
  );
}
