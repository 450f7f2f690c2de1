import type { JSX } from "preact";
import { baseName } from "../../../wasm/engine/files.ts";
import { studyYaml } from "../../../wasm/engine/settings.ts";
import { withoutFlags } from "../../report/format.ts";
import { Download } from "../parts/download.tsx";
import { fieldId } from "../parts/field.tsx";
import { Working } from "../parts/progress.tsx";
import type { Desk } from "./desk.ts";

export function SaveStudy({ desk }: { desk: Desk }): JSX.Element {
  return (
    <Download
      label="Save the study"
      name="evaluation.yaml"
      holds="settings"
      make={async () => studyYaml(await desk.study.complete(desk.settings))}
    />
  );
}

function showField(path: string): void {
  const field = document.getElementById(fieldId(path));
  field?.closest("details")?.setAttribute("open", "");
  field?.scrollIntoView({ block: "center" });
  field?.focus({ preventScroll: true });
}

function obstacle(desk: Desk): string | undefined {
  const [table] = desk.tablesWithoutRole;
  if (table) return `Say what ${baseName(table)} is, or remove it.`;
  return desk.hasCohort ? undefined : "Add the cohort's table to go on.";
}

export function RunBar({ desk }: { desk: Desk }): JSX.Element {
  const { running, reading, refusal, run } = desk.state;
  const blocked = obstacle(desk);
  const message = blocked ?? refusal?.message;
  const hasField = !blocked && refusal && document.getElementById(fieldId(refusal.setting));
  const start = async (): Promise<void> => {
    if (await desk.run()) location.hash = "summary";
  };
  const startWithoutScan = (): Promise<void> => {
    desk.set("stress.scan", false);
    return start();
  };
  return (
    <div class="run-bar">
      {message && !running && (
        <p class={blocked ? "muted" : "problem"} role={hasField ? undefined : "alert"}>
          {withoutFlags(message)}{" "}
          {hasField && (
            <button type="button" class="link" onClick={() => showField(refusal.setting)}>
              Show the setting
            </button>
          )}{" "}
          {refusal?.setting.endsWith("null_fill") && desk.settings.stress?.scan && !desk.settings.stress.feature && (
            <button type="button" class="link" onClick={startWithoutScan}>
              Or run without the scan
            </button>
          )}
        </p>
      )}
      <div class="buttons">
        <button
          type="button"
          class={running ? undefined : "primary"}
          disabled={Boolean(blocked)}
          onClick={() => (running ? desk.cancel() : start())}
        >
          {running ? "Cancel" : "Run"}
        </button>
        {run && <a href="#summary">Back to the results</a>}
        {running || reading ? <Working progress={desk.progress} /> : <SaveStudy desk={desk} />}
      </div>
    </div>
  );
}
