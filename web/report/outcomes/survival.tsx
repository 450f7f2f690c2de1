import { listAt } from "../../../wasm/engine/settings.ts";
import { RiskOverTimeChart, riskOverTimeGrid } from "../analyses/follow-up/chart.tsx";
import { byHorizon, endingsGrid, followUpOf, UNRELATED_CENSORING } from "../analyses/follow-up/words.ts";
import { figures, layout, paragraph, part, tables } from "../blocks.ts";
import { count, counted, listed, percent } from "../format.ts";
import { binary } from "./binary.tsx";
import { type OutcomeView, SANDWICH_TESTS } from "./view.ts";

export const survival: OutcomeView = {
  ...binary,
  thresholdHelp:
    "At what risk by the horizon would you act? 0.1 means 10%. Until you set one, no finding rests on a threshold.",
  evidence: "events, or too few patients followed to the horizon",
  assumption: UNRELATED_CENSORING,
  patientsNote(report) {
    const { time_unit: unit } = followUpOf(report);
    const scores =
      report.study.input?.score_is === "survival"
        ? " Each score is a risk: one minus the model's chance of survival."
        : "";
    return `Outcomes are as they stood ${byHorizon(report)}${unit ? `, with times in ${unit}` : ""}.${scores}`;
  },
  outcomeChange: (report) => [
    paragraph(
      "Shorter follow-up shows fewer events even if nothing has changed. So compare the observed risks, and not the shares of each ending.",
    ),
    ...tables(endingsGrid(report)),
  ],
  describe(report) {
    const { events, competing, censored_early: left, observed_risk: risk } = followUpOf(report);
    const rivals = competing > 0 ? `, ${count(competing)} competing` : "";
    const observed = risk.estimate === null ? "" : `: an observed risk of ${percent(risk.estimate)}`;
    const event = report.labels[1] === "1" ? "" : ` (${report.labels[1]})`;
    return `with ${counted(events, "event")}${event} ${byHorizon(report)}${rivals} and ${count(left)} censored earlier${observed}`;
  },
  hadIt: (rate, report) => `had an observed risk of ${percent(rate)} ${byHorizon(report)}`,
  pairRanked: (report) => `it ranks a patient who has the event ${byHorizon(report)} above one who does not`,
  ownBlocks: (report) => [
    part("Over the follow-up", [
      layout("beside", [
        ...report.models.map((model, i) =>
          figures(<RiskOverTimeChart report={report} index={i} />, [riskOverTimeGrid(report, model)]),
        ),
        ...tables(endingsGrid(report)),
      ]),
    ]),
  ],
  measured(report) {
    const {
      time_column: time,
      start_column: start,
      end_column: end,
      event_date_column: dated,
      score_is: meaning,
    } = report.study.input ?? {};
    const rivals = report.labels.slice(2);
    const censored = [...report.labels.slice(0, 1), ...listAt(report.study, "input.also_censored")];
    const competes = followUpOf(report).competing > 0;
    return [
      `Follow-up was ${time ? `read from ${time}` : `counted in whole days from ${start} to ${dated ? `${dated} or else ` : ""}${end}`}, and risks were judged ${byHorizon(report)}.`,
      `The status ${report.labels[1]} was the event${rivals.length > 0 ? `, ${listed(rivals)} competed with it,` : ""} and ${listed(censored)} meant censored.`,
      meaning === "survival" ? "Scores were chances of survival, and one minus each was taken as its risk." : "",
      `Observed risks are ${competes ? "Aalen–Johansen estimates, in which a competing event is no event" : "Kaplan–Meier estimates"}.`,
      "AUROC, Uno's C and the Brier score were weighted by the inverse chance of being uncensored, estimated afresh in every resample and subgroup.",
      UNRELATED_CENSORING,
    ];
  },
  calibrationFit: (report) =>
    `the slope of ${followUpOf(report).competing > 0 ? "a least-squares fit to pseudo-values" : "a Cox fit"} on log(−log(1 − risk))`,
  studentised: "the resampled metrics",
  updating: { scale: "log(−log(1 − risk))", tests: SANDWICH_TESTS },
  drawsClasses: true,
  formulaIntervals: "The flag rate has Wilson's interval, and the calibration slope has Wald's.",
};
