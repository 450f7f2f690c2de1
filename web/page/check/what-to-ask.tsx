// The last part of the form. It asks what the files make relevant, and folds the rest away.
import type { JSX } from "preact";
import { OUTCOME_VIEWS } from "../../report/outcomes/index.ts";
import { RISK_WORDS } from "../../report/outcomes/view.ts";
import { Criteria } from "./criteria.tsx";
import type { Desk } from "./desk.ts";
import { FOLLOW_UP, hasFollowUp } from "./follow-up.tsx";
import { SHARED_BY_MODELS } from "./model-list.tsx";
import { MONITORING, Monitoring } from "./monitoring.tsx";
import { AUDIT, DECIDING, DRIFT, restOf, SUBGROUPS } from "./places.ts";
import { relevanceOf } from "./relevance.ts";
import { Fold, Folded, StudyField, StudyFields } from "./study-field.tsx";
import { isTimed, TIMING } from "./timing.tsx";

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

interface Group {
  title: string;
  paths: string[];
  isRelevant: boolean;
}

function groupsOf(desk: Desk): Group[] {
  const { settings, problems } = desk.state;
  const { threshold, oneRisk, dates, monitoring, alarms, stress } = relevanceOf(desk);
  const group = (title: string, paths: string[], isRelevant = false): Group => ({ title, paths, isRelevant });
  // These have a place of their own higher up, whenever they are relevant.
  const unplaced = [
    !threshold && group("A decision threshold", ["evaluation.threshold"]),
    !dates && !isTimed(settings) && group("A log of scores over time", TIMING),
    !oneRisk && !hasFollowUp(settings) && group("Follow-up of different lengths", FOLLOW_UP),
    !monitoring && group("Monitoring", MONITORING),
    problems.some(({ setting }) => setting.startsWith("privacy")) && group("Sharing", restOf("privacy")),
  ];
  return [
    group("Capacity, other thresholds and equity", DECIDING, oneRisk),
    group("Update a miscalibrated model", restOf("update"), oneRisk),
    group("Metrics and comparisons", restOf("evaluation")),
    group("Subgroups and the cohort table", SUBGROUPS),
    group("Intervals", restOf("uncertainty")),
    group("Stress tests", restOf("stress"), stress),
    group("Drift", restOf("diagnostics"), dates || Boolean(settings.diagnostics?.reference_path)),
    group("What raises an alarm", restOf("monitor"), alarms),
    group("Settings for all models", SHARED_BY_MODELS),
    group("Membership audit", AUDIT),
    ...unplaced.filter((one) => one !== false),
  ];
}

function Groups({ desk }: { desk: Desk }): JSX.Element {
  const groups = groupsOf(desk);
  const others = groups.filter(({ isRelevant }) => !isRelevant);
  const folded = ({ title, paths }: Group): JSX.Element => (
    <Folded key={title} desk={desk} title={title} paths={paths} />
  );
  return (
    <>
      {groups.filter(({ isRelevant }) => isRelevant).map(folded)}
      <Fold desk={desk} title="Other settings" paths={others.flatMap(({ paths }) => paths)}>
        {others.map(folded)}
      </Fold>
    </>
  );
}

export function WhatToAsk({ desk }: { desk: Desk }): JSX.Element {
  const { settings, preview } = desk.state;
  const { threshold, monitoring, stress, drift } = relevanceOf(desk);
  const stresses = stress && (!settings.bundle?.root || Boolean(settings.stress?.feature || settings.stress?.scan));
  const { thresholdHelp } = preview.outline ? OUTCOME_VIEWS[preview.outline.task] : RISK_WORDS;
  return (
    <section>
      <h2>3. What to ask</h2>
      <div class="fields">
        {threshold && <StudyField desk={desk} path="evaluation.threshold" help={thresholdHelp} />}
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
      {monitoring && <Monitoring desk={desk} columns={drift ? [] : DRIFT.slice(0, 2)} />}
      {drift && (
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
      <Groups desk={desk} />
    </section>
  );
}
