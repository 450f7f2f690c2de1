// The user sets a policy, reviews the release and saves the ledger. Only then can the release be downloaded.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { settingAt, studyYaml } from "../../../wasm/engine/settings.ts";
import type { Release, Report } from "../../../wasm/engine/types.ts";
import { withoutFlags } from "../../report/format.ts";
import { withheldGrid } from "../../report/grids/provenance.ts";
import { NOT_PROVED, publicGrids } from "../../report/grids/public.ts";
import { publicMarkdown } from "../../report/markdown.ts";
import { Part } from "../../report/parts/findings.tsx";
import { Table } from "../../report/parts/table.tsx";
import { describe } from "../check/described.ts";
import type { Desk } from "../check/desk.ts";
import { Folded } from "../check/study-field.tsx";
import { Download, jsonText } from "../parts/download.tsx";
import { type Chosen, FilePicker, only } from "../parts/drop-zone.tsx";
import { Field } from "../parts/field.tsx";
import { useAction, useAnswer } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";
import { Verbatim } from "../parts/verbatim.tsx";
import { readLoose } from "../parts/yaml-field.tsx";
import { namesOf } from "../results/picker.tsx";
import { NEW_POLICY, type Policy, PolicyForm } from "./policy-form.tsx";

const PRIVACY = ["privacy.epsilon", "privacy.sensitivity", "privacy.mode"];

function Decision({ decision }: Pick<Release, "decision">): JSX.Element {
  const allowed = decision.decision === "allow";
  return (
    <p class={allowed ? "outline" : "problem"} role="status">
      <b>{allowed ? "Allowed." : "Nothing leaves."}</b> {withoutFlags(decision.explanation)}
    </p>
  );
}

function Ledger({ desk }: { desk: Desk }): JSX.Element {
  const [release, setRelease] = useState<Release>();
  const [saved, setSaved] = useState(false);
  const { problem, attempt } = useAction();
  const record = (read: () => Promise<string | null>): Promise<void> =>
    attempt(async () => {
      setRelease(undefined);
      setSaved(false);
      const ledger = await read();
      setRelease(await desk.study.recordRelease(ledger, desk.state.ledger));
    });
  const fromFile = (chosen: Chosen): Promise<void> => record(() => only(chosen)[1].text());
  const kept = desk.state.ledger;
  return (
    <>
      <Part title="3. Record it in your ledger">
        <p class="muted">
          The ledger is a file that you keep. It lists what has left, so that a slightly changed result cannot follow
          without review.
        </p>
        <div class="buttons">
          {kept && (
            <button type="button" onClick={() => record(async () => kept)}>
              Go on with the ledger just saved
            </button>
          )}
          <FilePicker label="Choose your ledger" onChosen={fromFile} />
          <button type="button" onClick={() => record(async () => null)}>
            Start a new ledger
          </button>
        </div>
        <Problem message={problem} />
        {release && !release.receipt && <Decision decision={release.decision} />}
      </Part>
      {release?.receipt && (
        <Part title="4. Save the ledger, then the release">
          <div class="buttons">
            <Download
              label="Save the ledger"
              name="release-ledger.json"
              holds="record"
              primary={!saved}
              make={() => release.ledger}
              onSaved={() => {
                desk.keepLedger(release.ledger);
                setSaved(true);
              }}
            />
            <Download
              label="Save the release"
              name="evaluation_receipt.shareable.json"
              holds="release"
              primary={saved}
              disabled={!saved}
              make={() => release.receipt}
            />
            <Download
              label="Save it as Markdown"
              name="evaluation_receipt.shareable.md"
              holds="release"
              disabled={!saved}
              make={() => publicMarkdown(release.receipt)}
            />
          </div>
          {saved && (
            <details class="folded">
              <summary>The release's file, in full</summary>
              <Verbatim label="The release" text={release.receipt} />
            </details>
          )}
          <p class="footnote">
            Send the JSON file to your coordinator. To sign it first, see <a href="#pool">Pool sites</a>. {NOT_PROVED}
          </p>
        </Part>
      )}
    </>
  );
}

function Proposal({ desk, report }: { desk: Desk; report: Report }): JSX.Element {
  const { release, privacy } = desk.state.settings;
  const asked = JSON.stringify([release, privacy]);
  const { value, problem } = useAnswer(
    async () => ({ asked, ...(await desk.study.proposeRelease(desk.settings)) }),
    [report, asked],
  );
  const evaluation = value?.evaluation && JSON.parse(value.evaluation);
  return (
    <>
      <Part title="2. See what would leave">
        <Problem message={problem} />
        {value && <Decision decision={value.decision} />}
        {evaluation && publicGrids(evaluation).map((grid, i) => <Table key={i} grid={grid} />)}
        <Table grid={withheldGrid({ release: value?.decision })} />
        {evaluation && value?.decision.withheld.length === 0 && <p>Nothing that the policy asks for is withheld.</p>}
        {evaluation && (
          <details class="folded">
            <summary>The exact figures</summary>
            <p class="footnote">
              Beside them go the policy's name and benchmark, the date, the version, any audit's level and, if you
              included it, the model's digest.
            </p>
            <Verbatim label="The exact figures" text={jsonText(evaluation)} />
          </details>
        )}
      </Part>
      {evaluation && value?.asked === asked && <Ledger key={asked} desk={desk} />}
    </>
  );
}

export function Share({ desk, report }: { desk: Desk; report: Report }): JSX.Element {
  const { settings } = desk.state;
  const policy = typeof settings.release === "object" ? settings.release : undefined;
  const { problem, attempt } = useAction();
  const setPolicy = (changed: unknown): void => desk.set("release", changed);
  const open = (chosen: Chosen): Promise<void> =>
    attempt(async () => {
      // The old policy is cleared first, so that it does not stay in force if this file fails to open.
      setPolicy(undefined);
      setPolicy((await readLoose(desk.study, ...only(chosen))) ?? "It is empty.");
    });
  const audited = report.models.some(({ membership_audit }) => membership_audit);
  const modelSetting = describe("privacy.release_model");
  return (
    <>
      <p class="muted">
        Only a small summary can leave, and only what a policy approves: no patient rows, IDs, file names, curves or
        free text. The page sends nothing. You save a file and pass it on.
      </p>
      <Part title="1. Choose a policy">
        <div class="buttons">
          {!policy && (
            <button
              type="button"
              class="primary"
              onClick={() => setPolicy({ ...NEW_POLICY, require_privacy_audit: audited })}
            >
              Build a policy
            </button>
          )}
          <FilePicker label="Open a policy" onChosen={open} />
          {policy && (
            <Download
              label="Save the policy"
              name="release-policy.yaml"
              holds="settings"
              make={() => studyYaml(policy)}
            />
          )}
        </div>
        <Problem message={problem} />
        {policy && (
          <>
            {report.models.length > 1 && (
              <div class="fields">
                <Field
                  setting={modelSetting}
                  options={namesOf(report.models)}
                  value={settingAt(settings, modelSetting.path)}
                  onChange={(name) => desk.set(modelSetting.path, name)}
                />
              </div>
            )}
            <PolicyForm
              policy={policy as Policy}
              onChange={setPolicy}
              subgroups={report.subgroups}
              features={Object.keys(report.models[0]?.degradation_summary?.distributions ?? {})}
            />
            <Folded desk={desk} title="Added noise" paths={PRIVACY} />
          </>
        )}
      </Part>
      {settings.release !== undefined && <Proposal desk={desk} report={report} />}
    </>
  );
}
