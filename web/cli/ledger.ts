// The ledger is written before the release that it records, so a stop at any moment leaves no unrecorded release.
import { lstat, mkdir, open, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { type OpenStudy, Refusal, type StudySettings } from "../../wasm/engine/node.ts";
import { messageOf } from "../../wasm/engine/refusal.ts";
import { type Content, codeOf, writeAll } from "./output.ts";
import { warn } from "./terminal.ts";

const LOCK_TRIES = 30;
const LOCK_PAUSE_MS = 100;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

// A lock is never taken over, because on a shared drive or in a container nothing can tell whether its holder still
// runs.
async function takeLock(lock: string): Promise<void> {
  await mkdir(dirname(lock), { recursive: true });
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    try {
      const holder = `process ${process.pid} on ${hostname()}, since ${new Date().toISOString()}`;
      return await writeFile(lock, `${holder}\n`, { flag: "wx" });
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      await pause(LOCK_PAUSE_MS);
    }
  }
  const holder = (await readFile(lock, "utf8").catch(() => "")).trim().slice(0, 200);
  throw new Refusal(
    `Another run holds ${lock}${holder && ` (${holder})`}. If that run has ended, the ledger is still whole: delete the lock and run again.`,
  );
}

/** Puts off Ctrl-C and its like until the task is over, so that only a kill or a power cut can leave a lock behind. */
async function uninterrupted<T>(task: () => Promise<T>): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const note = (signal: NodeJS.Signals): void => {
    received = signal;
  };
  for (const signal of STOP_SIGNALS) process.on(signal, note);
  try {
    return await task();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, note);
    if (received) process.kill(process.pid, received);
  }
}

async function readLedger(path: string): Promise<string | null> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  }
}

/** A rename outlasts a power cut only once its folder is on disk. Windows and some shared drives have no such call. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, "r").catch(() => undefined);
  await folder?.sync().catch(() => {});
  await folder?.close();
}

async function record(study: OpenStudy, given: string): Promise<string> {
  // Replacing a link to a shared ledger would start a second one.
  const isLink = (await lstat(given).catch(() => undefined))?.isSymbolicLink();
  const path = isLink ? await realpath(given) : given;
  const lock = `${path}.lock`;
  await takeLock(lock);
  try {
    const before = await readLedger(path);
    if (before === null)
      warn(
        `Starting a new ledger, ${path}. It knows of no earlier release; if the site has a ledger, name it (--ledger).`,
      );
    const { ledger, receipt } = await study.recordRelease(before);
    if (receipt && ledger) await writeAll(new Map([[path, ledger]]));
    await syncFolder(dirname(path));
    return receipt;
  } finally {
    await rm(lock, { force: true });
  }
}

/** Releases the last run if the policy and the ledger allow. The decision is in the report either way. */
export async function releaseThroughLedger(
  study: OpenStudy,
  settings: StudySettings,
  ledger: string,
  filesOf: (receipt: string) => Map<string, Content>,
): Promise<void> {
  if ((await study.proposeRelease(settings)).decision.decision !== "allow") return;
  let files = new Map<string, Content>();
  try {
    const receipt = await uninterrupted(() => record(study, ledger));
    if (receipt) files = filesOf(receipt);
    await writeAll(files);
  } catch (error) {
    for (const path of files.keys()) await rm(path, { force: true }).catch(() => {});
    await study.withdrawRelease(
      `Nothing was released, because the ledger or the release could not be kept: ${messageOf(error)}`,
    );
  }
}
