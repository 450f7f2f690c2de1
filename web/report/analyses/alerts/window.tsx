// Shows which scores a window gives the outcome, and what became of the events. The form and the report both use it.
import type { JSX } from "preact";
import type { WindowSummary } from "../../../../wasm/engine/types.ts";
import { count, counted, duration } from "../../format.ts";
import type { Grid } from "../../grids/grid.ts";

export function windowWords({ lead_hours: lead, hours, events_repeat: repeats }: WindowSummary): string {
  const open = lead > 0 ? `${duration(lead)} or more after it` : "at any time after it";
  const closed =
    lead > 0
      ? `between ${duration(lead)} and ${duration(lead + (hours ?? 0))} after it`
      : `within ${duration(hours ?? 0)} of it`;
  const which = repeats ? "an event" : "its ID's first event";
  return `A score had the outcome if ${which} came ${hours === null ? open : closed}, ends included.`;
}

export function eventsGrid({ events }: WindowSummary): Grid {
  const rows = [
    ["In some score's window, and so counted", events.counted],
    ["Its ID is not in the cohort", events.without_stay],
    ["Before any usable score", events.before_scores],
    ["Not its ID's first", events.not_first],
    ["In no kept score's window", events.in_no_window],
  ] as const;
  return {
    caption: `What became of the ${counted(events.listed, "event")}`,
    head: ["Events", "Number"],
    rows: rows.flatMap(([label, n], i) => (n > 0 || i < 3 ? [[label, count(n)]] : [])),
    footnote: `Rows with one ID and one time are one event.${events.untimed > 0 ? ` ${counted(events.untimed, "row")} with no time counted as no event.` : ""}`,
  };
}

export function scoresGrid({ scores }: WindowSummary): Grid {
  return {
    caption: "What became of the scores",
    head: ["Scores", "Number"],
    rows: [
      ["With the outcome", count(scores.event)],
      ["Without it", count(scores.no_event)],
      ["Left out: too late", count(scores.after_event)],
      ["Left out: the window passes the end of the extract", count(scores.window_incomplete)],
    ],
  };
}

function Stretch({
  kind,
  when,
  children,
}: {
  kind: string;
  when: string;
  children: JSX.Element | string;
}): JSX.Element {
  return (
    <li class={kind}>
      <small>{when}</small>
      <i />
      <span>{children}</span>
    </li>
  );
}

export function WindowDiagram({ window }: { window: WindowSummary }): JSX.Element {
  const { lead_hours: lead, hours, events_repeat: repeats, scores } = window;
  const tally = (n: number, fate: string): JSX.Element => (
    <>
      <b>{counted(n, "score")}</b> {fate}
    </>
  );
  const limited =
    lead > 0 ? `${duration(lead + (hours ?? 0))} to ${duration(lead)} before` : `Up to ${duration(hours ?? 0)} before`;
  const unlimited = lead > 0 ? `${duration(lead)} or more before` : "Any time before";
  return (
    <figure class="window">
      <figcaption>
        <strong>Which scores have the outcome</strong>{" "}
        <span>By when each was taken, against its ID's {repeats ? "events" : "first event"}.</span>
      </figcaption>
      <ol>
        <Stretch kind="early" when={hours === null ? "No event" : "Earlier, or no event"}>
          {tally(scores.no_event, "without the outcome")}
        </Stretch>
        <Stretch kind="timely" when={hours === null ? unlimited : limited}>
          {tally(scores.event, "with the outcome")}
        </Stretch>
        <Stretch
          kind={lead > 0 ? "late with-lead" : "late"}
          when={lead > 0 ? `The last ${duration(lead)}, and after` : "After"}
        >
          {repeats ? "Kept, and judged by any later event" : tally(scores.after_event, "left out")}
        </Stretch>
      </ol>
      {scores.window_incomplete > 0 && (
        <p class="footnote">
          Also left out: {counted(scores.window_incomplete, "score")} whose window passes the end of the extract.
        </p>
      )}
    </figure>
  );
}
