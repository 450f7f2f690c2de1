import { decimal, percent } from "../report/format.ts";
import { Chart } from "../report/parts/chart.tsx";
import { BLUE, type ControlWords, type Lesson, ORANGE, shareAxis } from "./lesson.ts";

const inHours = (label: string): ControlWords => ({ label, show: (hours) => `${hours} hours` });

export const afterOnset: Lesson<"after-onset"> = {
  title: "A score after onset flatters a model",
  point: "Noticing an illness is easy. It is not predicting it.",
  introduction:
    "A model scores 240 made-up stays every hour, and should warn of sepsis up to 12 hours ahead. Wardcheck leaves out the scores after each event. But the event is often recorded hours after the patient fell ill, and by then anyone could tell.",
  terms: [],
  controls: { delay: inHours("Onset is recorded late by"), lead: inHours("Least lead time") },
  sentence: ({ numbers }) => (
    <>
      The AUC looks like <b>{decimal(numbers.auroc)}</b>; for the 12 hours before true onset it is{" "}
      {decimal(numbers.from_true_onset)}.{" "}
      {numbers.share_after_onset > 0 ? (
        <>
          Of the scores that get credit for a warning, <b>{percent(numbers.share_after_onset)}</b> were taken after
          onset.
        </>
      ) : (
        "No score that gets credit for a warning was taken after onset."
      )}
    </>
  ),
  figures: ({ numbers, curves }, { delay, lead }) => (
    <>
      <Chart
        title="Scores of those who fall ill"
        caption="The median and the middle 80%. Scores along the orange line count as warnings. Dotted: true onset."
        x={{ label: "Hours since true onset", domain: [-20, 12] }}
        y={shareAxis("Risk")}
        ruleX={0}
        series={[
          { name: "Scores", colour: BLUE, points: curves.scores },
          {
            colour: ORANGE,
            as: "joined",
            points: [delay - lead - numbers.window, delay - lead].map((x) => ({ x, y: 0.92 })),
          },
        ]}
      />
      <Chart
        title="The same model, with later records"
        caption="Dotted: the AUC for the 12 hours before true onset."
        x={{ label: "Hours by which onset is recorded late", domain: [0, 8] }}
        y={{ label: "AUC", domain: [0.5, 1] }}
        ruleY={numbers.from_true_onset}
        series={[
          { name: "AUC as measured", colour: BLUE, as: "joined", points: curves.by_delay },
          { colour: ORANGE, as: "dots", points: [{ x: delay, y: numbers.auroc }] },
        ]}
      />
    </>
  ),
  question: "Onset is recorded 6 hours late, and you cannot correct the records. How do you get an honest AUC?",
  answer:
    "Set the least lead time to 6 hours. Scores in the last 6 hours before the record are then left out, and the window ends at true onset. In your own data the delay varies, so try several lead times and see how fast the AUC falls.",
};
