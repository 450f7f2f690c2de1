// The open study. It moves bytes between files, the core and the pool, and computes nothing itself.
import { version } from "../../build/generated/catalogue.ts";
import { Core, instantiate } from "./core.ts";
import { makeKeyPair, secureUniforms, sha256 } from "./crypto.ts";
import { baseName, type Files, FilesInMemory } from "./files.ts";
import { Loader, type LoaderOptions } from "./loader.ts";
import { type UpdatedModelFiles, updatedModelFiles } from "./model-files.ts";
import { formulaJson, parseJsonOrYaml } from "./readers/document.ts";
import { evidenceFor, seal, signReceipt } from "./receipts.ts";
import { problemsOf, Refusal } from "./refusal.ts";
import { type Platform, Pool } from "./threads/pool.ts";
import type {
  Aggregate,
  Bundle,
  Commands,
  ExportKind,
  FileKind,
  FormulaText,
  KeyPair,
  NamedText,
  Need,
  Pooling,
  Preview,
  Proposal,
  Queries,
  Release,
  Report,
  Signer,
  StudySettings,
  Sweep,
  Trust,
  Verification,
} from "./types.ts";
import { Work, type WorkOptions } from "./work.ts";
import { CsvWriter, ParquetFiles, type SheetWriter } from "./writers.ts";

const READING_SHARE = 0.15;
const MOST_METRICS = 64;
const PREVIEWED = ["cohort", "outcomes", "targets", "groups"];

/** The models and contracts come too, since they say which of a large table's columns are needed. */
const withModels =
  (wanted: (need: Need) => boolean) =>
  (need: Need): boolean =>
    wanted(need) || need.role === "model" || need.role === "contract";

export class Study {
  readonly #core: Core;
  readonly #pool: Pool;
  readonly #files: Files;
  readonly #loader: Loader;
  #previous: Promise<unknown> = Promise.resolve();
  /** A run has one receipt, so that the hash on its brief is that of the file. */
  #receiptId = "";

  private constructor(core: Core, platform: Platform, files: Files, options: LoaderOptions) {
    this.#core = core;
    this.#pool = new Pool(platform);
    this.#files = files;
    this.#loader = new Loader(core, this.#pool, files, options);
  }

  /** @internal Kept out of the published types, which would then need the compiled core's. */
  static async open(platform: Platform, files: Files, options: LoaderOptions = {}): Promise<Study> {
    return new Study(new Core(await instantiate(platform.core)), platform, files, options);
  }

  // The core can do only one piece of long work at a time, so each call waits for the one before.
  #inTurn<T>(options: WorkOptions, task: (work: Work) => Promise<T>): Promise<T> {
    const result = this.#previous.then(() => {
      options.signal?.throwIfAborted();
      return task(new Work(options)).catch((error) => Promise.reject(this.#loader.withOtherSheets(error)));
    });
    this.#previous = result.catch(() => {});
    return result;
  }

  async #perform<Name extends keyof Commands>(
    name: Name,
    request: Commands[Name]["request"],
    work: Work,
    writer?: SheetWriter,
  ): Promise<Commands[Name]["answer"]> {
    const core = this.#core;
    try {
      core.start(name, request);
      for (let step = core.advance(); step; step = core.advance()) {
        await work.breathe(step.label, step.done);
        if (step.jobs > 0) await this.#pool.runJobs(core, step, work.part(step.done, step.share));
        writer?.drain(core);
      }
      return core.ask("result");
    } finally {
      core.ask("stop");
    }
  }

  /** Starts the workers ahead of need, without the model runtime. */
  startWorkers(): void {
    this.#pool.startWorkers();
  }

  /** Starts the model runtime ahead of need. */
  warmUp(): void {
    this.#pool.warmUp();
  }

  /** Adds, replaces or (with null) removes a file of a study that was opened on blobs. */
  async setFile(path: string, content: Blob | null): Promise<void> {
    if (!(this.#files instanceof FilesInMemory)) throw new Error("This study reads its files from a folder.");
    this.#files.set(path, content);
  }

  /** What a file is. Refuses one that is of no use, saying what it is. */
  async recognise(path: string): Promise<FileKind> {
    const kind = await this.#loader.recognise(path);
    if (kind === "onnx") this.warmUp();
    return kind;
  }

  readText(path: string): Promise<string> {
    return this.#loader.readDocument(path);
  }

  /** A JSON or YAML file's content. */
  async readDocument(path: string): Promise<unknown> {
    return parseJsonOrYaml(this.#core, baseName(path), await this.readText(path));
  }

  /** A formula's file. If it must be `sound`, a flaw in it or an example that it misses is refused. */
  async readFormula(path: string, { sound = false } = {}): Promise<FormulaText> {
    const file = { name: baseName(path), text: formulaJson(baseName(path), await this.readText(path)) };
    if (sound) this.#core.ask("check_formula", file);
    return this.#core.ask("read_formula", file);
  }

  /** The study with its defaults filled in. Refuses an unknown key or a value past its limits. */
  async complete(settings: StudySettings): Promise<StudySettings> {
    return this.#core.ask("settings", { study: settings });
  }

  /** The paths of all the files that have been read. */
  async filesRead(): Promise<string[]> {
    return this.#loader.paths();
  }

  /** Reads the study's files ahead of need. */
  read(settings: StudySettings, options: WorkOptions = {}): Promise<void> {
    return this.#inTurn(options, async (work) => void (await this.#loader.load(settings, work, { use: "guessed" })));
  }

  #loadForGuessing(settings: StudySettings, work: Work): ReturnType<Loader["load"]> {
    const wanted = withModels(({ role }) => role === "cohort" || role === "outcomes");
    return this.#loader.load(settings, work, { wanted, use: "guessed" });
  }

  /** Likely roles for the cohort's columns, by the path of their setting. */
  propose(settings: StudySettings, options: WorkOptions = {}): Promise<Proposal> {
    return this.#inTurn(options, async (work) =>
      this.#core.ask("propose", { study: await this.#loadForGuessing(settings, work) }),
    );
  }

  /** Whether the cohort looks like a log of scores, and the events table like timed events. */
  seemsLog(settings: StudySettings, options: WorkOptions = {}): Promise<boolean> {
    return this.#inTurn(options, async (work) =>
      this.#core.ask("seems_log", { study: await this.#loadForGuessing(settings, work) }),
    );
  }

  /** How the tables were read, and what a run would take or why it would be refused. */
  preview(settings: StudySettings, options: WorkOptions = {}): Promise<Preview> {
    return this.#inTurn(options, async (work) => {
      const preview: Preview = { tables: {}, problems: [], event_kinds: [] };
      const note = (error: unknown): undefined => void preview.problems.push(...problemsOf(error));
      const { needs = [] } = (await this.#loader.needs(settings).catch(note)) ?? {};
      const study = needs.length > 0 && (await this.#loader.load(settings, work.part(0, 0.7)).catch(note));
      for (const { key, role } of needs.filter(
        ({ key, role }) => PREVIEWED.includes(role) && this.#loader.holds(key),
      )) {
        const table = await this.#perform("table", { path: key }, work.part(0.7, 0.2));
        preview.tables[role] = { ...table, sheets: this.#loader.sheetsOf(key) };
      }
      if (study) {
        preview.event_kinds = this.#core.ask("event_kinds", { study });
        preview.outline = await this.#perform("check", { study }, work.part(0.9, 0.1)).catch(note);
      }
      if (preview.problems.length > 0)
        preview.problems = problemsOf(this.#loader.withOtherSheets(Refusal.from(preview.problems)));
      preview.refusal = preview.problems[0];
      return preview;
    });
  }

  /** Runs a study, in place of the last. */
  run(settings: StudySettings, options: WorkOptions = {}): Promise<Report> {
    return this.#inTurn(options, async (work) => {
      this.#core.ask("forget_results");
      const study = await this.#loader.load(settings, work.part(0, READING_SHARE));
      await this.#perform("run", { study }, work.part(READING_SHARE, 1 - READING_SHARE));
      this.#receiptId = crypto.randomUUID();
      this.#core.ask("stamp", { version, now: new Date().toISOString() });
      return this.#core.ask("report");
    });
  }

  /** Answers at once: about the last run, or for a lesson. */
  async query<Name extends keyof Queries>(
    name: Name,
    request: Queries[Name]["request"],
  ): Promise<Queries[Name]["answer"]> {
    return this.#core.ask(name, request) as Queries[Name]["answer"];
  }

  /** One patient of the last run, with one input moved over its range. By model. */
  sweep(
    position: number,
    feature: string,
    { output, ...options }: WorkOptions & { output?: number } = {},
  ): Promise<(Sweep | null)[]> {
    return this.#inTurn(options, (work) => this.#perform("sweep", { position, feature, output }, work));
  }

  /** A page of the last run's patients. If the request names an input as `missing`, they are first scored without it. */
  patients(request: Queries["patients"]["request"], options: WorkOptions = {}): Promise<Queries["patients"]["answer"]> {
    return this.#inTurn(options, async (work) => {
      await this.#perform("black_out", { input: request.missing }, work);
      return this.#core.ask("patients", request);
    });
  }

  /** Every page of that list, as CSV. */
  patientList(request: Queries["patients"]["request"], options: WorkOptions = {}): Promise<Blob> {
    return this.#inTurn(options, async (work) => {
      const writer = new CsvWriter();
      await this.#perform("black_out", { input: request.missing }, work);
      await this.#perform("patient_list", request, work, writer);
      return writer.finish().get("patients") as Blob;
    });
  }

  /** A file about the last run. */
  export(kind: ExportKind, options: WorkOptions = {}): Promise<Blob> {
    return this.#inTurn(options, async (work) => {
      const json = (text: string): Blob => new Blob([text], { type: "application/json" });
      if (kind === "report") return json(`${this.#core.ask("report_text")}\n`);
      if (kind === "receipt")
        return json(await seal(this.#core, this.#core.ask("local_receipt", { id: this.#receiptId })));
      const writer = kind === "predictions.csv" ? new CsvWriter() : new ParquetFiles();
      await this.#perform("predictions", {}, work, writer);
      return writer.finish().get("predictions") as Blob;
    });
  }

  /** By model, the files of the last run's updates. Empty if it asked for none. */
  updatedModels(): Promise<UpdatedModelFiles[]> {
    return this.#inTurn({}, () => updatedModelFiles(this.#core.ask("updated_models"), this.#files));
  }

  /** A bundle of perturbed rows, as files by their paths. */
  simulate(settings: StudySettings, options: WorkOptions = {}): Promise<Bundle> {
    return this.#inTurn(options, async (work) => {
      const study = await this.#loader.load(settings, work.part(0, READING_SHARE), { use: "all" });
      const writer = new ParquetFiles();
      const { record, notices } = await this.#perform(
        "bundle",
        { study },
        work.part(READING_SHARE, 1 - READING_SHARE),
        writer,
      );
      return { files: writer.finish().set("bundle.json", new Blob([`${JSON.stringify(record, null, 2)}\n`])), notices };
    });
  }

  /** What would leave under the `release` and `privacy` of these settings, before the ledger has a say. */
  async proposeRelease(settings: StudySettings): Promise<Release> {
    return this.#core.ask("propose_release", { study: settings, uniforms: secureUniforms(MOST_METRICS) });
  }

  /**
   * Enters the proposed release in a ledger (null for a new one). Keep the new ledger before letting the receipt out.
   * A ledger that is an earlier copy of `lastWritten` is turned down.
   */
  async recordRelease(ledger: string | null, lastWritten = ""): Promise<Release> {
    const digest = await sha256(this.#core.ask("review_release").evaluation);
    const release = this.#core.ask("record_release", {
      ledger,
      last_written: lastWritten,
      digest,
      id: crypto.randomUUID(),
      now: new Date().toISOString(),
    });
    return { ...release, receipt: release.receipt && (await seal(this.#core, release.receipt)) };
  }

  /** For when the ledger cannot be read or kept. */
  async withdrawRelease(explanation: string): Promise<Release> {
    return this.#core.ask("withdraw_release", { explanation });
  }

  async verify(receipt: NamedText, trust: Trust): Promise<Verification> {
    return this.#core.ask("verify", await evidenceFor(this.#core, receipt, trust));
  }

  keygen(): Promise<KeyPair> {
    return makeKeyPair();
  }

  sign(receipt: NamedText, signer: Signer): Promise<string> {
    return signReceipt(this.#core, receipt, signer);
  }

  async aggregate(
    receipts: NamedText[],
    { trust_store, require_trusted_signer, ...pooling }: Pooling & Trust,
  ): Promise<Aggregate> {
    const evidence = await Promise.all(
      receipts.map((receipt) => evidenceFor(this.#core, receipt, { trust_store, require_trusted_signer })),
    );
    return this.#core.ask("aggregate", { ...pooling, receipts: evidence });
  }

  async close(): Promise<void> {
    this.#pool.close();
  }
}

export type OpenStudy = Pick<Study, keyof Study>;
