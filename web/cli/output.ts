// What the command checks and says about the places that it writes to.
import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { OpenStudy } from "../../wasm/engine/node.ts";
import { messageOf, refuseFile } from "../../wasm/engine/refusal.ts";

/** JSON that is safe to print. JSON.stringify leaves some control and direction codes, which a terminal may obey. */
export function json(value: unknown): string {
  const text = JSON.stringify(value, null, 2);
  return `${text.replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;
}

/** A key that is the same for every path to one file. Undefined if there is no such file. */
export async function identity(path: string): Promise<string | undefined> {
  const facts = await stat(path, { bigint: true }).catch(() => undefined);
  return facts && `${facts.dev} ${facts.ino}`;
}

/**
 * The folder with its links followed, as far as it exists. A path that starts with `..` from there then has one
 * meaning.
 */
export async function realFolder(path: string): Promise<string> {
  const whole = resolve(path);
  if (dirname(whole) === whole) return whole;
  return realpath(whole).catch(async () => join(await realFolder(dirname(whole)), basename(whole)));
}

export async function inputsOf(study: OpenStudy, folder = "."): Promise<string[]> {
  return (await study.filesRead()).map((path) => resolve(folder, path));
}

export async function refuseToOverwrite(inputs: string[], outputs: string[]): Promise<void> {
  const read = new Set(await Promise.all(inputs.map(identity)));
  for (const path of outputs) {
    const existing = await identity(path);
    if (existing && read.has(existing))
      refuseFile(
        "unwritable_file",
        path,
        `${path} is one of the inputs, and would be written over. Choose another place for the output.`,
      );
  }
}

const CAUSES: Record<string, string> = {
  EACCES: "you may not write there",
  EPERM: "you may not write there, or another program has it open",
  EBUSY: "another program has it open",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "your share of the disk is full",
  EFBIG: "it is larger than a file may be here",
  EEXIST: "a file is in the way of its folder",
  ENOTDIR: "a file is in the way of its folder",
};

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? "";

export const refuseWriting =
  (path: string) =>
  (error: unknown): never =>
    refuseFile("unwritable_file", path, `${path} could not be written: ${CAUSES[codeOf(error)] ?? messageOf(error)}.`);
