// The form has every setting of the core. Those not placed by hand appear in their section's collapsed group.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { catalogue } from "../../../build/generated/catalogue.ts";
import { listAt, modelsOf, READING_SETTINGS } from "../../../wasm/engine/settings.ts";
import { OUTCOME_VIEWS } from "../../report/outcomes/index.ts";
import { RISK_WORDS } from "../../report/outcomes/view.ts";
import { Notices } from "../../report/parts/findings.tsx";
import { isWarning } from "../../report/wording.ts";
import { Dialog } from "../dialogs.tsx";
import { useStore } from "../parts/hooks.ts";
import { Criteria } from "./criteria.tsx";
import type { Desk } from "./desk.ts";
import { FileList } from "./file-list.tsx";
import { ASKED_WITH_FOLLOW_UP, FOLLOW_UP, FollowUp, hasFollowUp } from "./follow-up.tsx";
import { ModelList, SHARED_BY_MODELS } from "./model-list.tsx";
import { MONITORING, Monitoring } from "./monitoring.tsx";
import { EventQuestion, ScaleQuestion } from "./questions.tsx";
import { RunBar, SaveStudy } from "./run-bar.tsx";
import { Folded, StudyField, StudyFields } from "./study-field.tsx";
import { Outline, TableView } from "./table-preview.tsx";
import { hasEvents, TIME_COLUMNS, TIMING, Timing } from "./timing.tsx";

const inSection = (...sections: string[]): string[] =>
  catalogue.settings.study.map(({ path }) => path).filter((path) => sections.includes(path.split(".")[0] ?? ""));

const ROWS = ["where", "exclude_incomplete", "missing_outcomes", "per_id", "require_sample_id"].map(
  (key) => `input.${key}`,
);
const JOIN = [
  "input.outcomes_id_column",
  "input.absent_outcome",
  "input.listed_are_events",
  "input.event_where",
  "input.loose_ids",
];
const COLUMNS = ["input.target_column", "input.prediction_column", "input.sample_id_column"];
const ASKED = [
  "evaluation.threshold",
  "input.slice_columns",
  "uncertainty.cluster_column",
  "stress.feature",
  "stress.scan",
];
const DRIFT = ["diagnostics.numeric_metadata", "diagnostics.categorical_metadata", "diagnostics.independent_cohorts"];
const AUDIT = ["input.split_column", "privacy.max_risk"];
const SUBGROUPS = ["input.slice_groups", "input.min_slice_size", "input.metadata_columns"];
const DECIDING = ["capacity", "threshold_table", "reference_groups", "equity_band"].map((key) => `evaluation.${key}`);
const SET_BY_FILES = [
  "input.path",
  "input.compare_path",
  "input.outcomes_path",
  "input.events_path",
  "diagnostics.reference_path",
  "bundle.root",
  "bundle.labels",
  "bundle.targets",
  "bundle.predictions",
];
const PLACED = [
  ...READING_SETTINGS,
  ...ROWS,
  ...JOIN,
  ...TIMING,
  ...MONITORING,
  ...FOLLOW_UP,
  ...COLUMNS,
  ...ASKED,
  ...DRIFT,
  ...AUDIT,
  ...SUBGROUPS,
  ...DECIDING,
  ...SET_BY_FILES,
  "input.derive",
  "uncertainty.method",
];

const restOf = (...sections: string[]): string[] => inSection(...sections).filter((path) => !PLACED.includes(path));

function Independence({ desk }: { desk: Desk }): JSX.Element {
  const declared = desk.state.settings.diagnostics?.independent_cohorts ?? false;
  const answers = [
    [true, "Yes: no patient appears twice, within a cohort or in both"],
    [false, "No, or I am not sure"],
  ] as const;
  return (
    <fieldset>
      <legend>Is every {desk.state.settings.input?.score_time ? "stay" : "row"} a different patient?</legend>
      {answers.map(([value, label]) => (
        <label key={label}>
          <input
            type="radio"
            name="independent"
            checked={declared === value}
            onChange={() => desk.set("diagnostics.independent_cohorts", value)}
          />{" "}
          {label}
        </label>
      ))}
      <small>
        A change gets an interval if you say yes. If patients return in both periods, name the patient column above to
        get one.
      </small>
    </fieldset>
  );
}

function Columns({ desk }: { desk: Desk }): JSX.Element {
  const { preview, settings } = desk.state;
  const hasModels = modelsOf(settings).length > 0;
  const isTimed = hasEvents(settings) || Boolean(settings.input?.score_time);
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
        {" "}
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
            isTimed ? "Names the stay or patient, and may repeat." : "Optional: names each row in lists and downloads."
          }
        />
        {isTimed && <StudyFields desk={desk} paths={TIME_COLUMNS} />}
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
      {!hasEvents(settings) && (
        <Folded
          desk={desk}
          title="A log of scores over time"
          paths={TIMING.filter((path) => !(isTimed && TIME_COLUMNS.includes(path)))}
        />
      )}
      {!follows && <Folded desk={desk} title="Follow-up of different lengths" paths={FOLLOW_UP} />}
      <Folded
        desk={desk}
        title="Task, classes and the scale of scores"
        paths={restOf("input").filter((path) => !(follows && ASKED_WITH_FOLLOW_UP.includes(path)))}
      />
      <ModelList desk={desk} />
    </section>
  );
}

function Questions({ desk }: { desk: Desk }): JSX.Element {
  const { settings, preview } = desk.state;
  const isSet = (paths: string[]): boolean =>
    paths.some((path) => listAt(settings, path).some((value) => value !== "false"));
  const stresses =
    (modelsOf(settings).length > 0 && !settings.bundle?.root) || isSet(["stress.feature", "stress.scan"]);
  const monitors = Boolean(settings.monitor?.by);
  const drifts = isSet(["diagnostics.reference_path", "diagnostics.reference_where", ...(monitors ? [] : DRIFT)]);
  const { thresholdHelp } = preview.outline ? OUTCOME_VIEWS[preview.outline.task] : RISK_WORDS;
  return (
    <section>
      <h2>3. What to ask</h2>
      <div class="fields">
        <StudyField desk={desk} path="evaluation.threshold" help={thresholdHelp} />
        <StudyField
          desk={desk}
          path="input.slice_columns"
          help="Results for each group. Type age:50,65,80 for bands, admitted:month for a trend, or ward+sex to cross two."
        />
        <StudyField
          desk={desk}
          path="uncertainty.cluster_column"
          help={
            settings.input?.score_time
              ? "Only if one patient can have several stays. Without it, each stay is resampled whole."
              : "Only if one patient can have several rows. Without it, intervals would be too narrow."
          }
        />
        {stresses && (
          <StudyField
            desk={desk}
            path="stress.feature"
            help="Optional: one input to look at closely, missing and noisy."
          />
        )}
        {stresses && <StudyField desk={desk} path="stress.scan" />}
      </div>
      {!settings.bundle?.root && (monitors || !hasFollowUp(settings)) && (
        <Monitoring desk={desk} columns={drifts ? [] : DRIFT.slice(0, 2)} />
      )}
      {drifts && (
        <>
          <h3>Against the earlier cohort</h3>
          <div class="fields">
            <Independence desk={desk} />
            <StudyFields desk={desk} paths={DRIFT.slice(0, 2)} />
          </div>
        </>
      )}
      <Folded desk={desk} title="Title and description" paths={restOf("project", "about")} />
      <Criteria desk={desk} />
      <Folded desk={desk} title="Capacity, other thresholds and equity" paths={DECIDING} />
      <Folded desk={desk} title="Metrics and comparisons" paths={restOf("evaluation")} />
      <Folded desk={desk} title="Update a miscalibrated model" paths={restOf("update")} />
      <Folded desk={desk} title="Subgroups and the cohort table" paths={SUBGROUPS} />
      <Folded desk={desk} title="Intervals" paths={restOf("uncertainty")} />
      <Folded desk={desk} title="Stress tests" paths={restOf("stress")} />
      <Folded desk={desk} title="Drift" paths={restOf("diagnostics")} />
      {monitors && <Folded desk={desk} title="What raises an alarm" paths={restOf("monitor")} />}
      <Folded desk={desk} title="Settings for all models" paths={SHARED_BY_MODELS} />
      <Folded desk={desk} title="Membership audit" paths={AUDIT} />

      {desk.state.problems.some(({ setting }) => setting.startsWith("privacy")) && (
        <Folded desk={desk} title="Sharing" paths={restOf("privacy")} />
      )}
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
        {desk.hasCohort && <Questions desk={desk} />}
      </fieldset>
      <RunBar desk={desk} />
    </div>
  );
}
