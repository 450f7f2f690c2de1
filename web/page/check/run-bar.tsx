import type { JSX } from "preact";
import { modelsOf, studyYaml } from "../../../wasm/engine/settings.ts";
import type { Refused } from "../../../wasm/engine/types.ts";
import { Download } from "../parts/download.tsx";
import { fieldId } from "../parts/field.tsx";
import { Working } from "../parts/progress.tsx";
import { modelsWith } from "./contracts.ts";
import type { Desk } from "./desk.ts";
import { Mendable } from "./mends.tsx";
import { roleOf } from "./roles.ts";

export function SaveStudy({ desk }: { desk: Desk }): JSX.Element {
  return (
    <Download
      label="Save the study"
      name="evaluation.yaml"
      holds="settings"
      onSaved={() => desk.markSaved()}
      make={async () => studyYaml(await desk.study.complete(desk.settings))}
    />
  );
}

const hasField = ({ setting }: Pick<Refused, "setting">): boolean => document.getElementById(fieldId(setting)) !== null;

function showField(path: string): void {
  const field = document.getElementById(fieldId(path));
  field?.closest("details")?.setAttribute("open", "");
  field?.scrollIntoView({ block: "center" });
  field?.focus({ preventScroll: true });
}

/** Says what a run must wait for. It would otherwise go on without a file that the user meant it to use. */
function obstacleOn(desk: Desk): string | undefined {
  const { files, settings, clash, draft } = desk.state;
  if (draft) return "A formula is open in the editor. Use it, or discard the changes.";
  if (clash) return "Say what to do with the files that have the same name.";
  for (const { kind, path } of files.filter(({ isAside }) => !isAside)) {
    if (kind === "refused") return `${path} has a mistake. Correct it and add it again, or remove it.`;
    if (kind === "table" && !roleOf(settings, path)) return `Say what ${path} is, or remove it.`;
    if (kind === "contract" && modelsOf(settings).length > 0 && modelsWith(settings, path).length === 0)
      return `Say which model ${path} describes, or remove it.`;
  }
  return desk.hasCohort ? undefined : "Add the cohort's table to go on.";
}

export function RunBar({ desk }: { desk: Desk }): JSX.Element {
  const { running, reading, problems, run, word } = desk.state;
  const blocked = obstacleOn(desk);
  const start = async (): Promise<void> => {
    if (await desk.run()) location.hash = "summary";
  };
  const startWithoutScan = (): Promise<void> => {
    desk.set("stress.scan", false);
    return start();
  };
  const otherWays = ({ setting }: Refused): JSX.Element | false =>
    hasField({ setting }) && (
      <>
        <button type="button" class="link" onClick={() => showField(setting)}>
          Show the setting
        </button>
        {setting.endsWith("null_fill") && desk.settings.stress?.scan && !desk.settings.stress.feature && (
          <button type="button" class="link" onClick={startWithoutScan}>
            Or run without the scan
          </button>
        )}
      </>
    );
  return (
    <div class="run-bar">
      {word && <p role="status">{word}</p>}
      {blocked && !running && (
        <p class="muted" role="alert">
          {blocked}
        </p>
      )}
      {!blocked && !running && problems.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, so the keyboard must be able to reach it
        <section class="problems" aria-label="Problems" tabIndex={0}>
          {problems.length > 1 && <b>{problems.length} things to mend</b>}
          {problems.map((problem) => (
            <Mendable key={problem.message} desk={desk} problem={problem} isEcho={hasField(problem)}>
              {otherWays(problem)}
            </Mendable>
          ))}
        </section>
      )}
      <div class="buttons">
        {/* Run keeps its place during a run, so that the second click of a double-click cannot land on Cancel. */}
        <button type="button" class="primary" disabled={Boolean(blocked)} aria-disabled={running} onClick={start}>
          Run
        </button>
        {running && (
          <button type="button" onClick={() => desk.cancel()}>
            Cancel
          </button>
        )}
        {run && <a href="#summary">Back to the results</a>}
        {running || reading ? <Working progress={desk.progress} /> : <SaveStudy desk={desk} />}
      </div>
    </div>
  );
}
