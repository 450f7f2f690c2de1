import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { listAt, modelsOf, READING_SETTINGS } from "../../../wasm/engine/settings.ts";
import { Notices } from "../../report/parts/findings.tsx";
import { isWarning } from "../../report/wording.ts";
import { Dialog } from "../dialogs.tsx";
import { useStore } from "../parts/hooks.ts";
import type { Desk } from "./desk.ts";
import { FileList } from "./file-list.tsx";
import { ASKED_WITH_FOLLOW_UP, FOLLOW_UP, FollowUp, hasFollowUp } from "./follow-up.tsx";
import { ModelList } from "./model-list.tsx";
import { JOIN, ROWS, restOf } from "./places.ts";
import { EventQuestion, ScaleQuestion } from "./questions.tsx";
import { relevanceOf } from "./relevance.ts";
import { RunBar, SaveStudy } from "./run-bar.tsx";
import { Folded, StudyField, StudyFields } from "./study-field.tsx";
import { Outline, TableView } from "./table-preview.tsx";
import { hasEvents, isTimed, TIME_COLUMNS, TIMING, Timing } from "./timing.tsx";
import { WhatToAsk } from "./what-to-ask.tsx";

function Columns({ desk }: { desk: Desk }): JSX.Element {
  const { preview, settings } = desk.state;
  const hasModels = modelsOf(settings).length > 0;
  const timed = isTimed(settings);
  const { dates, oneRisk } = relevanceOf(desk);
  const follows = hasFollowUp(settings);
  const joins =
    !hasEvents(settings) &&
    ["input.outcomes_path", "input.outcomes_sheet", ...JOIN].some((path) =>
      listAt(settings, path).some((value) => value !== "false"),
    );
  const asksOutcome =
    !(settings.input?.listed_are_events || hasEvents(settings)) || listAt(settings, "input.target_column").length > 0;
  return (
    <section>
      <h2>2. Columns</h2>
      <div class="fields">
        {asksOutcome && (
          <StudyField
            desk={desk}
            path="input.target_column"
            help={
              follows
                ? "How each patient's follow-up ended."
                : "What happened to each patient. Add more only if a model predicts several outcomes."
            }
          />
        )}
        <StudyField
          desk={desk}
          path="input.prediction_column"
          help={
            hasModels
              ? "Optional: scores already in the table, to compare with the models."
              : "Each is checked as one model. Or add an ONNX model or a formula above."
          }
        />
        <StudyField
          desk={desk}
          path="input.sample_id_column"
          help={
            timed ? "Names the stay or patient, and may repeat." : "Optional: names each row in lists and downloads."
          }
        />
        {timed && <StudyFields desk={desk} paths={TIME_COLUMNS} />}
        {joins && <StudyFields desk={desk} paths={JOIN} />}
        {settings.bundle?.root && <StudyFields desk={desk} paths={restOf("bundle")} />}
      </div>
      <ScaleQuestion desk={desk} />
      {preview.event_kinds.map((found) => (
        <EventQuestion key={found.column} desk={desk} found={found} />
      ))}
      {hasEvents(settings) && <Timing desk={desk} />}
      {follows && <FollowUp desk={desk} />}
      {preview.outline && <Outline outline={preview.outline} isStale={desk.state.isStale} />}
      <Notices title="Worth knowing" notices={preview.outline?.notices.filter(isWarning) ?? []} />
      {Object.entries(preview.tables).map(([role, table]) => (
        <TableView key={role} table={table} />
      ))}
      <Folded desk={desk} title="Correct how the file was read" paths={READING_SETTINGS} />
      <Folded desk={desk} title="Work out a new column" paths={["input.derive"]} />
      <Folded desk={desk} title="Which rows to keep" paths={ROWS} />
      {!hasEvents(settings) && (dates || timed) && (
        <Folded
          desk={desk}
          title="A log of scores over time"
          paths={TIMING.filter((path) => !(timed && TIME_COLUMNS.includes(path)))}
        />
      )}
      {!follows && oneRisk && <Folded desk={desk} title="Follow-up of different lengths" paths={FOLLOW_UP} />}
      <Folded
        desk={desk}
        title="Task, classes and the scale of scores"
        paths={restOf("input").filter((path) => !(follows && ASKED_WITH_FOLLOW_UP.includes(path)))}
      />
      <ModelList desk={desk} />
    </section>
  );
}

function StartAgain({ desk }: { desk: Desk }): JSX.Element {
  const [asks, setAsks] = useState(false);
  const { isUnsaved, draft, run, isExample } = desk.state;
  const hasWork = isUnsaved || draft || (run && !isExample);
  return (
    <>
      <button type="button" onClick={() => (hasWork ? setAsks(true) : desk.clear())}>
        Start again
      </button>
      {asks && (
        <Dialog title="Start again?" closing="Keep working" onClose={() => setAsks(false)}>
          <p>The page keeps nothing: your settings and results will be gone, unless you have downloaded them.</p>
          <div class="buttons">
            <SaveStudy desk={desk} />
            <button type="button" onClick={() => desk.clear()}>
              Discard and start again
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function Setup({ desk }: { desk: Desk }): JSX.Element {
  const { settings, running } = useStore(desk);
  useEffect(() => desk.ensurePreview(), [desk]);
  return (
    <div class="setup">
      <div class="heading">
        <h1>{settings.project || "Set up the check"}</h1>
        <StartAgain desk={desk} />
      </div>
      {/* The form is locked during a run, so that the results are always those of the settings shown. */}
      <fieldset class="form" disabled={running}>
        <section>
          <h2>1. Files</h2>
          <FileList desk={desk} />
        </section>
        {desk.hasCohort && <Columns desk={desk} />}
        {desk.hasCohort && <WhatToAsk desk={desk} />}
      </fieldset>
      <RunBar desk={desk} />
    </div>
  );
}
