import type { BandPoint } from "../../wasm/engine/types.ts";
import { brief, count, decimal, percent } from "../report/format.ts";
import { Chart, type ChartPoint, NEUTRAL, type Series } from "../report/parts/chart.tsx";
import {
  BLUE,
  GLUCOSE_MISSING,
  inGlucoseUnits,
  type Lesson,
  ORANGE,
  shareAxis,
  THRESHOLD,
  wholePercent,
} from "./lesson.ts";

/** Draws a line over a slider's range, with a dot at the slider's current value. */
function marked(name: string, colour: string, points: BandPoint[], at: number, as?: "dashed"): Series[] {
  return [
    { name, colour, points, as },
    { colour, as: "dots", points: points.filter(({ x }) => x === at) },
  ];
}

const MISSING_AXIS = shareAxis(GLUCOSE_MISSING.label);

export const missingLab: Lesson<"missing-lab"> = {
  title: "A missing lab result",
  point: "The AUC can barely move while the alarms fall silent.",
  introduction:
    "A model scores 2,000 patients, and flags a risk of 20% or more. One input is glucose (average 8 mmol/L). When the result is missing, the software fills in a number. Resiliency is the AUC with the gaps, divided by the AUC without.",
  terms: ["resiliency", "worst_label_resiliency"],
  controls: { rate: GLUCOSE_MISSING, fill: { label: "A gap is filled with", show: inGlucoseUnits } },
  sentence: ({ numbers }) => (
    <>
      Resiliency is <b>{decimal(numbers.resiliency)}</b>. The model finds <b>{percent(numbers.sensitivity)}</b> of
      cases, against {percent(numbers.clean_sensitivity)} with no gaps. Flags lost: {count(numbers.no_longer_flagged)}.
      Flags gained: {count(numbers.newly_flagged)}.
    </>
  ),
  figures: ({ curves }, { rate }) => (
    <>
      <Chart
        title="What the ratio shows"
        caption="At 1, ranking is as good as before. Mixing real and filled values can rank worst."
        x={MISSING_AXIS}
        y={{ label: "Resiliency", domain: [0, 1.05] }}
        ruleX={rate}
        series={marked("Resiliency", BLUE, curves.resiliency, rate)}
      />
      <Chart
        title="What happens to patients"
        caption="The fill value moves risks across the threshold."
        x={MISSING_AXIS}
        y={shareAxis("Share")}
        ruleX={rate}
        series={[
          ...marked("Cases found", ORANGE, curves.sensitivity, rate),
          ...marked("Patients flagged", NEUTRAL, curves.flag_rate, rate, "dashed"),
        ]}
      />
    </>
  ),
  question: "With glucose missing for everyone, move the fill from 0 to 8. What does resiliency do?",
  answer:
    "Nothing. One fill for everyone shifts all the risks together, so their order, and the AUC, are the same. Yet a fill of 0 misses nearly every case, and a fill of 8 finds most. Read the ratio beside the number of decisions that change.",
};

export const noise: Lesson<"noise"> = {
  title: "Noise, and decisions that flip",
  point: "Risks that hardly move can still change who is treated.",
  introduction:
    "No test gives the same result twice. Here 500 patients’ glucose is measured 20 times, with noise. Jitter stability says how little their risks move (1 is not at all). A decision flips if it is not the same all 20 times.",
  terms: ["jitter_stability", "decision_flip_rate", "jitter_prediction_sd"],
  controls: { sd: { label: "Noise in glucose (SD)", show: inGlucoseUnits }, threshold: THRESHOLD },
  sentence: ({ numbers }) => (
    <>
      Jitter stability is <b>{decimal(numbers.stability)}</b>, and the decision flips for{" "}
      <b>{percent(numbers.flip_rate)}</b> of patients.
    </>
  ),
  figures: ({ curves }, { sd, threshold }) => (
    <>
      <Chart
        title="Forty of the patients"
        caption="Each line spans one patient’s 20 risks. Dotted: the threshold."
        x={{ label: "Patients, in order of risk", domain: [0, 41] }}
        y={shareAxis("Risk")}
        ruleY={threshold}
        series={[
          { name: "Same decision", colour: BLUE, as: "dots", points: curves.steady },
          { name: "Flips", colour: ORANGE, as: "dots", points: curves.flipping },
        ]}
      />
      <Chart
        title="As the noise grows"
        caption="One line follows the risks, the other the decisions."
        x={{ label: "Noise (mmol/L)", domain: [0, 2] }}
        y={{ label: "Stability, or share that flips", domain: [0, 1] }}
        ruleX={sd}
        series={[
          ...marked("Jitter stability", NEUTRAL, curves.stability, sd, "dashed"),
          ...marked("Decisions that flip", ORANGE, curves.flip_rate, sd),
        ]}
      />
    </>
  ),
  question: "Keep the noise at 0.5, and move the threshold from 10% to 70%. Which number changes?",
  answer:
    "Only the flips. The risks move just as much, so stability is the same. But many patients are near 10% and few are near 70%, and only those near the threshold can cross it.",
};

const path = (risks: number[]): ChartPoint[] => risks.map((y, step) => ({ x: step / (risks.length - 1), y }));

export const walking: Lesson<"walking"> = {
  title: "Walking between two patients",
  point: "Where the decision changes, and why a pair that never flips misleads.",
  introduction:
    "Start at a patient who stayed well, and change their inputs step by step into those of one who fell ill. The flipper position is how far along the decision first changes, averaged over pairs. A pair that never flips counts as 1.",
  terms: ["flipper_stability", "flipper_never_flipped", "flipper_detour_rate"],
  controls: { pair: { label: "Pair of patients", show: (pair) => `${pair} of 20` }, threshold: THRESHOLD },
  sentence: ({ numbers }, { pair }) => (
    <>
      Pair {pair} <b>{numbers.flips_at === null ? "never flips" : `flips at ${decimal(numbers.flips_at)}`}</b>. Over all
      20 pairs the flipper position is <b>{decimal(numbers.position)}</b>, and{" "}
      <b>{wholePercent(numbers.never_flipped)}</b> never flip.
    </>
  ),
  figures: ({ grid, curves, numbers: { flips_at } }, { pair, threshold }) => (
    <>
      <Chart
        title="The risk along each walk"
        caption="A walk flips where it crosses the dotted threshold."
        x={{ label: "From well (0) to ill (1)", domain: [0, 1] }}
        y={shareAxis("Risk")}
        ruleY={threshold}
        series={[
          ...grid.map((risks): Series => ({ colour: NEUTRAL, as: "faint", points: path(risks) })),
          { name: `Pair ${pair}`, colour: BLUE, points: path(grid[pair - 1] ?? []) },
          { colour: BLUE, as: "dots", points: flips_at === null ? [] : [{ x: flips_at, y: threshold }] },
        ]}
      />
      <Chart
        title="At every threshold"
        caption="Pairs that never flip pull the position towards 1."
        x={shareAxis("Threshold")}
        y={{ label: "Position, or share of pairs", domain: [0, 1] }}
        ruleX={threshold}
        series={[
          ...marked("Flipper position", NEUTRAL, curves.position, threshold, "dashed"),
          ...marked("Never flip", ORANGE, curves.never_flipped, threshold),
        ]}
      />
    </>
  ),
  question: "Raise the threshold to 95%. The flipper position reaches 1. Has the model become more stable?",
  answer:
    "No: it is the same model. No walk reaches the threshold now, so no pair flips and each counts as 1. The position describes a model and does not score it. Read it beside the share that never flip.",
};

export const r2: Lesson<"r2"> = {
  title: "Why R², and not RMSE",
  point: "A ratio of errors flatters a model that had little to lose.",
  introduction:
    "Two models predict HbA1c from glucose alone. One is strong (R² about 0.8) and one is weak. Without glucose, both can only guess the average. They depend on it equally, so a fair measure should mark them down alike.",
  terms: ["r2", "rmse", "blackout_r2", "blackout_rmse"],
  controls: { rate: GLUCOSE_MISSING, weak_r2: { label: "The weak model’s R²", show: (r2) => `about ${brief(r2)}` } },
  sentence: ({ numbers }) => (
    <>
      By RMSE, the weak model keeps <b>{percent(numbers.weak_rmse_ratio)}</b> and the strong one{" "}
      <b>{percent(numbers.strong_rmse_ratio)}</b>. By R², they keep <b>{percent(numbers.weak_r2_ratio)}</b> and{" "}
      <b>{percent(numbers.strong_r2_ratio)}</b>.
    </>
  ),
  figures: ({ curves }, { rate }) =>
    (
      [
        ["rmse", "The RMSE ratio misleads", "RMSE with all the data ÷ RMSE with the gaps."],
        [
          "r2",
          "The R² ratio treats them alike",
          "Resiliency: R² with the gaps ÷ R² with all the data. The two lines coincide.",
        ],
      ] as const
    ).map(([metric, title, caption]) => (
      <Chart
        key={metric}
        title={title}
        caption={caption}
        x={MISSING_AXIS}
        y={shareAxis("Kept")}
        ruleX={rate}
        series={[
          ...marked("Strong model", BLUE, curves[`strong_${metric}_ratio`], rate),
          ...marked("Weak model", ORANGE, curves[`weak_${metric}_ratio`], rate, "dashed"),
        ]}
      />
    )),
  question: "With glucose missing for everyone, both models make the same guess. Which looks sturdier by RMSE?",
  answer:
    "The weak one, and the weaker it is the sturdier it looks: its errors were already nearly those of guessing. The R² ratio is 0 for both, which is the truth. That is why Wardcheck measures resiliency with R².",
};
