// Shows what a log's alerts would have been on the ward.

import type { AlertFinding, Report } from "../../../../wasm/engine/types.ts";
import { type Block, charts, figures, paragraph, part, tables, when } from "../../blocks.ts";
import { count, counted, duration } from "../../format.ts";
import { stayOf } from "../../wording.ts";
import { type AnalysisView, LEADING } from "../view.ts";
import { AlertCharts } from "./charts.tsx";
import { eventsGrid, scoresGrid, WindowDiagram } from "./window.tsx";
import { AS_A_SHARE, alertsGrid, alertWords, type NamedAlerts, snoozeWords } from "./words.ts";

export const alertsOf = ({ models }: Report): NamedAlerts[] =>
  models.flatMap(({ name, alerts }, model) => (alerts ? [{ name, model, alerts }] : []));

/** The default threshold is no one's choice, so no alert figure rests on it. */
export const withThreshold = (report: Report): NamedAlerts[] =>
  alertsOf(report).filter(
    ({ model, alerts }) => alerts.threshold !== null && !report.models[model]?.threshold_is_default,
  );

function uncountedWords({ cohort, reference_cohort: reference, study }: Report): string {
  const { before_scores = 0, in_no_window = 0, without_stay = 0 } = cohort.timeline?.window?.events ?? {};
  // With a reference, the other cohort's events have no stay in this one.
  const unseen = before_scores + in_no_window + (reference ? 0 : without_stay);
  const left =
    unseen > 0
      ? ` That leaves out ${counted(unseen, "event")} with no kept score in the window, which no alert could catch.`
      : "";
  return `${left}${study.input?.per_id ? " Unlike the other results, this uses every kept score." : ""}`;
}

function blocks(report: Report): Block[] {
  const window = report.cohort.timeline?.window;
  const marked = withThreshold(report);
  return [
    ...when(
      marked.length === 0,
      paragraph("No decision threshold was set. The first chart shows what each would give."),
    ),
    ...tables(alertsGrid(marked, stayOf(report))),
    { kind: "slot", name: "alert explorer", blocks: [charts(<AlertCharts all={alertsOf(report)} marked={marked} />)] },
    ...(window
      ? [
          part("What was counted", [
            figures(<WindowDiagram window={window} />, [scoresGrid(window)]),
            ...tables(eventsGrid(window)),
          ]),
        ]
      : []),
  ];
}

export const alerts: AnalysisView<AlertFinding> = {
  sentences: {
    alerts_caught: (_, model, report) => (model.alerts ? alertWords(model.alerts, uncountedWords(report)) : ""),
  },
  facts: { alerts_caught: LEADING },
  topics: [
    {
      question: "Would alerts come in time?",
      inBrief: "workload",
      gists: {
        alerts_caught: (_, { alerts: own }) => {
          const lead = own?.lead_hours.median ?? null;
          return `${count(own?.events_caught ?? 0)} of ${count(own?.events ?? 0)} caught${lead === null ? "" : `, a median of ${duration(lead)} ahead`}`;
        },
      },
      reading: ({ value: estimate }) => ({
        label: "Events caught",
        metric: AS_A_SHARE,
        estimate,
        target: 1,
        reach: [0],
      }),
    },
  ],
  section: {
    id: "alerts",
    title: "Would its alerts come in time?",
    short: "Alerts",
    applies: (report) => alertsOf(report).length > 0,
    blocks,
  },
  methods: (report) =>
    withThreshold(report)
      .slice(0, 1)
      .map(
        (one) =>
          `Alerts were replayed over each ${stayOf(report)}'s kept scores in time order. ${snoozeWords(one.alerts, stayOf(report))} An event was caught if a score that it gave the outcome raised an alert, and its lead time ran from the earliest such alert.`,
      ),
};
