// What the files make worth asking. The other settings are still there, in the last fold of the form.
import { outcomes } from "../../../build/generated/catalogue.ts";
import { listAt, modelsOf } from "../../../wasm/engine/settings.ts";
import type { Desk } from "./desk.ts";
import { hasFollowUp } from "./follow-up.tsx";
import { DRIFT } from "./places.ts";

type Subject = "threshold" | "oneRisk" | "dates" | "monitoring" | "alarms" | "stress" | "drift";

/** A field must not move while it is typed in, so no group is placed by its own text. */
export function relevanceOf({ state: { settings, preview } }: Desk): Record<Subject, boolean> {
  const isSet = (...paths: string[]): boolean =>
    paths.some((path) => listAt(settings, path).some((value) => value !== "false"));
  const kind = outcomes[preview.outline?.task ?? "binary"];
  const dates = preview.tables.cohort?.columns.some(({ type }) => type === "date") ?? false;
  const alarms = isSet("monitor.by");
  return {
    threshold: kind.decides_by_threshold,
    oneRisk: kind.predicts_risks && !kind.has_several_outputs,
    dates,
    monitoring: dates && !settings.bundle?.root && (alarms || !hasFollowUp(settings)),
    alarms,
    stress: modelsOf(settings).length > 0 || isSet("stress.feature", "stress.scan"),
    drift: isSet("diagnostics.reference_path", "diagnostics.reference_where", ...(alarms ? [] : DRIFT)),
  };
}
