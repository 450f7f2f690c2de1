// Runs a study and writes its report, receipts and release.
import { dirname, extname, join, relative, resolve } from "node:path";
import { parseHTML } from "linkedom";
import { type ExportKind, type OpenStudy, Refusal, type Report, type StudySettings } from "../../wasm/engine/node.ts";
import { mapPaths, studyYaml } from "../../wasm/engine/settings.ts";
import { mayBeUpdated, UPDATE_BY_COMMAND } from "../report/analyses/update/offer.ts";
import { briefHtml, hashOf, reportHtml } from "../report/html.tsx";
import { publicMarkdown, reportMarkdown } from "../report/markdown.ts";
import { releaseThroughLedger } from "./ledger.ts";
import { identity, inputsOf, realFolder, refuseToOverwrite } from "./output.ts";
import { summaryOf } from "./summary.ts";
import { EXIT, say, showNotices, withProgress } from "./terminal.ts";
import { type Content, checkDestinations, Transaction } from "./transaction.ts";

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

function predictionsKind({ predictionsOut }: Destinations): ExportKind | undefined {
  if (predictionsOut === undefined) return undefined;
  const kind = `predictions${extname(predictionsOut).toLowerCase()}`;
  if (kind === "predictions.csv" || kind === "predictions.parquet") return kind;
  throw new Refusal(`--predictions-out takes a name that ends in .csv or .parquet, and was given ${predictionsOut}.`);
}

export function exitCodeOf(report: Report): number {
  const status = report.quality_gate?.status ?? "pass";
  return { pass: EXIT.done, fail: EXIT.failed, investigate: EXIT.refused }[status];
}

interface Places {
  ledger: string;
  report: Record<"json" | "html" | "brief" | "markdown" | "receipt" | "study", string>;
  release: Record<"markdown" | "json", string>;
}

function placesFor({
  outputDir = DEFAULT_FOLDER,
  ledger = join(outputDir, "release-ledger.json"),
}: Destinations): Places {
  const at = (name: string): string => join(outputDir, name);
  return {
    ledger,
    report: {
      json: at("evaluation.json"),
      html: at("evaluation.html"),
      brief: at("evaluation_brief.html"),
      markdown: at("evaluation.md"),
      receipt: at("evaluation_receipt.json"),
      study: at("evaluation.yaml"),
    },
    release: { markdown: at("evaluation_receipt.shareable.md"), json: at("evaluation_receipt.shareable.json") },
  };
}

/** Refuses, before the run, any place that its results could not be written to. */
export async function checkResultPlaces(
  settings: StudySettings,
  destinations: Destinations,
  withReport = true,
): Promise<void> {
  predictionsKind(destinations);
  const { ledger, report, release } = placesFor(destinations);
  const outputs = withReport ? [...Object.values(report), ...Object.values(release)] : [];
  if (outputs.some((path) => resolve(path) === resolve(ledger)))
    throw new Refusal(`The ledger cannot be ${ledger}, which the report is written to.`);
  // A ledger that cannot be read only blocks the release, so it is the place for its lock that is tried.
  if (withReport && settings?.release) outputs.push(`${ledger}.lock`);
  await checkDestinations([...outputs, ...(destinations.predictionsOut ? [destinations.predictionsOut] : [])]);
}

/** Gives each patient's scores as a file, if they were asked for. */
export async function predictionsFile(study: OpenStudy, destinations: Destinations): Promise<Map<string, Content>> {
  const kind = predictionsKind(destinations);
  return new Map(
    kind && destinations.predictionsOut ? [[destinations.predictionsOut, await study.export(kind, withProgress)]] : [],
  );
}

/** A model's weights may be in the folder already, and an earlier run's update must not pass for this one's. */
async function writeUpdatedModels(
  study: OpenStudy,
  folder: string,
  inputs: string[],
  transaction: Transaction,
): Promise<void> {
  const read = new Set(await Promise.all(inputs.map(identity)));
  const isInput = async (name: string): Promise<boolean> => read.has(await identity(join(folder, name)));
  const updated = await study.updatedModels();
  for (const [name, content] of new Map(updated.flatMap(({ files }) => [...files]))) {
    if (name.includes(".updated.") || !(await isInput(name))) await transaction.write(join(folder, name), content);
  }
  for (const name of updated.flatMap(({ outdated }) => outdated)) {
    if (!(await isInput(name))) await transaction.remove(join(folder, name));
  }
}

/** Writes the files of the study's last run together with `others`, and returns the report as written. */
export async function writeReport(
  study: OpenStudy,
  settings: StudySettings,
  destinations: Destinations,
  others: Map<string, Content>,
  sourceFile?: string,
): Promise<Report> {
  const folder = sourceFile ? dirname(sourceFile) : ".";
  const inputs = await inputsOf(study, folder);
  const { ledger, report: local, release } = placesFor(destinations);
  const isItsOwnStudy = sourceFile !== undefined && (await identity(sourceFile)) === (await identity(local.study));
  await refuseToOverwrite(inputs, [ledger]);
  return Transaction.run(inputs, async (files) => {
    const receipt = await releaseThroughLedger(study, settings, ledger, files);
    if (receipt) {
      await files.write(release.markdown, publicMarkdown(receipt));
      await files.write(release.json, receipt);
    }
    // An earlier run's release must not pass for this one's.
    for (const path of receipt ? [] : Object.values(release)) await files.remove(path);
    const text = await (await study.export("report")).text();
    const report: Report = JSON.parse(text);
    await files.write(local.json, text);
    const ownReceipt = await (await study.export("receipt")).text();
    const hash = hashOf(ownReceipt);
    await files.write(local.html, reportHtml(report, hash, drawingDocument()));
    await files.write(local.brief, briefHtml(report, hash, drawingDocument()));
    await files.write(local.markdown, reportMarkdown(report, hash));
    await files.write(local.receipt, ownReceipt);
    if (!isItsOwnStudy)
      await files.write(local.study, await studyFile(await study.complete(settings), folder, local.study));
    for (const [path, content] of others) await files.write(path, content);
    await writeUpdatedModels(study, dirname(local.json), inputs, files);
    return report;
  });
}

export async function runAndWrite(
  study: OpenStudy,
  settings: StudySettings,
  destinations: Destinations,
  sourceFile?: string,
): Promise<void> {
  study.startWorkers();
  await checkResultPlaces(settings, destinations);
  showNotices((await study.run(settings, withProgress)).notices);
  const report = await writeReport(
    study,
    settings,
    destinations,
    await predictionsFile(study, destinations),
    sourceFile,
  );
  say(summaryOf(report));
  const places = placesFor(destinations);
  say(`\nThe report is ${places.report.html}`);
  say(`The two-page brief is ${places.report.brief}`);
  if (report.release?.decision === "allow") say(`The file to share is ${places.release.json}`);
  if (report.models.some(({ update }) => update?.handover))
    say(`Each updated model is beside it, with ".updated" in its name.`);
  else if (mayBeUpdated(report).length > 0) say(UPDATE_BY_COMMAND);
  if (destinations.predictionsOut) say(`Each patient's scores are in ${destinations.predictionsOut}`);
  process.exitCode = exitCodeOf(report);
}
