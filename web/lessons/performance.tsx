import type { JSX } from "preact";
import type { BandPoint, LessonResults } from "../../wasm/engine/types.ts";
import { ROC_AXES } from "../report/analyses/performance/charts.tsx";
import { brief, count, decimal, percent } from "../report/format.ts";
import { Chart, NEUTRAL } from "../report/parts/chart.tsx";
import { Bars } from "./bars.tsx";
import { BLUE, type Lesson, ODDS_FACTOR, ORANGE, shareAxis, THRESHOLD } from "./lesson.ts";

const CREDITS = [
  ["wrong", "0"],
  ["tied", "½"],
  ["right", "1"],
] as const;

/** The highest scores are at the bottom left, so that correctly ranked pairs form the area under the ROC curve. */
function Pairs({ grid, curves }: LessonResults["auc"]): JSX.Element {
  const rows = grid.map((credits, i) => (
    <tr key={i}>
      <th scope="row">{curves.with[i]?.y}</th>
      {credits.map((credit, j) => {
        const [kind, text] = CREDITS[2 * credit] ?? [];
        return (
          <td key={j} class={kind}>
            {text}
          </td>
        );
      })}
    </tr>
  ));
  return (
    <figure class="lesson-pairs">
      <figcaption>
        <strong>All 100 pairs</strong>{" "}
        <span>Down the side, scores of those who died. Along the top, of those who lived.</span>
      </figcaption>
      <table>
        <thead>
          <tr>
            <td />
            {curves.without.map(({ x, y }) => (
              <th key={x} scope="col">
                {y}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{rows.reverse()}</tbody>
      </table>
    </figure>
  );
}

function Roc({ points, caption }: { points: BandPoint[]; caption: string }): JSX.Element {
  return <Chart title="ROC curve" caption={caption} {...ROC_AXES} series={[{ name: "Model", colour: BLUE, points }]} />;
}

export const auc: Lesson<"auc"> = {
  title: "What AUC counts",
  point: "It counts pairs of patients put in the right order. A tie counts half.",
  introduction:
    "Ten patients died and ten lived. Pair each who died with each who lived. A pair earns 1 if the one who died had the higher score, and ½ for a tie. The AUC (AUROC in a report) is the average.",
  terms: ["auroc", "macro_auroc", "macro_auroc_ovr", "micro_auroc"],
  controls: {
    separation: { label: "Gap between the groups", show: (gap) => (gap === 0 ? "none" : `${brief(gap)} SD`) },
    levels: { label: "The score runs from 1 to", show: count },
  },
  sentence: ({ numbers: { right, tied, wrong, auroc } }) => (
    <>
      Of 100 pairs, the model gets <b>{right}</b> right, ties <b>{tied}</b> and gets {wrong} wrong. The AUC is ({right}{" "}
      + {tied} × ½) ÷ 100 = <b>{decimal(auroc)}</b>.
    </>
  ),
  figures: (result) => (
    <>
      <Pairs {...result} />
      <Roc points={result.curves.roc} caption="The area under it matches the shaded pairs. Ties make slopes." />
    </>
  ),
  question: "What is the AUC of a model that gives every patient the same score?",
  answer:
    "0.5, however far apart the groups are. Let the score run from 1 to 1: all 100 pairs tie, and each earns ½. That is why 0.5, not 0, is the mark of a useless model.",
};

export const calibration: Lesson<"calibration"> = {
  title: "Right order, wrong risks",
  point: "A model can rank patients well and still misstate every risk.",
  introduction:
    "Discrimination asks whether sicker patients get higher risks. Calibration asks whether, of 100 patients told “20%”, about 20 have the outcome. Distort the risks of these 4,000 patients, and see which chart notices.",
  terms: [
    "oe_ratio",
    "calibration_intercept",
    "calibration_slope",
    "ici",
    "e50",
    "e90",
    "emax",
    "brier",
    "scaled_brier",
    "log_loss",
  ],
  controls: {
    odds_factor: ODDS_FACTOR,
    boldness: {
      label: "Their spread",
      show: (factor) => (factor === 1 ? "right" : `too ${factor > 1 ? "wide" : "narrow"} (× ${brief(factor)})`),
    },
  },
  sentence: ({ numbers }) => (
    <>
      The model expects <b>{percent(numbers.mean_risk)}</b> to have the outcome, and{" "}
      <b>{percent(numbers.event_rate)}</b> do. O/E is {decimal(numbers.oe_ratio)} and the slope{" "}
      {decimal(numbers.calibration_slope)}; 1 is best for both. The AUC stays at <b>{decimal(numbers.auroc)}</b>.
    </>
  ),
  figures: ({ curves }) => (
    <>
      <Chart
        title="Calibration"
        caption="On the diagonal, risks are right. Below it, they are too high."
        x={shareAxis("Predicted risk")}
        y={shareAxis("Observed rate")}
        diagonal
        series={[
          { name: "Smooth curve", colour: ORANGE, points: curves.calibration },
          { name: "Ten groups", colour: ORANGE, points: curves.groups, as: "dots" },
        ]}
      />
      <Roc points={curves.roc} caption="It sees only the order of the patients, so it does not move." />
    </>
  ),
  question: "Can you find a setting that lowers the AUC?",
  answer:
    "No. Both controls change the risks and keep the patients in the same order, and the AUC sees only the order. A good AUC says nothing about whether “20%” means 20%: check calibration too.",
};

const BEST: Record<string, string> = {
  model: "Using the model is best.",
  treat_all: "The model does no better than treating everyone.",
  treat_none: "The model does no better than treating no one.",
};

export const netBenefit: Lesson<"net-benefit"> = {
  title: "Thresholds and net benefit",
  point: "A threshold says how many false alarms one true alarm is worth.",
  introduction:
    "Acting at a risk of 20% means that you accept 4 false alarms to find 1 case. Net benefit is the cases found per patient, less the false alarms at that exchange rate. A model must beat treating everyone, and treating no one.",
  terms: ["net_benefit", "sensitivity", "specificity", "ppv", "npv", "flag_rate"],
  controls: { threshold: THRESHOLD, odds_factor: ODDS_FACTOR },
  sentence: ({ numbers, statuses }, { threshold }) => (
    <>
      Here a case is worth {brief(Number(numbers.alarms_worth_one_found.toFixed(1)))} false alarm
      {threshold === 0.5 ? "" : "s"}. Net benefit is <b>{decimal(numbers.net_benefit)}</b>, against{" "}
      {decimal(numbers.treat_all)} for treating everyone and 0 for no one. <strong>{BEST[statuses.best]}</strong>
    </>
  ),
  figures: ({ numbers, curves }, { threshold }) => (
    <>
      <Chart
        title="Decision curve"
        caption="The model helps where it is above both grey lines."
        x={shareAxis("Threshold", 0.6)}
        y={{ label: "Net benefit", domain: [-0.2, 0.25] }}
        ruleX={threshold}
        series={[
          { name: "Treat everyone", colour: NEUTRAL, as: "dashed", points: curves.treat_all },
          { name: "No one", colour: NEUTRAL, points: curves.model.map(({ x }) => ({ x, y: 0 })) },
          { name: "Model", colour: BLUE, points: curves.model },
          { colour: BLUE, as: "dots", points: [{ x: threshold, y: numbers.net_benefit }] },
        ]}
      />
      <Bars
        title="Of 1,000 patients"
        caption="A lower threshold finds more cases, and raises more false alarms."
        head={["Result", "Count"]}
        span={[0, 600]}
        bars={[
          ["Cases found", numbers.found, BLUE],
          ["Cases missed", numbers.missed, NEUTRAL],
          ["False alarms", numbers.false_alarms, ORANGE],
        ]}
      />
    </>
  ),
  question: "Can a model that ranks patients well be worse than no model at all?",
  answer:
    "Yes. Multiply the odds by 5 and flag at 50%: the false alarms outweigh the cases found, and treating no one is better. Multiply them by 0.2 and flag at 6%: so many cases are missed that treating everyone is better.",
};
