import type { JSX } from "preact";
import { studyYaml } from "../../../wasm/engine/settings.ts";
import type { Refused } from "../../../wasm/engine/types.ts";
import { Download } from "../parts/download.tsx";
import { fieldId } from "../parts/field.tsx";
import { Working } from "../parts/progress.tsx";
import type { Desk } from "./desk.ts";
import { Mendable } from "./mends.tsx";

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

export function RunBar({ desk }: { desk: Desk }): JSX.Element {
  const { running, reading, problems, run, word } = desk.state;
  const blocked = desk.obstacle;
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
