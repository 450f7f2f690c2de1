// Reads the files that a study names into the core, each once for as long as it and its reading settings stay the same.

import type { Core } from "./core.ts";
import { sha256 } from "./crypto.ts";
import { baseName, beside, type Files, refuseUnreadable, type StudyFile } from "./files.ts";
import { release } from "./memory.ts";
import { readModel } from "./onnx/graph.ts";
import { decodeDocument, formulaJson } from "./readers/document.ts";
import { readParquet } from "./readers/parquet.ts";
import { readText } from "./readers/text.ts";
import { readWorkbook } from "./readers/workbook.ts";
import { problemsOf, Refusal, reading, refuseFile } from "./refusal.ts";
import { READING_SETTINGS, settingAt } from "./settings.ts";
import type { Pool } from "./threads/pool.ts";
import type { ColumnUse, FileKind, Need, Needs, Refused, StudySettings, TableStart } from "./types.ts";
import type { Work } from "./work.ts";

interface Loaded {
  path: string;
  edition: string;
  sideFiles: string[];
  /** Rejects if the runtime cannot load the model. */
  accepted?: Promise<void>;
}

type Details = Partial<Pick<Loaded, "sideFiles" | "accepted">>;

export interface LoadOptions {
  /** Picks the files to load now. */
  wanted?(need: Need): boolean;
  use?: ColumnUse;
}

export interface LoaderOptions {
  /** False if a contract counts only when a setting names it, because the files' folders are not known. */
  findsContracts?: boolean;
}

const HEAD_BYTES = 64;

const sheetSetting = ({ role }: Need): string => (role === "outcomes" ? "input.outcomes_sheet" : "input.sheet");

export class Loader {
  readonly #options: LoaderOptions;
  /** By key, each workbook's sheets. They are kept when the sheet is refused, so that another can be offered. */
  readonly #workbooks = new Map<string, { name: string; flag: string; sheets: string[] }>();
  readonly #core: Core;
  readonly #pool: Pool;
  readonly #files: Files;
  readonly #loaded = new Map<string, Loaded>();
  readonly #documents = new Set<string>();

  constructor(core: Core, pool: Pool, files: Files, options: LoaderOptions) {
    this.#options = options;
    this.#core = core;
    this.#pool = pool;
    this.#files = files;
  }

  holds(key: string): boolean {
    return this.#loaded.has(key);
  }

  sheetsOf(key: string): string[] {
    return this.#workbooks.get(key)?.sheets ?? [];
  }

  /** What a workbook seems to lack may be on another of its sheets. */
  withOtherSheets(error: unknown): unknown {
    if (!(error instanceof Refusal)) return error;
    const hinted = (problem: Refused): Refused => {
      const book = [...this.#workbooks.values()].find(({ name, sheets }) => name === problem.file && sheets.length > 1);
      if (!book || !["missing_column", "no_rows"].includes(problem.code)) return problem;
      const hint = `If this is the wrong sheet, name another (${book.flag}): the workbook has ${book.sheets.map((one) => `"${one}"`).join(", ")}.`;
      return { ...problem, message: `${problem.message} ${hint}` };
    };
    return Refusal.from(error.problems.map(hinted));
  }

  /** Every file that has been read: side files, policies, keys and receipts too. */
  paths(): string[] {
    return [...this.#documents, ...[...this.#loaded.values()].flatMap(({ path, sideFiles }) => [path, ...sideFiles])];
  }

  async #open(path: string, setting = ""): Promise<StudyFile> {
    const file = await this.#files.open(path);
    if (!file) refuseFile("missing_file", path, `There is no file "${path}". Check its name and folder.`, setting);
    return file;
  }

  #bytes(path: string, blob: Blob): Promise<ArrayBuffer> {
    return blob.arrayBuffer().catch(() => refuseUnreadable(path));
  }

  /** Refuses a file that is not of the `wanted` kind, or is past its size limit, from its first bytes. */
  async #kindOf(path: string, { blob, size }: StudyFile, wanted: string): Promise<FileKind> {
    const head = [...new Uint8Array(await this.#bytes(path, blob.slice(0, HEAD_BYTES)))];
    return this.#core.ask("recognise", { name: baseName(path), head, size, wanted });
  }

  async recognise(path: string): Promise<FileKind> {
    return this.#kindOf(path, await this.#open(path), "any");
  }

  async readDocument(path: string): Promise<string> {
    const file = await this.#open(path);
    this.#documents.add(path);
    await this.#kindOf(path, file, "document");
    return decodeDocument(baseName(path), await this.#bytes(path, file.blob));
  }

  async needs(study: StudySettings): Promise<Needs> {
    const files = typeof study?.bundle?.root === "string" ? await this.#files.list(study.bundle.root) : [];
    this.#core.ask("set_bundle_files", { files });
    return this.#core.ask("needs", { study });
  }

  /**
   * Loads what `wanted` picks of the study's files, and lets go of any that the study no longer names. Gives the study
   * with its defaults.
   */
  async load(
    settings: StudySettings,
    work: Work,
    { wanted = () => true, use = "named" }: LoadOptions = {},
  ): Promise<StudySettings> {
    const { study, needs } = await this.needs(settings);
    for (const key of [...this.#loaded.keys(), ...this.#workbooks.keys()])
      if (!needs.some((need) => need.key === key)) this.#forget(key);
    const distinct = needs.filter((need, i) => wanted(need) && needs.findIndex(({ key }) => key === need.key) === i);
    const problems: Refused[] = [];
    const fail =
      (need: Need) =>
      (error: unknown): void => {
        this.#core.ask("stop");
        this.#loaded.delete(need.key);
        this.#unload(need.key);
        problems.push(
          ...problemsOf(error).map((problem) => ({ ...problem, setting: problem.setting || need.setting })),
        );
      };
    for (const [i, need] of distinct.entries())
      await this.#loadOne(need, study, use, work.part(i / distinct.length, 1 / distinct.length)).catch(fail(need));
    for (const need of distinct) await this.#loaded.get(need.key)?.accepted?.catch(fail(need));
    // Columns are derived even beside a file that was refused, so that a form can go on listing them.
    try {
      this.#core.ask("derive", { study });
    } catch (error) {
      problems.push(...problemsOf(error));
    }
    if (problems.length > 0) throw Refusal.from(problems);
    return study;
  }

  #unload(key: string): void {
    this.#core.ask("forget", { path: key });
    this.#pool.removeModel(key);
  }

  #forget(key: string): void {
    this.#loaded.delete(key);
    this.#workbooks.delete(key);
    this.#unload(key);
  }

  async #edition(need: Need, file: StudyFile, study: StudySettings, sideFiles: string[]): Promise<string> {
    const sides = await Promise.all(sideFiles.map(async (path) => (await this.#files.open(path))?.edition));
    const how = need.kind === "table" ? READING_SETTINGS.map((path) => settingAt(study, path)) : [];
    return JSON.stringify([file.edition, need.kind, need.role, how, sides]);
  }

  async #find(need: Need): Promise<StudyFile | undefined> {
    if (!need.optional) return this.#open(need.path, need.setting);
    return need.role === "contract" && this.#options.findsContracts === false ? undefined : this.#files.open(need.path);
  }

  async #loadOne(need: Need, study: StudySettings, use: ColumnUse, work: Work): Promise<void> {
    const { path, key, kind } = need;
    const file = await this.#find(need);
    if (!file) return this.#forget(key);
    const before = this.#loaded.get(key);
    const start = { study, need, use, size: file.size };
    const isSame = before?.edition === (await this.#edition(need, file, study, before?.sideFiles ?? []));
    if (isSame && (kind !== "table" || this.#core.ask("table_suffices", start))) return;
    this.#forget(key);
    await work.breathe(`Reading ${baseName(path)}`, 0);
    const format = await this.#kindOf(path, file, kind);
    const digest = this.#pool.digest(file.blob).catch(() => undefined);
    let details: Details = {};
    if (kind === "document" || kind === "formula") {
      const text = decodeDocument(baseName(path), await this.#bytes(path, file.blob));
      this.#core.ask("add_document", { path, text: kind === "formula" ? formulaJson(baseName(path), text) : text });
    }
    if (kind === "model") details = await this.#loadModel(path, new Uint8Array(await this.#bytes(path, file.blob)));
    if (kind === "table") await this.#loadTable(start, format, file.blob, work);
    this.#core.ask("set_digest", { path: key, sha256: (await digest) ?? refuseUnreadable(path) });
    const { sideFiles = [], accepted } = details;
    this.#loaded.set(key, { path, edition: await this.#edition(need, file, study, sideFiles), sideFiles, accepted });
  }

  async #loadTable(
    start: Omit<TableStart, "name" | "format">,
    format: FileKind,
    blob: Blob,
    work: Work,
  ): Promise<void> {
    const core = this.#core;
    const { path, key, role, sheet } = start.need;
    const { path: cohort = "", encoding = "utf-8" } = start.study.input ?? {};
    // Two tables of one study may differ only in their folders, or only in their sheets.
    const twin = role !== "cohort" && baseName(path) === baseName(cohort) && path !== cohort;
    const name = (twin ? path : baseName(path)) + (key === path ? "" : ` (${sheet})`);
    core.ask("begin_table", { ...start, name, format: format === "gzip" ? "text" : format });
    if (format === "parquet")
      await reading(name, "Parquet", () => readParquet(core, { name, blob, takesLists: role === "groups" }, work));
    else if (format !== "xlsx") await readText(core, { name, blob, encoding, isPacked: format === "gzip" }, work);
    else {
      const bytes = new Uint8Array(await this.#bytes(path, blob));
      const flag = role === "outcomes" ? "--outcomes-sheet" : "--sheet";
      const onSheets = (sheets: string[]): unknown => this.#workbooks.set(key, { name, flag, sheets });
      await reading(name, "a workbook", () =>
        readWorkbook(core, { name, bytes, sheet, sheetSetting: sheetSetting(start.need), onSheets }, work),
      );
      release(bytes.buffer);
    }
    core.ask("end_table", { path: key });
  }

  async #loadModel(path: string, file: Uint8Array): Promise<Details> {
    const name = baseName(path);
    const { facts, bytes, outputs, sideFiles: locations } = await reading(name, "an ONNX model", () => readModel(file));
    const sideFiles = [];
    let size = bytes.length;
    for (const location of locations) {
      if (/^[/\\]|^\w:|(^|[/\\])\.\.([/\\]|$)/.test(location))
        refuseFile(
          "unfit_model",
          name,
          `${name} looks for its weights outside its own folder. Export it with them beside it.`,
        );
      const side = await this.#files.open(beside(path, location.replace(/^\.\//, "")));
      if (!side)
        refuseFile(
          "unfit_model",
          name,
          `${name} keeps its weights in a side file, "${location}", which is missing. Put that beside it.`,
        );
      size += side.size;
      this.#core.ask("recognise", { name: `${name} with its weights`, head: [], size, wanted: "weights" });
      sideFiles.push({ path: location, data: new Uint8Array(await this.#bytes(location, side.blob)) });
    }
    const digests = await Promise.all(
      sideFiles.map(async (side) => ({ role: "weights", name: baseName(side.path), sha256: await sha256(side.data) })),
    );
    this.#core.ask("add_model", { path, graph: facts, bytes: size, side_files: digests });
    // The runtime loads the model while this thread reads the tables, so `load` waits for its answer only at the end.
    const accepted = this.#pool.addModel(path, {
      name,
      bytes,
      sideFiles,
      size,
      outputs,
      takesDoubles: facts.inputs.some(({ type }) => type === "float64"),
    });
    return { accepted, sideFiles: locations.map((location) => beside(path, location.replace(/^\.\//, ""))) };
  }
}
