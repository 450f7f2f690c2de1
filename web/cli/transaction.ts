// A command's files are written together or not at all, and never over one that was read.
//
// Each is first written aside, as is a copy of any file that it will replace. Only then is anything renamed. Every
// change to the disk is synchronous, so that a signal is handled between two of them and never during one.
import {
  closeSync,
  constants,
  copyFileSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { setImmediate as handleSignals } from "node:timers/promises";
import { codeOf, refuseToOverwrite, refuseWriting } from "./output.ts";

export type Content = string | Blob;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const HOST = hostname().replace(/[^A-Za-z0-9-]/g, "_");
const OWN_LEFTOVER = new RegExp(`^\\..+\\.wardcheck-${HOST}-(\\d+)\\.(part|old)$`);

/** Can only be asked of a process on this machine. */
export function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

const aside = (path: string, kind: "part" | "old"): string =>
  join(dirname(path), `.${basename(path)}.wardcheck-${HOST}-${process.pid}.${kind}`);

/** For tidying up, where a failure must not hide the error that led to it. */
function ifPossible(step: () => void): void {
  try {
    step();
  } catch {}
}

/** A rename outlasts a power cut only once its folder is on disk. Windows and some shared drives have no such call. */
function syncFolder(path: string): void {
  ifPossible(() => {
    const folder = openSync(path, "r");
    ifPossible(() => fsyncSync(folder));
    closeSync(folder);
  });
}

interface Change {
  path: string;
  removes: boolean;
  replaces: boolean;
}

export class Transaction {
  readonly #changes: Change[] = [];
  readonly #temporary: string[] = [];
  readonly #newFolders: string[] = [];
  readonly #inputs: string[];

  private constructor(inputs: string[]) {
    this.#inputs = inputs;
  }

  /** Makes the task's changes in the order in which it asked for them. If it fails or is stopped, it makes none. */
  static async run<T>(inputs: string[], task: (files: Transaction) => Promise<T>): Promise<T> {
    const files = new Transaction(inputs);
    const stop = (signal: NodeJS.Signals): void => {
      finish();
      process.kill(process.pid, signal);
    };
    const finish = (): void => {
      files.#tidy();
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    try {
      const result = await task(files);
      // A signal is seen in one turn of the event loop, and the first wait may end within the present one.
      await handleSignals();
      await handleSignals();
      files.#commit();
      return result;
    } finally {
      finish();
    }
  }

  /** Refuses a place that could not be written, and changes nothing there. */
  async probe(path: string): Promise<void> {
    await this.#prepare(path);
    await this.#draft(path, "");
  }

  async write(path: string, content: Content, mode?: number): Promise<void> {
    const replaces = await this.#prepare(path);
    await this.#draft(path, content, mode);
    this.#add({ path, removes: false, replaces });
  }

  async remove(path: string): Promise<void> {
    await refuseToOverwrite(this.#inputs, [path]);
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) this.#add({ path, removes: true, replaces: true });
  }

  /** Makes a file that lasts as long as the transaction. False if it exists already. */
  lock(path: string, text: string): boolean {
    try {
      this.#enter(dirname(path));
      const file = openSync(path, "wx");
      this.#temporary.push(path);
      try {
        writeFileSync(file, text);
      } finally {
        closeSync(file);
      }
      return true;
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      return code === "EEXIST" && syscall === "open" ? false : refuseWriting(path)(error);
    }
  }

  /** Makes the folder if need be, and clears it of what a killed run left there. */
  #enter(folder: string): void {
    const first = mkdirSync(resolve(folder), { recursive: true });
    for (let made = resolve(folder); first && made.length >= first.length; made = dirname(made))
      this.#newFolders.push(made);
    for (const name of readdirSync(folder)) {
      const pid = OWN_LEFTOVER.exec(name)?.[1];
      if (pid && hasEnded(Number(pid))) ifPossible(() => rmSync(join(folder, name)));
    }
  }

  /** Says whether a file is there already. */
  async #prepare(path: string): Promise<boolean> {
    await refuseToOverwrite(this.#inputs, [path]);
    try {
      this.#enter(dirname(path));
      // The rename would put a plain file in the place of a device or a pipe.
      const existing = statSync(path, { throwIfNoEntry: false });
      if (existing && !existing.isFile())
        throw new Error(existing.isDirectory() ? "it is a folder" : "it is no plain file");
      return existing !== undefined;
    } catch (error) {
      return refuseWriting(path)(error);
    }
  }

  async #draft(path: string, content: Content, mode?: number): Promise<void> {
    this.#temporary.push(aside(path, "part"));
    try {
      const file = openSync(aside(path, "part"), "w", mode);
      try {
        for await (const chunk of new Blob([content]).stream()) writeFileSync(file, chunk);
        fsyncSync(file);
      } finally {
        closeSync(file);
      }
    } catch (error) {
      refuseWriting(path)(error);
    }
  }

  #add(change: Change): void {
    const { path, replaces } = change;
    if (this.#changes.some((other) => resolve(other.path) === resolve(path)))
      refuseWriting(path)(new Error("two of the outputs have that name"));
    this.#changes.push(change);
    if (!replaces) return;
    this.#temporary.push(aside(path, "old"));
    try {
      // It is copied, and not moved, so that a kill can never find a ledger absent.
      copyFileSync(path, aside(path, "old"), constants.COPYFILE_FICLONE);
    } catch (error) {
      refuseWriting(path)(error);
    }
  }

  #commit(): void {
    for (const [done, { path, removes }] of this.#changes.entries()) {
      try {
        if (removes) rmSync(path);
        else renameSync(aside(path, "part"), path);
        syncFolder(dirname(path));
      } catch (error) {
        for (const change of this.#changes.slice(0, done).reverse())
          ifPossible(() =>
            change.replaces ? renameSync(aside(change.path, "old"), change.path) : rmSync(change.path),
          );
        refuseWriting(path)(error);
      }
    }
  }

  #tidy(): void {
    for (const path of this.#temporary.splice(0).reverse()) ifPossible(() => rmSync(path));
    // A folder that has been written to is not empty, and so stays.
    for (const folder of this.#newFolders.splice(0).sort((a, b) => b.length - a.length))
      ifPossible(() => rmdirSync(folder));
  }
}

export function writeAll(files: Map<string, Content>, inputs: string[] = []): Promise<void> {
  return Transaction.run(inputs, async (transaction) => {
    for (const [path, content] of files) await transaction.write(path, content);
  });
}

/** Asked before any computing, so that a place that cannot be written costs no wait. */
export function checkDestinations(paths: string[]): Promise<void> {
  return Transaction.run([], async (transaction) => {
    for (const path of paths) await transaction.probe(path);
  });
}
