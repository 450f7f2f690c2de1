// The ledger is written before the release that it records, so a stop at any moment leaves no unrecorded release.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { type OpenStudy, Refusal, type StudySettings } from "../../wasm/engine/node.ts";
import { messageOf } from "../../wasm/engine/refusal.ts";
import { type Content, writeWhole } from "./output.ts";

const LOCK_TRIES = 50;
const LOCK_PAUSE_MS = 100;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

async function takeLock(lock: string): Promise<void> {
  await mkdir(dirname(lock), { recursive: true });
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    try {
      return await writeFile(lock, `${process.pid}\n`, { flag: "wx" });
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      await pause(LOCK_PAUSE_MS);
    }
  }
  throw new Refusal(`Another run holds ${lock}. If none is running, delete that file and run again`);
}

async function readLedger(path: string): Promise<string | null> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  }
}

async function record(study: OpenStudy, path: string): Promise<string> {
  const lock = `${path}.lock`;
  await takeLock(lock);
  try {
    const { ledger, receipt } = await study.recordRelease(await readLedger(path));
    if (receipt && ledger) await writeWhole(path, ledger);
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
  const written: string[] = [];
  try {
    const receipt = await record(study, ledger);
    for (const [path, content] of receipt ? filesOf(receipt) : []) {
      await writeWhole(path, content);
      written.push(path);
    }
  } catch (error) {
    for (const path of written) await rm(path, { force: true });
    await study.withdrawRelease(
      `Nothing was released, because the ledger or the release could not be kept: ${messageOf(error)}`,
    );
  }
}
