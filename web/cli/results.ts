// Runs a study and writes its report, receipts and release.
import { rm } from "node:fs/promises";
import { dirname, extname, join, relative, resolve } from "node:path";
import { parseHTML } from "linkedom";
import { type ExportKind, type OpenStudy, Refusal, type Report, type StudySettings } from "../../wasm/engine/node.ts";
import { mapPaths, studyYaml } from "../../wasm/engine/settings.ts";
import { reportHtml } from "../report/html.tsx";
import { publicMarkdown, reportMarkdown } from "../report/markdown.ts";
import { releaseThroughLedger } from "./ledger.ts";
import { type Content, identity, inputsOf, realFolder, refuseToOverwrite, writeAll } from "./output.ts";
import { summaryOf } from "./summary.ts";
import { EXIT, say, showNotices, withProgress } from "./terminal.ts";

export const DEFAULT_FOLDER = "reports/evaluation";

export interface Destinations {
  outputDir?: string;
  predictionsOut?: string;
  ledger?: string;
}

/** Charts are drawn into a document, and Node has none of its own. */
export function drawingDocument(): Document {
  return parseHTML("<!doctype html><html><body></body></html>").document as unknown as Document;
}

/** The text of a study whose paths are relative to `folder`, for saving as `file`. */
export async function studyFile(completed: StudySettings, folder: string, file: string): Promise<string> {
  const home = await realFolder(dirname(file));
  return studyYaml(mapPaths(completed, (path) => relative(home, resolve(folder, path)) || "."));
}

/** Asked before the run, so that a misnamed file costs no wait. */
export function predictionsKind({ predictionsOut }: Destinations): ExportKind | undefined {
  if (predictionsOut === undefined) return undefined;
  const kind = `predictions${extname(predictionsOut).toLowerCase()}`;
  if (kind === "predictions.csv" || kind === "predictions.parquet") return kind;
  throw new Refusal(`--predictions-out takes a name that ends in .csv or .parquet, and was given ${predictionsOut}.`);
}

export function exitCodeOf(report: Report): number {
  const status = report.quality_gate?.status ?? "pass";
  return { pass: EXIT.done, fail: EXIT.failed, investigate: EXIT.refused }[status];
}

/** Writes the files of the study's last run, and returns the report as written. */
export async function writeReport(
  study: OpenStudy,
  settings: StudySettings,
  destinations: Destinations,
  sourceFile?: string,
): Promise<Report> {
  const folder = sourceFile ? dirname(sourceFile) : ".";
  const at = (name: string): string => join(destinations.outputDir ?? DEFAULT_FOLDER, name);
  const inputs = await inputsOf(study, folder);
  const ledger = destinations.ledger ?? at("release-ledger.json");
  const shareable = { json: at("evaluation_receipt.shareable.json"), markdown: at("evaluation_receipt.shareable.md") };
  const local = {
    json: at("evaluation.json"),
    html: at("evaluation.html"),
    markdown: at("evaluation.md"),
    receipt: at("evaluation_receipt.json"),
  };
  const savedStudy = at("evaluation.yaml");
  const isItsOwnStudy = sourceFile !== undefined && (await identity(sourceFile)) === (await identity(savedStudy));
  const outputs = [...Object.values(local), ...Object.values(shareable), ...(isItsOwnStudy ? [] : [savedStudy])];
  if (outputs.some((path) => resolve(path) === resolve(ledger)))
    throw new Refusal(`The ledger cannot be ${ledger}, which the report is written to.`);
  await refuseToOverwrite(inputs, [...outputs, ledger]);

  const removeRelease = async (): Promise<void> => {
    for (const path of Object.values(shareable)) await rm(path, { force: true }).catch(() => {});
  };
  // An earlier run's release must not pass for this one's.
  await removeRelease();
  await releaseThroughLedger(
    study,
    settings,
    ledger,
    (receipt) =>
      new Map([
        [shareable.markdown, publicMarkdown(receipt)],
        [shareable.json, receipt],
      ]),
  );

  const text = await (await study.export("report")).text();
  const report: Report = JSON.parse(text);
  const files = new Map<string, Content>([
    [local.json, text],
    [local.html, reportHtml(report, drawingDocument())],
    [local.markdown, reportMarkdown(report)],
    [local.receipt, await study.export("receipt")],
  ]);
  if (!isItsOwnStudy) files.set(savedStudy, await studyFile(await study.complete(settings), folder, savedStudy));
  try {
    await writeAll(files, inputs);
  } catch (error) {
    // A run that ends in an error releases nothing.
    await removeRelease();
    throw error;
  }
  return report;
}

export async function writePredictions(study: OpenStudy, destinations: Destinations, folder = "."): Promise<void> {
  const kind = predictionsKind(destinations);
  if (!kind || !destinations.predictionsOut) return;
  await writeAll(
    new Map([[destinations.predictionsOut, await study.export(kind, withProgress)]]),
    await inputsOf(study, folder),
  );
}

export async function runAndWrite(
  study: OpenStudy,
  settings: StudySettings,
  destinations: Destinations,
  sourceFile?: string,
): Promise<void> {
  predictionsKind(destinations);
  showNotices((await study.run(settings, withProgress)).notices);
  await writePredictions(study, destinations, sourceFile && dirname(sourceFile));
  const report = await writeReport(study, settings, destinations, sourceFile);
  say(summaryOf(report));
  const at = (name: string): string => join(destinations.outputDir ?? DEFAULT_FOLDER, name);
  say(`\nThe report is ${at("evaluation.html")}`);
  if (report.release?.decision === "allow") say(`The file to share is ${at("evaluation_receipt.shareable.json")}`);
  if (destinations.predictionsOut) say(`Each patient's scores are in ${destinations.predictionsOut}`);
  process.exitCode = exitCodeOf(report);
}
