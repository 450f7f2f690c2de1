import type { Duration, FollowUpSummary, Report } from "../../../../wasm/engine/types.ts";
import { brief, count, percent } from "../../format.ts";
import { estimateCell, type Grid } from "../../grids/grid.ts";

/** Writes "5 years", or "time 730" where the follow-up has no unit. */
export function horizonWords({ length, unit }: Pick<Duration, "length"> & { unit: string | null }): string {
  if (unit === null) return `time ${brief(length)}`;
  return `${brief(length)} ${length === 1 ? unit.slice(0, -1) : unit}`;
}

/** The core gives this part with every study that has follow-up. */
export const followUpOf = (report: Report): FollowUpSummary => report.follow_up as FollowUpSummary;

export const byHorizon = (report: Report): string => `by ${horizonWords(followUpOf(report).stated_horizon)}`;

export const UNRELATED_CENSORING =
  "Censoring is taken to be unrelated to risk: patients who left early are assumed to have fared like those who stayed.";

export function endingsGrid(report: Report): Grid {
  const cohorts = [followUpOf(report), ...(report.reference_follow_up ? [report.reference_follow_up] : [])];
  const all = ({ events, competing, censored_early, event_free }: FollowUpSummary): number =>
    events + competing + censored_early + event_free;
  const row = (label: string, key: "events" | "competing" | "censored_early" | "event_free"): Grid["rows"][number] => [
    label,
    ...cohorts.map((one) => ({ text: count(one[key]), note: percent(one[key] / all(one)) })),
  ];
  const [, event, ...rivals] = report.labels;
  return {
    caption: `How follow-up had ended ${byHorizon(report)}`,
    head: ["Ending", ...["This cohort", "The reference"].slice(0, cohorts.length)],
    rows: [
      row(`The event (${event})`, "events"),
      ...(rivals.length > 0 ? [row(`A competing event (${rivals.join(", ")})`, "competing")] : []),
      row("Censored earlier, so not known", "censored_early"),
      row("Event-free at the horizon", "event_free"),
      [
        "Observed risk, allowing for censoring",
        ...cohorts.map((one) => estimateCell("observed_risk", one.observed_risk)),
      ],
    ],
    footnote: UNRELATED_CENSORING,
  };
}
