import { ROC_AXES } from "../report/analyses/performance/charts.tsx";
import { brief, count, decimal, percent } from "../report/format.ts";
import { Chart, NEUTRAL } from "../report/parts/chart.tsx";
import { Bars } from "./bars.tsx";
import { BLUE, type Lesson, ORANGE, shareAxis, wholePercent } from "./lesson.ts";

export const precision: Lesson<"precision"> = {
  title: "Average precision and rare outcomes",
  point: "The same model has a lower average precision where the outcome is rarer.",
  introduction:
    "Go down the list from the highest score. At each patient with the outcome, ask what share of those so far have it. Average precision is the mean of those shares. Here the 400 patients with the outcome stay the same, and only others are added. The wider the gap between the two groups’ scores, the better the model ranks.",
  terms: ["average_precision"],
  controls: {
    one_in: { label: "Rarity of the outcome", show: (n) => `1 in ${count(n)}` },
    separation: { label: "Gap between the groups", show: (gap) => (gap === 0 ? "none" : `${brief(gap)} SD`) },
  },
  sentence: ({ numbers }) => (
    <>
      Average precision is <b>{decimal(numbers.average_precision)}</b>, where guessing would get about the event rate,{" "}
      {decimal(numbers.event_rate)}. The AUC is <b>{decimal(numbers.auroc)}</b>.
    </>
  ),
  figures: ({ curves, numbers }) => (
    <>
      <Chart
        title="Precision and recall"
        caption="Average precision is the area under it. The dotted line is guessing."
        x={shareAxis("Sensitivity (recall)")}
        y={shareAxis("PPV (precision)")}
        ruleY={numbers.event_rate}
        series={[{ name: "Model", colour: ORANGE, points: curves.precision_recall }]}
      />
      <Chart
        title="ROC curve"
        caption="It takes each group as a whole, so their sizes hardly move it."
        {...ROC_AXES}
        series={[{ name: "Model", colour: BLUE, points: curves.roc }]}
      />
    </>
  ),
  question: "A paper reports an average precision of 0.85, and you find 0.45. Has the model got worse?",
  answer:
    "Perhaps not. With a gap of 1.5 SD, go from 1 in 2 to 1 in 10: it falls about that far, while the AUC hardly moves. Compare average precision only where the outcome is equally common.",
};

export const f1: Lesson<"f1"> = {
  title: "Which F1?",
  point: "Macro F1 notices a rare class that is missed. Weighted F1 and accuracy hardly do.",
  introduction:
    "A model sorts 1,000 chest infections into three classes. A class’s F1 is high only if the model finds its cases and seldom names it wrongly. Macro F1 averages the three alike. Weighted F1 goes by their size. Micro F1 pools the patients, and equals accuracy when each patient has just one class.",
  terms: ["f1", "macro_f1", "weighted_f1", "accuracy"],
  controls: {
    found: { label: "Tuberculosis that is found", show: wholePercent },
    rare: { label: "Patients with tuberculosis", show: count },
  },
  sentence: ({ numbers }) => (
    <>
      F1 for tuberculosis is {decimal(numbers.tuberculosis)}. Macro F1 is <b>{decimal(numbers.macro_f1)}</b>, weighted
      F1 is <b>{decimal(numbers.weighted_f1)}</b>, and accuracy is {percent(numbers.accuracy)}.
    </>
  ),
  figures: ({ numbers }) => (
    <>
      <Bars
        title="Each class"
        caption="One in ten viral and bacterial cases is swapped. Missed tuberculosis is called viral."
        head={["Class", "F1"]}
        span={[0, 1]}
        show={decimal}
        bars={[
          ["Viral", numbers.viral, NEUTRAL],
          ["Bacterial", numbers.bacterial, NEUTRAL],
          ["Tuberculosis", numbers.tuberculosis, ORANGE],
        ]}
      />
      <Bars
        title="Three averages"
        caption="They differ only in how much each class counts. Viral and bacterial cases are equally many."
        head={["Average", "F1"]}
        span={[0, 1]}
        show={decimal}
        bars={[
          ["Macro", numbers.macro_f1, BLUE],
          ["Weighted", numbers.weighted_f1, BLUE],
          ["Micro", numbers.accuracy, BLUE],
        ]}
      />
    </>
  ),
  question: "Can a model that never finds tuberculosis have a weighted F1 above 0.85?",
  answer:
    "Yes. Let it find none of 20 cases: weighted F1 is 0.87, while macro F1 is under 0.6. Where a rare class matters, read macro F1, and then that class’s own sensitivity.",
};

/** Adding 0 turns −0 into 0. */
const shown = (days: number): string => brief(Number(days.toFixed(2)) + 0);
const inDays = (days: number): string => `${shown(days)} days`;
const bias = (days: number): string =>
  days === 0 ? "unbiased" : `${brief(Math.abs(days))} d too ${days > 0 ? "long" : "short"}`;

export const meanError: Lesson<"mean-error"> = {
  title: "Errors that cancel",
  point: "A mean error of 0 says that the errors balance, and not that they are small.",
  introduction:
    "A model predicts length of stay for 200 patients on a ward and 200 in intensive care. The mean error is predicted minus observed, so it keeps each error’s sign. MAE and RMSE measure only its size. Besides the bias that you set, each prediction has a chance error of about half a day.",
  terms: ["mean_error"],
  controls: {
    ward: { label: "On the ward", show: bias },
    icu: { label: "In the ICU", show: bias },
  },
  sentence: ({ numbers }) => (
    <>
      The mean error is <b>{inDays(numbers.mean_error)}</b>, and a prediction is off by <b>{inDays(numbers.mae)}</b> on
      average.
    </>
  ),
  figures: ({ numbers }) => (
    <>
      <Bars
        title="Mean error"
        caption="Above 0, the predictions are too long."
        head={["Patients", "Days"]}
        span={[-3, 3]}
        rule={0}
        show={shown}
        bars={[
          ["Ward", numbers.ward, NEUTRAL],
          ["ICU", numbers.icu, NEUTRAL],
          ["Both", numbers.mean_error, BLUE],
        ]}
      />
      <Bars
        title="Size of the errors"
        caption="These cannot cancel. RMSE weighs large errors more: bias only the ICU, and it pulls ahead."
        head={["Measure", "Days"]}
        span={[0, 4]}
        show={shown}
        bars={[
          ["MAE", numbers.mae, ORANGE],
          ["RMSE", numbers.rmse, ORANGE],
        ]}
      />
    </>
  ),
  question: "What is the mean error good for, if it can be 0 for so poor a model?",
  answer:
    "For totals: at 0, the bed-days of these two units together add up rightly. It says little about one unit or one patient, so read it by subgroup, and beside the MAE.",
};
