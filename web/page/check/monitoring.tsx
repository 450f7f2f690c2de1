// The part of the form that sets up monitoring: the dates, the periods, and where the baseline ends.
import type { JSX } from "preact";
import { enums } from "../../../build/generated/catalogue.ts";
import type { Period } from "../../../wasm/engine/types.ts";
import { count, counted } from "../../report/format.ts";
import { Field } from "../parts/field.tsx";
import { describe } from "./described.ts";
import type { Desk } from "./desk.ts";
import { Mendable } from "./mends.tsx";
import { StudyField } from "./study-field.tsx";

export const MONITORING = ["monitor.by", "monitor.baseline_until", "monitor.outcome_lag"];

function BaselineChart({ desk, periods }: { desk: Desk; periods: Period[] }): JSX.Element {
  const most = Math.max(...periods.map(({ n }) => n));
  const baseline = periods.filter(({ status }) => status === "baseline");
  const sum = (key: "n" | "events"): number => baseline.reduce((total, period) => total + (period[key] ?? 0), 0);
  const hasEvents = periods.some(({ events }) => events !== null);
  const words = ({ label, n, events }: Period): string =>
    `${label}: ${counted(n, "row")}${events === null ? "" : `, ${count(events)} with the outcome`}`;
  return (
    <figure class="baseline-chart">
      <figcaption>
        <strong>Rows in each period</strong>{" "}
        <span>
          Press the last period of the baseline. The tallest has {counted(most, "row")}
          {hasEvents && ", and the dark part of each had the outcome"}.
        </span>
      </figcaption>
      <div class="columns">
        {periods.map((period) => (
          <button
            key={period.label}
            type="button"
            class={period.status === "baseline" ? "in-baseline" : undefined}
            title={words(period)}
            aria-label={`End the baseline with ${words(period)}`}
            tabIndex={-1}
            onClick={() => desk.set("monitor.baseline_until", period.last_day)}
          >
            <i style={{ height: `${(100 * period.n) / most}%` }} />
            <b style={{ height: `${(100 * (period.events ?? 0)) / most}%` }} />
          </button>
        ))}
      </div>
      <p class="ends">
        <small>{periods[0]?.label}</small>
        <small>{periods.at(-1)?.label}</small>
      </p>
      {baseline.at(-1)?.last_day === desk.state.settings.monitor?.baseline_until && baseline.length > 0 && (
        <p role="status">
          The baseline, in grey, runs to {baseline.at(-1)?.label}: {counted(sum("n"), "row")}
          {hasEvents && `, ${count(sum("events"))} with the outcome`}. After it:{" "}
          {counted(periods.length - baseline.length, "period")}.
        </p>
      )}
    </figure>
  );
}

export function Monitoring({ desk, columns }: { desk: Desk; columns: string[] }): JSX.Element | null {
  const { settings, preview, problems } = desk.state;
  const [, column = "", length = "month"] = /^(.*?)(?::([^:]*))?$/.exec(settings.monitor?.by ?? "") ?? [];
  const all = preview.tables.cohort?.columns ?? [];
  const dates = all.filter(({ type }) => type === "date");
  const set = (name: unknown, by: unknown): void => {
    desk.set("monitor.by", name ? `${name}:${by ?? "month"}` : undefined);
    if (!name) for (const path of [...MONITORING.slice(1), ...columns]) desk.set(path, undefined);
  };
  const own = problems.filter(({ setting }) => setting === "monitor.by");
  const periods = preview.outline?.periods ?? [];
  const isAsked = column !== "" || problems.some(({ setting }) => MONITORING.includes(setting));
  return (
    <>
      <h3>Over time</h3>
      <div class="fields">
        <Field
          setting={{
            ...describe("monitor.by"),
            help: "Optional: a column of dates, to follow the model from period to period.",
          }}
          value={column}
          options={(dates.length > 0 ? dates : all).map(({ name }) => name)}
          onChange={(name) => set(name, length)}
          problem={
            own.length > 0
              ? own.map((problem) => <Mendable key={problem.message} desk={desk} problem={problem} />)
              : undefined
          }
        />
        {isAsked && (
          <>
            <Field
              setting={{
                path: "monitor.period",
                type: "text",
                label: "Period",
                choices: enums.PeriodLength,
                initial: "month",
              }}
              value={length}
              onChange={(by) => set(column, by)}
            />
            <StudyField
              desk={desk}
              path="monitor.baseline_until"
              help="Choose a time when the model was known to work. Or press a period below."
            />
            <StudyField desk={desk} path="monitor.outcome_lag" />
            {columns.map((path) => (
              <StudyField
                key={path}
                desk={desk}
                path={path}
                help="Inputs to watch. Those of a model or formula are watched anyway."
              />
            ))}
          </>
        )}
      </div>
      {column && periods.length > 0 && <BaselineChart desk={desk} periods={periods} />}
    </>
  );
}
