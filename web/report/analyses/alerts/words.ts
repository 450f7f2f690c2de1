import type { Alerts } from "../../../../wasm/engine/types.ts";
import { count, counted, duration, exact, NO_VALUE, percent, word } from "../../format.ts";
import { type Cell, estimateCell, type Grid, modelCells } from "../../grids/grid.ts";
import { capitalised } from "../../wording.ts";

/** The share of events caught is written as a sensitivity is. */
export const AS_A_SHARE = "sensitivity";

export interface NamedAlerts {
  name: string;
  /** This is the model's position in the report, which gives its colour. */
  model: number;
  alerts: Alerts;
}

const rate = (value: number | null): string =>
  value === null
    ? NO_VALUE
    : value.toLocaleString("en", value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 1 });

/** `aside` follows the sentence about the events caught. */
export function alertWords(alerts: Alerts, aside = ""): string {
  const { n, events, events_caught: caught, lead_hours: lead, per_100_patient_days: burden } = alerts;
  const { text, interval } = word(AS_A_SHARE, alerts.caught_share);
  const ahead = lead.median === null ? "" : `, a median of ${duration(lead.median)} ahead`;
  const catches =
    events === 0
      ? "there is no event to catch"
      : `alerts would have caught ${count(caught)} of ${counted(events, "event")} (${[text, interval].filter(Boolean).join("; ")})${ahead}`;
  const rates = [
    caught > 0 && `${rate(alerts.per_event_caught)} for each event caught`,
    n > 0 && burden !== null && `${rate(burden)} per 100 patient-days`,
  ].filter(Boolean);
  return `At a threshold of ${exact(alerts.threshold)}, ${catches}.${aside} It would have raised ${counted(n, "alert")}${rates.length > 0 ? `: ${rates.join(", and ")}` : ""}.`;
}

export const snoozeWords = ({ snooze_hours: hours }: Alerts, stay: string): string => {
  if (hours === null) return `A ${stay} raised one alert at most.`;
  return hours === 0
    ? "Every flagged score raised an alert."
    : `After an alert, a ${stay} raised no other for ${duration(hours)}.`;
};

function leadCell({ lead_hours: { lower_quartile: low, median, upper_quartile: high } }: Alerts): Cell {
  return median === null
    ? NO_VALUE
    : { text: duration(median), note: `${duration(low ?? 0)} to ${duration(high ?? 0)}` };
}

export function alertsGrid(all: NamedAlerts[], stay: string): Grid {
  const row = (label: string, cell: (alerts: Alerts) => Cell): Cell[] => [
    label,
    ...all.map(({ alerts }) => cell(alerts)),
  ];
  return {
    caption: "Alerts at the study's threshold",
    head: ["Measure", ...modelCells(all).map((cell, i) => ({ ...cell, model: all[i]?.model }))],
    rows: all[0]
      ? [
          row("Threshold", ({ threshold }) => exact(threshold)),
          row("Events caught", ({ events, events_caught }) => `${count(events_caught)} of ${count(events)}`),
          row("Share caught", ({ caught_share }) => estimateCell(AS_A_SHARE, caught_share)),
          row("Lead time: median and quartiles", leadCell),
          row("Alerts", ({ n }) => count(n)),
          row("Alerts for each event caught", ({ per_event_caught }) => rate(per_event_caught)),
          row("Alerts per 100 patient-days", ({ per_100_patient_days: burden, patient_days: days }) => ({
            text: rate(burden),
            note: `over ${rate(days)} days`,
          })),
          row(`${capitalised(stay)}s with an alert`, ({ stays, stays_alerted: n }) => ({
            text: `${count(n)} of ${count(stays)}`,
            note: percent(n / stays),
          })),
        ]
      : [],
    footnote:
      all[0] &&
      `${snoozeWords(all[0].alerts, stay)} An event is caught by an alert inside its window, so an earlier alert catches nothing, and may snooze one that would have. Patient-days run from a ${stay}'s first kept score to its last.`,
  };
}
