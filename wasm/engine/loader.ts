// Reads the files that a study names into the core, each once for as long as it and its reading settings stay the same.

import type { Core } from "./core.ts";
import { sha256 } from "./crypto.ts";
import { baseName, beside, type Files, type StudyFile } from "./files.ts";
import { release } from "./memory.ts";
import { readModel } from "./onnx/graph.ts";
import { decodeDocument } from "./readers/document.ts";
import { readParquet } from "./readers/parquet.ts";
import { readText } from "./readers/text.ts";
import { readWorkbook } from "./readers/workbook.ts";
import { Refusal, reading, refuseFile } from "./refusal.ts";
import { READING_SETTINGS, settingAt } from "./settings.ts";
import type { Pool } from "./threads/pool.ts";
import type { FileKind, Need, Needs, StudySettings } from "./types.ts";
import type { Work } from "./work.ts";

interface Loaded {
  edition: string;
  sideFiles: string[];
  sheets: string[];
  /** Rejects if the runtime cannot load the model. */
  accepted?: Promise<void>;
}

type Details = Partial<Omit<Loaded, "edition">>;

const HEAD_BYTES = 64;

function withSheets(error: unknown, sheets: string[]): unknown {
  if (!(error instanceof Refusal) || sheets.length < 2) return error;
  const hint = `If this is the wrong sheet, name another (--sheet): the workbook has ${sheets.map((one) => `"${one}"`).join(", ")}.`;
  return Refusal.from({ ...error.data, message: `${error.message} ${hint}` });
}

export class Loader {
  readonly #core: Core;
  readonly #pool: Pool;
  readonly #files: Files;
  readonly #loaded = new Map<string, Loaded>();
  readonly #documents = new Set<string>();

  constructor(core: Core, pool: Pool, files: Files) {
    this.#core = core;
    this.#pool = pool;
    this.#files = files;
  }

  sheetsOf(path: string): string[] {
    return this.#loaded.get(path)?.sheets ?? [];
  }

  /** A column that a workbook seems to lack may be on another of its sheets. */
  withOtherSheets(error: unknown): unknown {
    if (!(error instanceof Refusal && error.code === "missing_column")) return error;
    for (const [path, { sheets }] of this.#loaded) {
      if (error.file === baseName(path)) return withSheets(error, sheets);
    }
    return error;
  }

  /** Every file that has been read: side files, policies, keys and receipts too. */
  paths(): string[] {
    return [...this.#documents, ...[...this.#loaded].flatMap(([path, { sideFiles }]) => [path, ...sideFiles])];
  }

  async #open(path: string, setting = ""): Promise<StudyFile> {
    const file = await this.#files.open(path);
    if (!file) refuseFile("missing_file", path, `There is no file "${path}". Check its name and folder.`, setting);
    return file;
  }

  async #bytes(path: string, blob: Blob): Promise<ArrayBuffer> {
    try {
      return await blob.arrayBuffer();
    } catch {
      refuseFile(
        "unreadable_file",
        baseName(path),
        `${baseName(path)} cannot be read: it may have changed since it was chosen, or be closed to you. Choose it again.`,
      );
    }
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
    wanted: (need: Need) => boolean = () => true,
  ): Promise<StudySettings> {
    const { study, needs } = await this.needs(settings);
    for (const path of this.#loaded.keys()) if (!needs.some((need) => need.path === path)) this.#forget(path);
    const distinct = needs.filter((need, i) => wanted(need) && needs.findIndex(({ path }) => path === need.path) === i);
    for (const [i, need] of distinct.entries()) {
      const file = need.optional ? await this.#files.open(need.path) : await this.#open(need.path, need.setting);
      if (file) await this.#loadOne(need, file, study, work.part(i / distinct.length, 1 / distinct.length));
      else this.#forget(need.path);
    }
    for (const need of distinct) await this.#loaded.get(need.path)?.accepted?.catch((error) => this.#fail(need, error));
    return study;
  }

  #forget(path: string): void {
    this.#loaded.delete(path);
    this.#core.ask("forget", { path });
    this.#pool.removeModel(path);
  }

  #fail({ path, setting }: Need, error: unknown): never {
    this.#core.ask("stop");
    this.#forget(path);
    throw error instanceof Refusal && !error.setting ? Refusal.from({ ...error.data, setting }) : error;
  }

  async #edition(need: Need, file: StudyFile, study: StudySettings, sideFiles: string[]): Promise<string> {
    const sides = await Promise.all(sideFiles.map(async (path) => (await this.#files.open(path))?.edition));
    const how = need.kind === "table" ? READING_SETTINGS.map((path) => settingAt(study, path)) : [];
    return JSON.stringify([file.edition, need.kind, need.like_the_cohort, how, sides]);
  }

  async #loadOne(need: Need, file: StudyFile, study: StudySettings, work: Work): Promise<void> {
    const { path } = need;
    const before = this.#loaded.get(path);
    if (before?.edition === (await this.#edition(need, file, study, before?.sideFiles ?? []))) return;
    this.#forget(path);
    await work.breathe(`Reading ${baseName(path)}`, 0);
    const format = await this.#kindOf(path, file, need.kind);
    const bytes = await this.#bytes(path, file.blob);
    const digest = sha256(bytes);
    let details: Details = {};
    try {
      if (need.kind === "document")
        this.#core.ask("add_document", { path, text: decodeDocument(baseName(path), bytes) });
      if (need.kind === "model") details = await this.#loadModel(path, new Uint8Array(bytes));
      if (need.kind === "table") details = await this.#loadTable(need, format, bytes, study, work);
    } catch (error) {
      this.#fail(need, error);
    }
    this.#core.ask("set_digest", { path, sha256: await digest });
    if (need.kind === "table") release(bytes);
    const { sideFiles = [], sheets = [], accepted } = details;
    this.#loaded.set(path, { edition: await this.#edition(need, file, study, sideFiles), sideFiles, sheets, accepted });
  }

  async #loadTable(
    { path, like_the_cohort, role }: Need,
    format: FileKind,
    bytes: ArrayBuffer,
    study: StudySettings,
    work: Work,
  ): Promise<Details> {
    const core = this.#core;
    // Two tables of one study may differ only in their folders.
    const twin = role !== "cohort" && baseName(path) === baseName(study.input?.path ?? "");
    const name = twin ? path : baseName(path);
    const { encoding = "utf-8", sheet = "" } = study.input ?? {};
    let sheets: string[] = [];
    core.ask("begin_table", { name, format, study, like_the_cohort });
    if (format === "text") await readText(core, name, new Uint8Array(bytes), encoding, work);
    if (format === "parquet") await reading(name, "Parquet", () => readParquet(core, name, bytes, work));
    if (format === "xlsx")
      sheets = await reading(name, "a workbook", () =>
        readWorkbook(core, name, new Uint8Array(bytes), like_the_cohort ? sheet : "", work),
      );
    try {
      core.ask("end_table", { path });
    } catch (error) {
      throw withSheets(error, sheets);
    }
    return { sheets };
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
    const accepted = this.#pool.addModel(path, { name, bytes, sideFiles, size, outputs });
    return { accepted, sideFiles: locations.map((location) => beside(path, location.replace(/^\.\//, ""))) };
  }
}
