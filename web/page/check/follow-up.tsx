// The part of the form for patients who were followed for different lengths of time.
import type { JSX } from "preact";
import { listAt, settingAt } from "../../../wasm/engine/settings.ts";
import type { Level, StudySettings } from "../../../wasm/engine/types.ts";
import { count, percent } from "../../report/format.ts";
import { capitalised } from "../../report/wording.ts";
import type { Desk } from "./desk.ts";
import { STATUS_SETTINGS, Statuses, statusesOf } from "./statuses.tsx";
import { Folded, StudyField, StudyFields } from "./study-field.tsx";

const LENGTH = ["input.time_column", "input.time_unit"];
const DATES = ["input.start_column", "input.end_column", "input.event_date_column"];
export const FOLLOW_UP = [...LENGTH, ...DATES, "input.horizon", "input.also_censored"];
/** With follow-up these are asked here, and not among the rare settings. */
export const ASKED_WITH_FOLLOW_UP = ["input.class_labels", "input.score_is"];

const hasAny = (settings: StudySettings, paths: string[]): boolean =>
  paths.some((path) => settingAt(settings, path) !== undefined);

export const hasFollowUp = (settings: StudySettings): boolean =>
  hasAny(settings, FOLLOW_UP) || settings.input?.task_type === "survival";

/** The core lists the endings in this order. Each is a class in page.css. */
const ENDING_STYLES = ["found", "clear", "alarm", "missed"];

function Endings({ classes, isStale }: { classes: Level[]; isStale?: boolean }): JSX.Element {
  const all = classes.reduce((sum, { n }) => sum + n, 0);
  return (
    <figure class={isStale ? "endings stale" : "endings"} aria-busy={isStale}>
      <figcaption>
        <strong>How follow-up had ended by the horizon</strong>{" "}
        <span>Those censored early left with no event, so those who stayed stand in for them.</span>
      </figcaption>
      <div class="thousand" aria-hidden="true">
        {classes.map(({ label, n }, i) => (
          <i key={label} class={ENDING_STYLES[i]} style={{ flexGrow: n }} />
        ))}
      </div>
      <ul class="legend thousand-key">
        {classes.map(({ label, n }, i) => (
          <li key={label}>
            <i class={ENDING_STYLES[i]} /> {capitalised(label)}: {count(n)} ({percent(n / all)})
          </li>
        ))}
      </ul>
    </figure>
  );
}

export function FollowUp({ desk }: { desk: Desk }): JSX.Element {
  const { settings, preview, isStale } = desk.state;
  const byDates = hasAny(settings, DATES) && !settings.input?.time_column;
  const statuses = statusesOf(desk);
  const clear = (): void => {
    for (const path of [...FOLLOW_UP, "input.task_type"]) desk.set(path, undefined);
    if (listAt(settings, "input.class_labels").length !== 2) desk.set("input.class_labels", undefined);
  };
  return (
    <>
      <h3>How long were patients followed?</h3>
      <div class="fields">
        <StudyFields desk={desk} paths={byDates ? DATES : LENGTH} />
        <StudyField
          desk={desk}
          path="input.horizon"
          label="The model gives the risk by"
          help="Its horizon, such as 90 days, 18 months or 5 years."
        />
        {!statuses && <StudyFields desk={desk} paths={STATUS_SETTINGS} />}
        <StudyField desk={desk} path="input.score_is" />
      </div>
      {statuses && <Statuses key={statuses.join()} desk={desk} values={statuses} />}
      {preview.outline && <Endings classes={preview.outline.classes} isStale={isStale} />}
      <p class="muted">
        Is every patient's outcome known, as with death in hospital?{" "}
        <button type="button" class="link" onClick={clear}>
          Then do not use follow-up
        </button>
      </p>
      <Folded
        desk={desk}
        title={byDates ? "Follow-up as a length" : "Follow-up as two dates"}
        paths={byDates ? LENGTH : DATES}
      />
    </>
  );
}
