// Holds the contents of the study's files, and takes in new ones a batch at a time, asking first about any namesakes.

import { baseName } from "../../../wasm/engine/files.ts";
import { problemsIn } from "../../../wasm/engine/refusal.ts";
import { mapPaths } from "../../../wasm/engine/settings.ts";
import type { Chosen } from "../parts/drop-zone.tsx";
import { findClashes, isSameFile, keepingBoth, replacing } from "./clashes.ts";
import type { Desk, DeskState } from "./desk.ts";
import { takeIn } from "./intake.ts";

export class Inbox {
  readonly #desk: Desk;
  readonly #onTakenIn: (change: Partial<DeskState>) => void;
  readonly #contents = new Map<string, Blob>();
  #queue: Promise<void> = Promise.resolve();

  constructor(desk: Desk, onTakenIn: (change: Partial<DeskState>) => void) {
    this.#desk = desk;
    this.#onTakenIn = onTakenIn;
  }

  #inTurn(task: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(task).catch((error) => this.#desk.update({ problems: problemsIn(error) }));
    return this.#queue;
  }

  async #takeIn(chosen: Chosen, word?: string): Promise<void> {
    for (const [path, content] of chosen) this.#contents.set(path, content);
    const { files, settings, opened, isWhole, proposed } = this.#desk.state;
    const held = await takeIn(this.#desk.study, { files, settings, opened, isWhole }, chosen);
    // What the user typed meanwhile is not in `held`, and must not be lost.
    if (this.#desk.state.settings !== settings) return this.#takeIn(chosen, word);
    const study = held.files.find(({ kind, path }) => kind === "study" && chosen.has(path));
    const replaced =
      study && this.#desk.state.isUnsaved
        ? `The settings in ${baseName(study.path)} have replaced those in the form.`
        : word;
    this.#onTakenIn({ ...held, word: replaced, proposed: study ? [] : proposed });
  }

  /** An example's title, columns and models say nothing of the user's own table. */
  #leaveExampleFor(chosen: Chosen): string | undefined {
    const isTable = (path: string): boolean => !/\.(onnx|data|json|ya?ml)$/i.test(path);
    if (!this.#desk.state.isExample || ![...chosen.keys()].some(isTable)) return undefined;
    this.#desk.clear();
    return "The example has been put away, so that none of it goes into your report.";
  }

  add(chosen: Chosen): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#desk.state.running)
        return this.#desk.update({
          word: "Files cannot be added during a run. Let it finish or cancel it, then add them again.",
        });
      const word = this.#leaveExampleFor(chosen);
      const waiting = new Map([...(this.#desk.state.clash?.chosen ?? []), ...chosen]);
      const clashes = findClashes(waiting, [...this.#contents.keys()]);
      const isCorrection = async ([path, held]: [string, string]): Promise<boolean> =>
        this.#desk.state.files.some((file) => file.path === held && file.kind === "refused") ||
        isSameFile(this.#contents.get(held) as Blob, waiting.get(path) as Blob);
      if ((await Promise.all([...clashes].map(isCorrection))).includes(false))
        return this.#desk.update({ clash: { chosen: waiting, clashes } });
      this.#desk.update({ clash: undefined });
      await this.#takeIn(
        replacing(waiting, clashes),
        clashes.size > 0 ? `Read again: ${[...clashes.values()].map(baseName).join(", ")}.` : word,
      );
    });
  }

  /** The content of a file that is in the list. */
  contentOf(path: string): Blob {
    return this.#contents.get(path) ?? new Blob();
  }

  /** Takes in a file that the page has made. It takes the place, and the settings, of the one that it `replaces`. */
  put(path: string, content: Blob, replaces = path): Promise<void> {
    return this.#inTurn(() => {
      const { files, settings } = this.#desk.state;
      if (replaces !== path) this.drop((held) => held === replaces);
      this.#desk.update({
        files: files.filter((file) => file.path !== replaces),
        settings: mapPaths(settings, (named) => (named === replaces ? path : named)),
        isUnsaved: true,
        draft: undefined,
      });
      return this.#takeIn(new Map([[path, content]]));
    });
  }

  settleClash(choice: "replace" | "keep both" | "cancel"): Promise<void> {
    return this.#inTurn(async () => {
      const { clash } = this.#desk.state;
      this.#desk.update({ clash: undefined });
      if (!clash || choice === "cancel") return;
      await this.#takeIn(
        choice === "replace"
          ? replacing(clash.chosen, clash.clashes)
          : keepingBoth(clash.chosen, [...this.#contents.keys()]),
      );
    });
  }

  drop(isDropped: (path: string) => boolean): void {
    for (const path of [...this.#contents.keys()].filter(isDropped)) {
      this.#contents.delete(path);
      void this.#desk.study.setFile(path, null);
    }
  }

  holdOnly(files: Chosen): void {
    this.drop(() => true);
    for (const [path, content] of files) {
      this.#contents.set(path, content);
      void this.#desk.study.setFile(path, content);
    }
  }
}
