// The desk holds the current study's list of files, its settings and its last run. The tables stay in a worker.

import { isCancellation, messageOf, Refusal } from "../../../wasm/engine/refusal.ts";
import { settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { Preview, Report, StudySettings } from "../../../wasm/engine/types.ts";
import type { Progress } from "../../../wasm/engine/work.ts";
import type { Chosen } from "../parts/drop-zone.tsx";
import { Store } from "../parts/hooks.ts";
import { type Holdings, takeIn } from "./intake.ts";
import { modelsOf, roleOf, withoutFile, withRole } from "./roles.ts";

export interface Run {
  report: Report;
  settings: StudySettings;
}

export interface DeskState extends Holdings {
  /** These settings hold a guess that the user has not changed. */
  proposed: string[];
  preview: Preview;
  refusal?: Preview["refusal"];
  reading?: boolean;
  running?: boolean;
  run?: Run;
  /** This is the release ledger as it was last saved since the page was opened. */
  ledger?: string;
}

const TYPING_PAUSE_MS = 350;
const STARTING: Progress = { label: "Starting", done: 0 };
const FRESH: DeskState = {
  files: [],
  settings: { uncertainty: { include_slices: true } },
  proposed: [],
  preview: { tables: {} },
};

/** These settings affect only the sharing step, so changing one keeps the results of the run. */
const isAboutSharing = (path: string): boolean => /^(release|privacy)\b/.test(path) && path !== "privacy.max_risk";

const refusalOf = (error: unknown): Preview["refusal"] =>
  (error instanceof Refusal ? error : new Refusal(messageOf(error))).data;

export class Desk extends Store<DeskState> {
  readonly study: OpenStudy;
  /** Progress has its own store, so that each step redraws the progress bar and not the whole form. */
  readonly progress = new Store<Progress>(STARTING);
  readonly #fresh: DeskState;
  readonly #paths = new Set<string>();
  /** The settings that the user has changed are remembered, so that one they emptied is not guessed again. */
  readonly #touched = new Set<string>();
  #intake: Promise<void> = Promise.resolve();
  #underWay = new AbortController();
  #loading = new AbortController();
  #wantsProposal = false;

  constructor(study: OpenStudy, baked: StudySettings | null) {
    super(FRESH);
    this.study = study;
    this.#fresh = baked
      ? { ...FRESH, settings: baked, opened: baked.project ?? "the study that came with this page" }
      : FRESH;
    this.state = this.#fresh;
  }

  readonly #showProgress = (progress: Progress): void => {
    this.progress.update(progress);
    if (!this.state.running && !this.state.reading) this.update({ reading: true });
  };

  /** Adds the page's default: every input is scanned, unless the user chose one to stress or turned the scan off. */
  get settings(): StudySettings {
    const { settings } = this.state;
    const scans = modelsOf(settings).length > 0 && !settings.stress?.feature && !settings.bundle?.root;
    return scans && settings.stress?.scan === undefined ? withSetting(settings, "stress.scan", true) : settings;
  }

  get hasCohort(): boolean {
    const { files, settings } = this.state;
    return files.some(({ path }) => path === settings.input?.path || path === settings.bundle?.root);
  }

  /** A run must wait until these have a role, or it could use the old cohort when the user meant a new one. */
  get tablesWithoutRole(): string[] {
    const { files, settings } = this.state;
    return files.filter(({ kind, path }) => kind === "table" && !roleOf(settings, path)).map(({ path }) => path);
  }

  /** Cancels the current preview or run, and returns the abort signal for the next one. */
  #restart(): AbortSignal {
    this.#underWay.abort();
    this.#underWay = new AbortController();
    this.update({ reading: undefined, running: undefined });
    return this.#underWay.signal;
  }

  cancel(): void {
    this.#loading.abort();
    this.#restart();
  }

  /** Reading files has its own abort signal, so that editing the form or pressing Run does not start it again. */
  #changeFiles(change: Partial<DeskState>): void {
    this.#loading.abort();
    this.#loading = new AbortController();
    this.#wantsProposal = true;
    this.#change(change);
    const { signal } = this.#loading;
    // A failure is ignored here, because the preview or the run will report it.
    if (this.hasCohort) this.study.read(this.settings, { signal, onProgress: this.#showProgress }).catch(() => {});
  }

  #change(change: Partial<DeskState>, pause = 0): void {
    const signal = this.#restart();
    this.update({ ...change, run: undefined, refusal: undefined });
    if (this.hasCohort) setTimeout(() => this.#look(signal), pause);
    else this.update({ preview: FRESH.preview });
  }

  async #propose(signal: AbortSignal): Promise<void> {
    if (!this.#wantsProposal || this.state.isWhole || this.state.settings.bundle?.root) return;
    const own = this.state.proposed.reduce((study, path) => withSetting(study, path, undefined), this.state.settings);
    // A failure is ignored here, because the preview will report it.
    const proposal = await this.study.propose(own, { signal, onProgress: this.#showProgress }).catch(() => undefined);
    signal.throwIfAborted();
    if (!proposal) return;
    this.#wantsProposal = false;
    const proposed = Object.keys(proposal).filter(
      (path) => settingAt(own, path) === undefined && !this.#touched.has(path),
    );
    this.update({
      proposed,
      settings: proposed.reduce((study, path) => withSetting(study, path, proposal[path]), own),
    });
  }

  async #look(signal: AbortSignal): Promise<void> {
    try {
      signal.throwIfAborted();
      await this.#propose(signal);
      const preview = await this.study.preview(this.settings, { signal, onProgress: this.#showProgress });
      signal.throwIfAborted();
      const read = await this.study.filesRead();
      const { settings } = this.state;
      const isWeights = (path: string, kind: string): boolean =>
        read.includes(path) && (kind === "unusable" || (kind === "table" && !roleOf(settings, path)));
      const files = this.state.files.map((file) =>
        isWeights(file.path, file.kind) ? { path: file.path, size: file.size, kind: "weights" as const } : file,
      );
      if (!signal.aborted) this.update({ preview, files, refusal: preview.refusal, reading: undefined });
    } catch (error) {
      if (!signal.aborted) this.update({ refusal: refusalOf(error), reading: undefined });
    }
  }

  add(chosen: Chosen): Promise<void> {
    this.#intake = this.#intake.then(async () => {
      for (const path of chosen.keys()) this.#paths.add(path);
      const { files, settings, opened, isWhole, proposed } = this.state;
      try {
        const held = await takeIn(this.study, { files, settings, opened, isWhole }, chosen);
        this.#changeFiles({ ...held, proposed: held.opened === opened ? proposed : [] });
      } catch (error) {
        this.update({ refusal: refusalOf(error) });
      }
    });
    return this.#intake;
  }

  #drop(isDropped: (path: string) => boolean): void {
    for (const path of [...this.#paths].filter(isDropped)) {
      this.#paths.delete(path);
      void this.study.setFile(path, null);
    }
  }

  remove(path: string): void {
    const files = this.state.files.filter((file) => file.path !== path);
    this.#drop((held) => held === path || (held.startsWith(`${path}/`) && !files.some((file) => file.path === held)));
    this.#changeFiles({ files, settings: withoutFile(this.state.settings, path) });
  }

  assign(path: string, role: string): void {
    this.#changeFiles({ settings: withRole(this.state.settings, path, role) });
  }

  set(path: string, value: unknown): void {
    this.#touched.add(path);
    const change = {
      settings: withSetting(this.state.settings, path, value),
      proposed: this.state.proposed.filter((other) => other !== path),
    };
    if (isAboutSharing(path) && this.state.run) this.update(change);
    else this.#change(change, TYPING_PAUSE_MS);
  }

  keepLedger(ledger: string): void {
    this.update({ ledger });
  }

  clear(): void {
    this.cancel();
    this.#drop(() => true);
    this.#touched.clear();
    this.state = { ...this.#fresh, ledger: this.state.ledger };
    this.update({});
  }

  /** Replaces the study with files whose settings are already known, such as an example's, and runs it. */
  async runGiven(chosen: Chosen, settings: StudySettings): Promise<boolean> {
    this.clear();
    this.update({ settings, isWhole: true });
    await this.add(chosen);
    return this.run();
  }

  /** Resolves to false if the run was cancelled or refused. */
  async run(): Promise<boolean> {
    const signal = this.#restart();
    this.progress.update(STARTING);
    this.update({ run: undefined, refusal: undefined, running: true });
    try {
      await this.#propose(signal);
      const { settings } = this;
      const report = await this.study.run(settings, { signal, onProgress: this.#showProgress });
      signal.throwIfAborted();
      this.update({ run: { report, settings }, running: undefined });
      return true;
    } catch (error) {
      if (!signal.aborted && !isCancellation(error)) this.update({ refusal: refusalOf(error), running: undefined });
      return false;
    }
  }

  /** An example runs without a preview, so the form asks for one when it is opened afterwards. */
  ensurePreview(): void {
    const { preview, running, reading, run } = this.state;
    if (run && !preview.outline && !running && !reading) void this.#look(this.#restart());
  }
}
