// The part of the form that turns a log of scores and its timed events into outcomes.
import type { JSX } from "preact";
import type { StudySettings } from "../../../wasm/engine/types.ts";
import { eventsGrid, WindowDiagram } from "../../report/analyses/alerts/window.tsx";
import { Table } from "../../report/parts/table.tsx";
import type { Desk } from "./desk.ts";
import { Folded, StudyFields } from "./study-field.tsx";

export const TIME_COLUMNS = ["input.score_time", "input.event_time"];
const WINDOW = ["input.window", "input.min_lead", "alerts.snooze", "input.data_end", "input.repeat_events"];
const RARE = ["input.time_zone", "input.untimed_is_no_event"];
const MATCHING = ["input.outcomes_id_column", "input.event_where", "input.loose_ids"];
export const TIMING = [...TIME_COLUMNS, ...WINDOW, ...RARE];

export const hasEvents = ({ input }: StudySettings): boolean => Boolean(input?.events_path || input?.event_time);

export const isTimed = (settings: StudySettings): boolean => hasEvents(settings) || Boolean(settings.input?.score_time);

export function Timing({ desk }: { desk: Desk }): JSX.Element {
  const { preview, settings, isStale } = desk.state;
  const window = preview.outline?.timeline?.window;
  return (
    <>
      <h3>When does a score count as a warning?</h3>
      <div class="fields">
        <StudyFields desk={desk} paths={WINDOW} />
      </div>
      {window && (
        <div class={isStale ? "window-counts stale" : "window-counts"} aria-busy={isStale}>
          <WindowDiagram window={window} />
          <Table grid={eventsGrid(window)} />
        </div>
      )}
      {window && !settings.input?.window && (
        <p class="question">
          With no window, a score days before the event counts as a warning. Enter how far ahead the model claims to
          look.
        </p>
      )}
      <Folded desk={desk} title="Matching the events: IDs, filters and time zones" paths={[...MATCHING, ...RARE]} />
    </>
  );
}
