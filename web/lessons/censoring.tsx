import { count, percent } from "../report/format.ts";
import { Chart, NEUTRAL } from "../report/parts/chart.tsx";
import { BLUE, type Lesson, ORANGE, shareAxis, wholePercent } from "./lesson.ts";

export const censoring: Lesson<"censoring"> = {
  title: "Patients who leave spoil a plain count",
  point: "Not seen to have the event is not the same as not having it.",
  introduction:
    "Made-up patients are followed for five years, but some move away first: they are censored. We know what would have happened to them, so three ways of counting can be held against the truth. The Kaplan–Meier estimate, which Wardcheck uses, lets those who stay stand in for those who left.",
  terms: ["c_index", "c_uno", "observed_risk"],
  controls: {
    leaving: { label: "Chance of moving away", show: wholePercent },
    sick_leave_sooner: { label: "Who moves away", show: (sick) => (sick ? "the sickest first" : "anyone alike") },
  },
  sentence: ({ numbers }) => (
    <>
      The true risk is {percent(numbers.true_risk)}. Of {count(numbers.patients)} patients, {count(numbers.left)} left
      early. Counted as having no event, they make it <b>{percent(numbers.as_non_events)}</b>; left out, they make it{" "}
      <b>{percent(numbers.left_out)}</b>. Kaplan–Meier gives <b>{percent(numbers.weighted)}</b>.
    </>
  ),
  figures: ({ numbers, curves }, { leaving }) => (
    <Chart
      title="Three counts of the same risk"
      caption="The level dotted line is the truth."
      x={{ label: "Chance of moving away in five years", domain: [0, 0.8], percent: true }}
      y={shareAxis("Risk by five years", 0.6)}
      ruleX={leaving}
      ruleY={numbers.true_risk}
      wide
      series={[
        { name: "Leavers left out", colour: ORANGE, as: "joined", points: curves.left_out },
        { name: "Kaplan–Meier", colour: BLUE, as: "joined", points: curves.weighted },
        { name: "Leavers counted as having no event", colour: NEUTRAL, as: "joined", points: curves.as_non_events },
      ]}
    />
  ),
  question:
    "Let the sickest move away first. Why does Kaplan–Meier now fall short, and could your own data tell you so?",
  answer:
    "Those who stay are healthier than those they stand in for, so the risk comes out too low. No outcome in your data can show it, since the missing outcomes are the very ones that differ. Ask why patients left. If it was because they died of something else, that is a competing event and not censoring.",
};
