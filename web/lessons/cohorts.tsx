import { brief, count, decimal } from "../report/format.ts";
import type { Cell } from "../report/grids/grid.ts";
import { bars, Chart, NEUTRAL } from "../report/parts/chart.tsx";
import { Forest } from "../report/parts/forest.tsx";
import { Table } from "../report/parts/table.tsx";
import { Bars } from "./bars.tsx";
import { BLUE, type Lesson, ORANGE, wholePercent } from "./lesson.ts";

const STATUS: Record<string, string> = { degraded: "worse", improved: "better", within_threshold: "steady" };
const days = (change: number): string =>
  Math.abs(change) < 0.005 ? "0.00" : `${change > 0 ? "+" : "−"}${Math.abs(change).toFixed(2)}`;

export const caseMix: Lesson<"case-mix"> = {
  title: "A steady total can hide a worse group",
  point: "The total moves with the mix of patients, as well as with the model.",
  introduction:
    "A model predicts length of stay, and its errors are larger in intensive care (ICU) than on the ward. Last year 40% of patients were in the ICU. Set this year. A change in mean absolute error (MAE) of up to 0.1 days counts as steady.",
  terms: ["mae"],
  controls: {
    icu_share: { label: "Patients in the ICU", show: wholePercent },
    icu_error_factor: {
      label: "Errors in the ICU",
      show: (factor) => (factor === 1 ? "as before" : `× ${brief(factor)}`),
    },
  },
  sentence: ({ numbers, statuses }) => (
    <>
      The total is <b>{STATUS[statuses.total]}</b> ({days(numbers.total)} days). The ICU is{" "}
      <b>{STATUS[statuses.icu]}</b> ({days(numbers.icu)}), and the ward is {STATUS[statuses.ward]}.
    </>
  ),
  figures: ({ numbers, curves }) => (
    <>
      <Chart
        title="Mean absolute error"
        caption="Lower is better. The total lies nearer the larger group."
        x={{ label: "Cohort", names: ["Last year", "This year"] }}
        y={{ label: "MAE (days)", domain: [0, 6] }}
        series={[
          { name: "ICU", colour: ORANGE, as: "joined", points: curves.icu },
          { name: "Total", colour: "var(--ink)", as: "joined", points: curves.total },
          { name: "Ward", colour: BLUE, as: "joined", points: curves.ward },
        ]}
      />
      <Bars
        show={days}
        title="The total’s change, in two parts"
        caption="Above 0 is worse. The parts add up to the total, and can cancel."
        head={["Part", "Days"]}
        rule={0}
        span={[-0.5, 1]}
        bars={[
          ["Case mix", numbers.composition, NEUTRAL],
          ["Within groups", numbers.within, ORANGE],
          ["Total", numbers.total, "var(--ink)"],
        ]}
      />
    </>
  ),
  question: "Can the total get worse while both groups are steady?",
  answer:
    "Yes. Leave the ICU’s errors as before, and put 60% of patients there. The model is as good as ever, but it has more hard cases, and the whole change is case mix. Look at the groups before you blame the model, or trust it.",
};

export const bootstrap: Lesson<"bootstrap"> = {
  title: "How wide is the interval?",
  point: "It narrows slowly, and events matter more than patients.",
  introduction:
    "This model’s true AUC is 0.80, but a study sees only a sample. The bootstrap draws the sample’s patients again at random, with repeats, 1,000 times. The middle 95% of those 1,000 AUCs is the interval.",
  terms: ["auroc_delong"],
  controls: {
    size: { label: "Patients in the study", show: count },
    one_in: { label: "Who has the outcome", show: (many) => `1 in ${many}` },
  },
  sentence: ({ numbers: { events, auroc, lower, upper, width } }, { size }) => (
    <>
      With {count(size)} patients and <b>{count(events)} events</b>, the AUC is {decimal(auroc)} ({decimal(lower)} to{" "}
      {decimal(upper)}). The interval is about <b>{width.toFixed(2)}</b> wide.
    </>
  ),
  figures: ({ numbers, curves, histograms }, { size }) => (
    <>
      <Chart
        title="The 1,000 resamples"
        caption="The orange line is the interval. Dotted: the true AUC."
        x={{ label: "AUC", domain: [histograms.resamples.low, histograms.resamples.high] }}
        y={{ label: "Resamples" }}
        ruleX={numbers.truth}
        series={[
          bars("Resamples", BLUE, histograms.resamples),
          {
            colour: ORANGE,
            as: "joined",
            points: [numbers.lower, numbers.upper].map((x) => ({
              x,
              y: 1.08 * Math.max(...histograms.resamples.counts),
            })),
          },
        ]}
      />
      <Forest
        title="At every size"
        caption="An interval can miss the true AUC, more often with few events."
        head={["Patients", "AUC"]}
        rule={numbers.truth}
        rows={curves.intervals.map(({ x, y, lower, upper }) => ({
          label: count(x),
          strong: x === size,
          marks: [{ estimate: y, lower, upper, colour: x === size ? ORANGE : NEUTRAL, text: decimal(y) }],
        }))}
      />
    </>
  ),
  question: "Which is more precise: 800 patients with 1 in 20 ill, or 400 with 1 in 2?",
  answer:
    "The smaller study: it has 200 events against 40, and the rarer outcome sets the width. At one event rate, it takes about four times the patients to halve the interval.",
};

const RELEASED: Record<string, string> = {
  nothing: "Wardcheck would withhold all three clinics, leaving nothing to subtract.",
  threshold_free:
    "Wardcheck would release each clinic’s AUC, but not its sensitivity: a count behind that is too small.",
  everything: "Wardcheck would release each clinic’s results.",
};

export const smallCells: Lesson<"small-cells"> = {
  title: "How a small cell leaks",
  point: "Hiding one small row does not work: subtraction gives it back.",
  introduction:
    "Three clinics publish how many patients relapsed. On a small island, people know who goes to the clinic, so a small count can point to a neighbour. The usual remedy is to blank out any row with a count below a minimum.",
  terms: [],
  controls: {
    size: { label: "Patients at Island clinic", show: count },
    min_cell_size: { label: "Smallest count allowed", show: (least) => (least === 1 ? "1 (no rule)" : count(least)) },
  },
  sentence: ({ grid, statuses: { released } }) => {
    const [patients, events] = grid.at(-1) ?? [];
    return (
      <>
        {released === "nothing" ? "The row is hidden, yet subtraction shows" : "The table shows"} that{" "}
        <b>
          {events} of {patients}
        </b>{" "}
        relapsed. {RELEASED[released]}
      </>
    );
  },
  figures: ({ grid, numbers, statuses }, { min_cell_size }) => {
    const hidden = statuses.released === "nothing";
    const cell = (row: number, value: number): Cell =>
      hidden && row === 2
        ? { text: "hidden", muted: true }
        : { text: count(value), tone: row === 4 ? "bad" : undefined };
    return (
      <>
        <Table
          grid={{
            caption: "A table that hides only its small rows",
            head: ["Clinic", "Patients", "Relapsed"],
            rows: ["City", "Harbour", "Island", "All", ...(hidden ? ["All − City − Harbour"] : [])].map((name, row) => [
              name,
              ...(grid[row] ?? []).map((value) => cell(row, value)),
            ]),
          }}
        />
        <Bars
          title="The counts behind Island’s results"
          caption="The model finds or misses each relapse. A count must be 0, or reach the dotted line."
          head={["Who", "Count"]}
          rule={min_cell_size}
          bars={[
            ["Relapsed", grid[2]?.[1] ?? 0, BLUE],
            ["Found", numbers.tp, BLUE],
            ["Missed", numbers.fn, BLUE],
            ["False alarms", numbers.fp, BLUE],
            ["Rightly clear", numbers.tn, BLUE],
          ]}
        />
      </>
    );
  },
  question: "With a minimum of 11, is a clinic of 24 patients large enough to publish?",
  answer:
    "No. Only 8 of them relapsed, and that count is a cell too. Wardcheck then withholds all three clinics, since the total less the other two would give Island back.",
};
