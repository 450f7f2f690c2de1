import type { JSX } from "preact";
import { outcomes } from "../../../build/generated/catalogue.ts";
import { baseName } from "../../../wasm/engine/files.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { Report } from "../../../wasm/engine/types.ts";
import { briefHtml, hashOf, reportHtml } from "../../report/html.tsx";
import { reportMarkdown } from "../../report/markdown.ts";
import { Part } from "../../report/parts/findings.tsx";
import type { Desk } from "../check/desk.ts";
import { SaveStudy } from "../check/run-bar.tsx";
import { Download, jsonText, zipped } from "../parts/download.tsx";
import { UpdatedModels } from "./updates.tsx";

/** Asks the engine for the report again, because sharing adds its decision to the report after the run. */
async function currentReport(study: OpenStudy): Promise<Report> {
  return JSON.parse(await (await study.export("report")).text());
}

export const receiptHash = async (study: OpenStudy): Promise<string> =>
  hashOf(await (await study.export("receipt")).text());

export function ReportDownloads({ study }: { study: OpenStudy }): JSX.Element {
  const writtenBy = (write: typeof reportHtml) => async () =>
    write(await currentReport(study), await receiptHash(study), document);
  return (
    <>
      <Download label="Two-page brief" name="evaluation_brief.html" holds="local" make={writtenBy(briefHtml)} />
      <Download primary label="Download the report" name="evaluation.html" holds="local" make={writtenBy(reportHtml)} />
    </>
  );
}

export function Downloads({ desk, report }: { desk: Desk; report: Report }): JSX.Element {
  const { study } = desk;
  const onBundle = Boolean(report.study.bundle?.root);
  return (
    <>
      <Part title="For your own hospital">
        <p class="muted">
          These hold no patient's row, but can hold small counts and the names of your files, columns and groups. To
          send results elsewhere, use <a href="#share">Share</a>.
        </p>
        <div class="buttons">
          <Download
            label="Report as Markdown"
            name="evaluation.md"
            holds="local"
            make={async () => reportMarkdown(await currentReport(study), await receiptHash(study))}
          />
          <Download label="Report as JSON" name="evaluation.json" holds="local" make={() => study.export("report")} />
          <Download label="Receipt" name="evaluation_receipt.json" holds="local" make={() => study.export("receipt")} />
          {onBundle && (
            <Download
              label="Result in Pasteur's form"
              name="comparison.json"
              holds="local"
              make={async () => jsonText(await study.query("pasteur", {}))}
            />
          )}
        </div>
      </Part>
      <Part title={`One row for each ${report.cohort.timeline?.unit ?? "patient"}`}>
        <p class="muted">Look after these as you do the cohort itself.</p>
        <div class="buttons">
          <Download
            label="Predictions as CSV"
            name="predictions.csv"
            holds="patients"
            make={() => study.export("predictions.csv")}
          />
          <Download
            label="Predictions as Parquet"
            name="predictions.parquet"
            holds="patients"
            make={() => study.export("predictions.parquet")}
          />
          {report.stressed.feature && !onBundle && outcomes[report.task].uses.includes("bundle") && (
            <Download
              label="Perturbed rows, as a bundle"
              name="bundle.zip"
              holds="patients"
              make={async () => zipped("bundle", (await study.simulate(desk.settings)).files)}
            />
          )}
        </div>
      </Part>
      <UpdatedModels study={study} report={report} />
      <Part title="To run it again">
        <p class="muted">
          Drop the study into this page with its files, or give it to the command: wardcheck run evaluation.yaml.
        </p>
        <div class="buttons">
          <SaveStudy desk={desk} />
          {desk.state.files
            .filter(({ kind }) => kind === "formula")
            .map(({ path }) => (
              <Download
                key={path}
                label={`Save ${baseName(path)}`}
                name={baseName(path)}
                holds="settings"
                make={() => desk.inbox.contentOf(path)}
              />
            ))}
        </div>
      </Part>
    </>
  );
}
