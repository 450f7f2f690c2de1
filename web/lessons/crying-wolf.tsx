import { count, counted, percent } from "../report/format.ts";
import { Chart, NEUTRAL } from "../report/parts/chart.tsx";
import { BLUE, type Lesson, ORANGE, shareAxis } from "./lesson.ts";

export const cryingWolf: Lesson<"crying-wolf"> = {
  title: "Testing every month cries wolf",
  point: "Enough tests at 5% each make a false alarm all but certain.",
  introduction:
    "In 400 made-up hospitals, nothing ever changes. Each tests some measures every month, and sounds an alarm when p is under 0.05. A budget instead shares one 5% among all of a year's tests, so each has a stricter limit.",
  terms: [],
  controls: { measures: { label: "Measures watched", show: count }, months: { label: "Months so far", show: count } },
  sentence: ({ numbers }, { measures, months }) => (
    <>
      After {counted(measures * months, "test")}, <b>{percent(numbers.each_tested)}</b> of the hospitals have had a
      false alarm. With a budget, <b>{percent(numbers.budgeted)}</b> have.
    </>
  ),
  figures: ({ numbers, curves }, { months }) => {
    const limits = (name: string, colour: string, limit: number) =>
      [limit, -limit].map((y) => ({ name, colour, as: "dashed" as const, points: [0, 12.5].map((x) => ({ x, y })) }));
    return (
      <>
        <Chart
          title="A typical hospital's tests"
          caption="Each dot is one measure in one month. A dot beyond a limit is a false alarm."
          x={{ label: "Month", domain: [0, 12.5] }}
          y={{ label: "Standard errors from the baseline", domain: [-4.5, 4.5] }}
          series={[
            { colour: NEUTRAL, as: "dots", points: curves.one_hospital },
            ...limits("p under 0.05", ORANGE, numbers.usual_limit),
            ...limits("Budgeted", BLUE, numbers.budgeted_limit),
          ]}
        />
        <Chart
          title="Hospitals with a false alarm so far"
          caption="Dotted: the month that you chose."
          x={{ label: "Month", domain: [0, 12.5] }}
          y={shareAxis("Hospitals")}
          ruleX={months}
          series={[
            { name: "p under 0.05", colour: ORANGE, as: "joined", points: curves.each_tested },
            { name: "Budgeted", colour: BLUE, as: "joined", points: curves.budgeted },
          ]}
        />
      </>
    );
  },
  question: "Is it safe to test every month if you watch just one measure?",
  answer:
    "No. Twelve tests at 5% give a false alarm in nearly half of all years. A budget has a price too: its stricter limit needs a larger change, or more months, before it speaks. So watch what you would act on, and not every column.",
};
