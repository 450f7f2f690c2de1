// The desk holds the current study's list of files, its settings and its last run. The tables stay in a worker.

import { isJsonOrYaml } from "../../../wasm/engine/files.ts";
import { isCancellation, problemsIn } from "../../../wasm/engine/refusal.ts";
import { modelsOf, withOneThreshold, withSetting } from "../../../wasm/engine/settings.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { Preview, Refused, Report, StudySettings } from "../../../wasm/engine/types.ts";
import type { Progress } from "../../../wasm/engine/work.ts";
import type { Baked } from "../baked-study.ts";
import type { Draft } from "../formula/draft.ts";
import type { Chosen } from "../parts/drop-zone.tsx";
import { Store } from "../parts/hooks.ts";
import { type Belongings, takeBelongings, withBelongings } from "./belongings.ts";
import { withContract } from "./contracts.ts";
import { Guesser } from "./guesser.ts";
import { Inbox } from "./inbox.ts";
import type { Holdings, ListedFile } from "./intake.ts";
import { roleOf, withoutFile, withRole } from "./roles.ts";

export interface Run {
  report: Report;
  settings: StudySettings;
}

export interface DeskState extends Holdings {
  /** These settings hold a guess that the user has not changed. */
  proposed: string[];
  preview: Preview;
  /** The settings have changed since the preview was made. */
  isStale?: boolean;
  problems: Refused[];
  /** These files wait for the user to say whether they replace their namesakes. */
  clash?: { chosen: Chosen; clashes: Map<string, string> };
  /** These settings were taken out along with their cohort. */
  belongings?: Belongings;
  /** This tells the user of something that the page did by itself. */
  word?: string;
  isExample?: boolean;
  /** This is the formula that is open in the editor. */
  draft?: Draft;
  /** The user has changed a setting since the study was last opened or saved. */
  isUnsaved?: boolean;
  reading?: boolean;
  running?: boolean;
  run?: Run;
  /** The user typed this number of patients for the workload. */
  volume?: number;
  /** This is the release ledger as it was last saved since the page was opened. */
  ledger?: string;
}

const TYPING_PAUSE_MS = 350;
const STARTING: Progress = { label: "Starting", done: 0 };
export const PAGE_DEFAULTS: StudySettings = { uncertainty: { include_slices: true } };
const FRESH: DeskState = {
  files: [],
  settings: PAGE_DEFAULTS,
  proposed: [],
  preview: { tables: {}, problems: [], event_kinds: [] },
  problems: [],
};

/** These settings affect only the sharing step, so changing one keeps the results of the run. */
const isAboutSharing = (path: string): boolean => /^(release|privacy)\b/.test(path) && path !== "privacy.max_risk";

export class Desk extends Store<DeskState> {
  readonly study: OpenStudy;
  /** Progress has its own store, so that each step redraws the progress bar and not the whole form. */
  readonly progress = new Store<Progress>(STARTING);
  readonly inbox = new Inbox(this, (change) => this.#changeFiles(change));
  readonly #fresh: DeskState;
  /** These files came inside the page. */
  readonly #carried: Chosen;
  readonly #guesser: Guesser;
  #underWay = new AbortController();
  #loading = new AbortController();

  constructor(study: OpenStudy, baked: Baked | null) {
    super(FRESH);
    this.study = study;
    this.#guesser = new Guesser(study);
    this.#carried = new Map(Object.entries(baked?.formulas ?? {}).map(([path, text]) => [path, new Blob([text])]));
    const files = [...this.#carried].map(([path, { size }]): ListedFile => ({ path, size, kind: "formula" }));
    this.#fresh = baked
      ? {
          ...FRESH,
          files,
          settings: baked.settings,
          opened: baked.settings.project ?? "the study that came with this page",
        }
      : FRESH;
    this.clear();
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
    this.#guesser.filesChanged();
    this.#change(change);
    const { signal } = this.#loading;
    // A failure is ignored here, because the preview or the run will report it.
    if (this.hasCohort) this.study.read(this.settings, { signal, onProgress: this.#showProgress }).catch(() => {});
  }

  #change(change: Partial<DeskState>, pause = 0): void {
    const signal = this.#restart();
    this.update({ ...change, run: undefined, problems: [], isStale: true });
    if (this.hasCohort) setTimeout(() => this.#look(signal), pause);
    else this.update({ preview: FRESH.preview });
  }

  #propose(signal: AbortSignal): Promise<void> {
    return this.#guesser.propose(this, { signal, onProgress: this.#showProgress });
  }

  async #look(signal: AbortSignal): Promise<void> {
    try {
      signal.throwIfAborted();
      await this.#propose(signal);
      const preview = await this.study.preview(this.settings, { signal, onProgress: this.#showProgress });
      signal.throwIfAborted();
      const read = await this.study.filesRead();
      const { settings } = this.state;
      const isWeights = ({ path, kind }: ListedFile): boolean =>
        read.includes(path) &&
        !isJsonOrYaml(path) &&
        (kind === "unusable" || (kind === "table" && !roleOf(settings, path)));
      const files = this.state.files.map((file) =>
        isWeights(file) ? { path: file.path, size: file.size, kind: "weights" as const } : file,
      );
      if (!signal.aborted)
        this.update({ preview, files, problems: preview.problems, isStale: false, reading: undefined });
    } catch (error) {
      if (!signal.aborted) this.update({ problems: problemsIn(error), reading: undefined });
    }
  }

  /** When the cohort leaves the study, the settings that were made for it go too. Those of a study file stay. */
  #changeRoles(files: ListedFile[], settings: StudySettings): void {
    const { opened, proposed, isExample } = this.state;
    const cohort = this.state.settings.input?.path;
    if (!cohort || opened || roleOf(settings, cohort)) {
      this.#changeFiles({ files, settings, word: undefined });
      return;
    }
    const [rest, belongings] = takeBelongings(settings, cohort, proposed);
    this.#guesser.forgetSettings();
    this.#changeFiles({
      files,
      settings: rest,
      belongings: isExample ? undefined : belongings,
      proposed: [],
      isWhole: false,
      word: undefined,
    });
  }

  restoreBelongings(): void {
    const { settings, belongings, proposed } = this.state;
    if (!belongings) return;
    const restored = belongings.values.map(([path]) => path);
    this.#change({
      settings: withBelongings(settings, belongings),
      belongings: undefined,
      proposed: proposed.filter((path) => !restored.includes(path)),
    });
  }

  remove(path: string): void {
    const kind = this.state.files.find((file) => file.path === path)?.kind;
    const files = this.state.files.filter((file) => file.path !== path);
    this.inbox.drop(
      (held) => held === path || (held.startsWith(`${path}/`) && !files.some((file) => file.path === held)),
    );
    const settings = withoutFile(this.state.settings, path);
    this.#changeRoles(
      files,
      kind === "quality_gate" || kind === "release" ? withSetting(settings, kind, undefined) : settings,
    );
  }

  #marked(path: string, isAside: boolean): ListedFile[] {
    return this.state.files.map((file) => (file.path === path ? { ...file, isAside } : file));
  }

  assign(path: string, role: string): void {
    this.#guesser.roleAssigned();
    this.#changeRoles(this.#marked(path, false), withRole(this.state.settings, path, role));
  }

  pair(contract: string, models: string[]): void {
    this.#changeRoles(
      this.#marked(contract, false),
      withContract(withoutFile(this.state.settings, contract), contract, models),
    );
  }

  setAside(path: string): void {
    this.#changeRoles(this.#marked(path, true), withoutFile(this.state.settings, path));
  }

  set(path: string, value: unknown): void {
    if (this.state.running) return;
    // A column that was only proposed gives way, since there is then no outcome column.
    if (
      ["input.listed_are_events", "input.event_time"].includes(path) &&
      value &&
      this.state.proposed.includes("input.target_column")
    )
      this.set("input.target_column", undefined);
    // The scan is on by default only while no input is chosen, and a box that is ticked must stay so.
    if (path === "stress.feature" && this.settings.stress?.scan) this.set("stress.scan", true);
    this.#guesser.settingChanged(path);
    const change = {
      settings: withSetting(this.state.settings, path, value),
      proposed: this.state.proposed.filter((other) => other !== path),
      isUnsaved: true,
    };
    if (isAboutSharing(path) && this.state.run) this.update(change);
    else this.#change(change, TYPING_PAUSE_MS);
  }

  setThresholdForAll(threshold: number): void {
    this.update({ settings: withOneThreshold(this.state.settings, threshold) });
    this.set("evaluation.threshold", threshold);
  }

  markSaved(): void {
    this.update({ isUnsaved: false });
  }

  keepLedger(ledger: string): void {
    this.update({ ledger });
  }

  clear(): void {
    this.cancel();
    this.inbox.holdOnly(this.#carried);
    this.#guesser.forgetAll();
    this.state = { ...this.#fresh, ledger: this.state.ledger };
    this.update({});
  }

  /** Replaces the study with files whose settings are already known, such as an example's, and runs it. */
  async runGiven(chosen: Chosen, settings: StudySettings): Promise<boolean> {
    this.clear();
    this.inbox.drop(() => true);
    this.update({ files: [], settings, isWhole: true });
    await this.inbox.add(chosen);
    this.update({ isExample: true });
    return this.run();
  }

  /** Resolves to false if the run was cancelled or refused. */
  async run(): Promise<boolean> {
    if (this.state.running) return false;
    const signal = this.#restart();
    this.progress.update(STARTING);
    this.update({ run: undefined, problems: [], word: undefined, running: true });
    try {
      await this.#propose(signal);
      const { settings } = this;
      const report = await this.study.run(settings, { signal, onProgress: this.#showProgress });
      signal.throwIfAborted();
      // Scores that have been run are no longer a guess, and so stay when a model is added.
      const proposed = this.state.proposed.filter((path) => path !== "input.prediction_column");
      this.update({ run: { report, settings }, running: undefined, proposed });
      return true;
    } catch (error) {
      if (signal.aborted || isCancellation(error)) return false;
      // The form needs the tables' columns to offer a way out.
      if (this.state.isStale) await this.#look(signal);
      if (!signal.aborted) this.update({ problems: problemsIn(error), running: undefined });
      return false;
    }
  }

  /** A run that starts at once leaves no time for a preview, so the form asks for one when it is next idle. */
  ensurePreview(): void {
    const { isStale, running, reading, problems } = this.state;
    if (isStale && this.hasCohort && !running && !reading && problems.length === 0) void this.#look(this.#restart());
  }
}
