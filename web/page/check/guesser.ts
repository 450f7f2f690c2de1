// Fills the form with the core's guesses, and keeps them away from whatever the user has decided.

import { READING_SETTINGS, settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";
import type { WorkOptions } from "../../../wasm/engine/work.ts";
import type { Store } from "../parts/hooks.ts";
import type { DeskState } from "./desk.ts";
import type { ListedFile } from "./intake.ts";
import { asLogWithEvents } from "./roles.ts";

/** Another sheet, or a table that can now be read, has other columns to propose. So has a log, a status and monitoring. */
const CHANGE_THE_GUESSES = [
  ...READING_SETTINGS,
  "input.derive",
  "input.score_time",
  "input.target_column",
  "monitor.by",
];

export class Guesser {
  readonly #study: OpenStudy;
  /** The settings that the user has changed are remembered, so that one they emptied is not guessed again. */
  readonly #touched = new Set<string>();
  #wantsProposal = false;
  /** The user has said what a table is, so the page no longer guesses that. */
  #hasAssigned = false;

  constructor(study: OpenStudy) {
    this.#study = study;
  }

  filesChanged(): void {
    this.#wantsProposal = true;
  }

  settingChanged(path: string): void {
    this.#touched.add(path);
    if (CHANGE_THE_GUESSES.includes(path)) this.#wantsProposal = true;
  }

  roleAssigned(): void {
    this.#hasAssigned = true;
  }

  forgetSettings(): void {
    this.#touched.clear();
  }

  forgetAll(): void {
    this.forgetSettings();
    this.#hasAssigned = false;
  }

  /** Gives the tables the roles of a log and its events, if the core finds that they look like those. */
  async #withLogRecognised(own: StudySettings, files: ListedFile[], options: WorkOptions): Promise<StudySettings> {
    const tables = files.filter(({ kind, isAside }) => kind === "table" && !isAside);
    const trial = !this.#hasAssigned && asLogWithEvents(own, tables);
    // The user's own settings were made for the cohort as it is.
    if (!trial || (trial.input?.path !== own.input?.path && this.#touched.size > 0)) return own;
    return (await this.#study.seemsLog(trial, options).catch(() => false)) ? trial : own;
  }

  async propose(form: Store<DeskState>, options: Required<WorkOptions>): Promise<void> {
    const { files, settings, proposed: before, isWhole } = form.state;
    if (!this.#wantsProposal || isWhole || settings.bundle?.root) return;
    const unguessed = before.reduce((study, path) => withSetting(study, path, undefined), settings);
    const own = await this.#withLogRecognised(unguessed, files, options);
    // A failure is ignored here, because the preview will report it.
    const proposal = await this.#study.propose(own, options).catch(() => undefined);
    options.signal.throwIfAborted();
    if (!proposal) return;
    this.#wantsProposal = false;
    const proposed = Object.keys(proposal).filter(
      (path) => settingAt(own, path) === undefined && !this.#touched.has(path),
    );
    form.update({
      proposed,
      settings: proposed.reduce((study, path) => withSetting(study, path, proposal[path]), own),
    });
  }
}
