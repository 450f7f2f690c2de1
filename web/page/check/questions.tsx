// What the form asks because of what it has seen in the tables.
import type { JSX } from "preact";
import { listAt } from "../../../wasm/engine/settings.ts";
import type { EventKinds } from "../../../wasm/engine/types.ts";
import { count, listed } from "../../report/format.ts";
import type { Desk } from "./desk.ts";

export function ScaleQuestion({ desk }: { desk: Desk }): JSX.Element | null {
  const { settings, preview } = desk.state;
  const chosen = listAt(settings, "input.prediction_column");
  const names = (preview.tables.cohort?.columns ?? [])
    .filter(({ name, fits_percent }) => fits_percent && chosen.includes(name))
    .map(({ name }) => name);
  const isAsked =
    preview.outline?.notices.some(({ code }) => code === "ranking_score") ?? preview.outline === undefined;
  if (names.length === 0 || !isAsked || Number(settings.input?.score_scale ?? 1) !== 1) return null;
  return (
    <div class="question">
      <p>
        The scores in {listed(names.map((name) => `“${name}”`))} lie between 0 and 100. Are they risks in percent? If
        not, they are taken only to rank patients, with no calibration or net benefit.
      </p>
      <button type="button" onClick={() => desk.set("input.score_scale", 100)}>
        Yes: divide them by 100
      </button>
    </div>
  );
}

/** Filters must all hold, so several kinds are kept by leaving out each of the others. */
export function EventQuestion({
  desk,
  found: { column, kinds },
}: {
  desk: Desk;
  found: EventKinds;
}): JSX.Element | null {
  const { settings, problems } = desk.state;
  // An outcome of several classes is sound as it is, unless the join has been refused.
  const isOutcome = listAt(settings, "input.target_column").includes(column);
  if (isOutcome && !problems.some(({ mends }) => mends.some(({ setting }) => setting === "input.listed_are_events")))
    return null;
  const filters = listAt(desk.state.settings, "input.event_where");
  const only = filters.find((filter) => filter.startsWith(`${column}=`))?.slice(column.length + 1);
  const counts = (label: string): boolean =>
    (only === undefined || only === label) && !filters.includes(`${column}!=${label}`);
  const toggle = (toggled: string): void => {
    const others = filters.filter((filter) => !filter.startsWith(`${column}=`) && !filter.startsWith(`${column}!=`));
    const leftOut = kinds
      .filter(({ label }) => counts(label) === (label === toggled))
      .map(({ label }) => `${column}!=${label}`);
    if (isOutcome) {
      desk.set("input.target_column", undefined);
      desk.set("input.listed_are_events", true);
    }
    desk.set("input.event_where", others.length + leftOut.length > 0 ? [...others, ...leftOut] : undefined);
  };
  return (
    <fieldset class="question">
      <legend>
        The {settings.input?.events_path ? "events" : "outcomes"} table has several values of “{column}”. Which count as
        the outcome?
      </legend>
      {kinds.map(({ label, n }) => (
        <label key={label}>
          <input type="checkbox" checked={counts(label)} onChange={() => toggle(label)} /> {label} ({count(n)})
        </label>
      ))}
    </fieldset>
  );
}
