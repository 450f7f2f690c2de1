// Asks what each value of a status column means: censored, the event, or a competing event.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { listAt } from "../../../wasm/engine/settings.ts";
import type { Desk } from "./desk.ts";
import { Mendable } from "./mends.tsx";

const MEANINGS = {
  censored: "No event so far (censored)",
  event: "The event",
  competing: "Another event, which rules it out",
};
type Meaning = keyof typeof MEANINGS;
export const STATUS_SETTINGS = ["input.class_labels", "input.also_censored"];
const MOST_STATUSES = 10;

/** Lists the outcome column's values, unless they are too many to be statuses. */
export function statusesOf({ state: { preview, settings } }: Desk): string[] | undefined {
  const [name] = listAt(settings, "input.target_column");
  const column = (preview.tables.outcomes ?? preview.tables.cohort)?.columns.find((one) => one.name === name);
  const values = column?.values?.filter(Boolean).toSorted();
  return values && values.length <= MOST_STATUSES && settings.input?.absent_outcome === undefined ? values : undefined;
}

function meaningIn({ state: { preview, settings } }: Desk, value: string): Meaning | undefined {
  if (listAt(settings, "input.also_censored").includes(value)) return "censored";
  const given = listAt(settings, "input.class_labels");
  const position = (given.length > 0 ? given : (preview.outline?.labels ?? [])).indexOf(value);
  return position < 0 ? undefined : ((["censored", "event"] as const)[position] ?? "competing");
}

export function Statuses({ desk, values }: { desk: Desk; values: string[] }): JSX.Element {
  // The settings cannot hold a choice until it has both an event and a value for censored.
  const [unfinished, setUnfinished] = useState<Map<string, Meaning | undefined>>();
  const shown = unfinished ?? new Map(values.map((value) => [value, meaningIn(desk, value)]));
  const choose = (value: string, meaning: Meaning | undefined): void => {
    const chosen = new Map(
      values.map((one) => [one, meaning === "event" && shown.get(one) === "event" ? undefined : shown.get(one)]),
    );
    chosen.set(value, meaning);
    const having = (wanted: Meaning): string[] => values.filter((one) => chosen.get(one) === wanted);
    const [censored, ...also] = having("censored");
    const [event] = having("event");
    const isWhole = censored !== undefined && event !== undefined;
    setUnfinished(isWhole ? undefined : chosen);
    // A lone label is refused, so a run cannot go on with meanings other than those shown.
    desk.set("input.class_labels", isWhole ? [censored, event, ...having("competing")] : [value]);
    desk.set("input.also_censored", isWhole && also.length > 0 ? also : undefined);
  };
  const problems = unfinished ? [] : desk.state.problems.filter(({ setting }) => STATUS_SETTINGS.includes(setting));
  return (
    <fieldset class="question statuses">
      <legend>What does each value of the outcome mean?</legend>
      {values.map((value) => (
        <label key={value}>
          <span>{value}</span>
          <select
            value={shown.get(value) ?? ""}
            onChange={({ currentTarget }) => choose(value, (currentTarget.value || undefined) as Meaning)}
          >
            <option value="">Choose…</option>
            {Object.entries(MEANINGS).map(([meaning, words]) => (
              <option key={meaning} value={meaning}>
                {words}
              </option>
            ))}
          </select>
        </label>
      ))}
      {problems.map((problem) => (
        <Mendable key={problem.message} desk={desk} problem={problem} isEcho />
      ))}
    </fieldset>
  );
}
