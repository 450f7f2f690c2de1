// Each problem comes with a button for every change of a setting that would clear it.
import type { JSX } from "preact";
import { listAt } from "../../../wasm/engine/settings.ts";
import type { Mend, Refused } from "../../../wasm/engine/types.ts";
import { withoutFlags } from "../../report/format.ts";
import { describe } from "./described.ts";
import type { Desk } from "./desk.ts";

const MOST_ITEMS_NAMED = 5;

function wordsFor({ setting, value }: Mend, desk: Desk): string {
  const { label } = describe(setting);
  if (value === true) return label;
  if (!value) return `Clear “${label}”`;
  if (setting === "input.class_labels" && Array.isArray(value)) {
    const [, event, ...rivals] = value;
    if (listAt(desk.settings, setting).length === value.length - 1) return `“${value.at(-1)}” competes with the event`;
    return `The event is “${event}”${rivals.length > 0 ? `, and “${rivals.join("”, “")}” competes` : ""}`;
  }
  const items = [value].flat().filter((item) => !listAt(desk.settings, setting).includes(item));
  const more = items.length > MOST_ITEMS_NAMED ? ` and ${items.length - MOST_ITEMS_NAMED} more` : "";
  return `${label}: ${items.slice(0, MOST_ITEMS_NAMED).join(", ")}${more}`;
}

export function Mendable({
  desk,
  problem,
  isEcho,
  children,
}: {
  desk: Desk;
  problem: Refused;
  /** The problem is also shown beside its field, so a screen reader need not hear it again. */
  isEcho?: boolean;
  children?: JSX.Element | false;
}): JSX.Element {
  return (
    <div class="problem">
      <p role={isEcho ? undefined : "alert"}>{withoutFlags(problem.message)}</p>
      {(problem.mends.length > 0 || children) && (
        <div class="buttons">
          {problem.mends.map((mend) => (
            <button
              key={JSON.stringify(mend)}
              type="button"
              onClick={() => desk.set(mend.setting, mend.value || undefined)}
            >
              {wordsFor(mend, desk)}
            </button>
          ))}
          {children}
        </div>
      )}
    </div>
  );
}
