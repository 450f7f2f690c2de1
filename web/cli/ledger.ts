// The ledger is replaced before the release that it records, so a kill at any moment leaves no unrecorded release.
import { readFileSync, rmSync } from "node:fs";
import { lstat, readFile, realpath } from "node:fs/promises";
import { hostname } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import type { OpenStudy, StudySettings } from "../../wasm/engine/node.ts";
import { messageOf } from "../../wasm/engine/refusal.ts";
import { codeOf } from "./output.ts";
import { warn } from "./terminal.ts";
import { hasEnded, type Transaction } from "./transaction.ts";

const LOCK_TRIES = 30;
const LOCK_PAUSE_MS = 100;

function holderOf(lock: string): string {
  try {
    return readFileSync(lock, "utf8").trim().slice(0, 200);
  } catch {
    return "";
  }
}

/** Another machine's lock is never cleared, because nothing here can tell whether its holder still runs. */
function clearIfAbandoned(files: Transaction, lock: string): void {
  const holder = holderOf(lock);
  const [, pid, host] = /^process (\d+) on (.*), since/.exec(holder) ?? [];
  if (host !== hostname() || !hasEnded(Number(pid))) return;
  // Of two runs that find the same lock, only one may clear it, or the second would clear the first's own.
  if (files.lock(`${lock}.${pid}`, "") && holderOf(lock) === holder) rmSync(lock);
}

async function takeLock(files: Transaction, lock: string): Promise<boolean> {
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    if (files.lock(lock, `process ${process.pid} on ${hostname()}, since ${new Date().toISOString()}\n`)) return true;
    clearIfAbandoned(files, lock);
    await pause(LOCK_PAUSE_MS);
  }
  return false;
}

/** Replacing a link to a shared ledger would start a second one, so the link is followed. */
async function whereItIs(given: string): Promise<string> {
  return (await lstat(given).catch(() => undefined))?.isSymbolicLink() ? realpath(given) : given;
}

async function readLedger(path: string): Promise<string | null> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  }
}

/**
 * Gives the last run's release if the policy and the ledger allow it, and otherwise "". The new ledger joins `files`,
 * and the decision is in the report either way.
 */
export async function releaseThroughLedger(
  study: OpenStudy,
  settings: StudySettings,
  given: string,
  files: Transaction,
): Promise<string> {
  if ((await study.proposeRelease(settings)).decision.decision !== "allow") return "";
  const withdraw = async (why: string): Promise<string> =>
    (await study.withdrawRelease(`Nothing was released. ${why}`)).receipt;
  const unreadable = (error: unknown): Error => new Error(`The ledger could not be read: ${messageOf(error)}`);
  const path = await whereItIs(given).catch(unreadable);
  if (path instanceof Error) return withdraw(path.message);
  const lock = `${path}.lock`;
  if (!(await takeLock(files, lock))) {
    const holder = holderOf(lock);
    return withdraw(
      `Another run holds ${lock}${holder && ` (${holder})`}. If that run has ended, the ledger is still whole: delete the lock and run again.`,
    );
  }
  const before = await readLedger(path).catch(unreadable);
  if (before instanceof Error) return withdraw(before.message);
  if (before === null)
    warn(
      `Starting a new ledger, ${path}. It knows of no earlier release; if the site has a ledger, name it (--ledger).`,
    );
  const { ledger, receipt } = await study.recordRelease(before);
  if (receipt) await files.write(path, ledger);
  return receipt;
}
