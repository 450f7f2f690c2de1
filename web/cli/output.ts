// Files are written whole or not at all, and never over one that was read.
import { mkdir, open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { OpenStudy } from "../../wasm/engine/node.ts";
import { messageOf, refuseFile } from "../../wasm/engine/refusal.ts";

export type Content = string | Blob;

/** JSON that is safe to print. JSON.stringify leaves the control codes from U+007F on, which a terminal may obey. */
export function json(value: unknown): string {
  const text = JSON.stringify(value, null, 2);
  return `${text.replace(/[\u007f-\u009f]/g, (code) => `\\u00${code.charCodeAt(0).toString(16)}`)}\n`;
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
  EEXIST: "a file is in the way of its folder",
  ENOTDIR: "a file is in the way of its folder",
};

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? "";

export const refuseWriting =
  (path: string) =>
  (error: unknown): never =>
    refuseFile("unwritable_file", path, `${path} could not be written: ${CAUSES[codeOf(error)] ?? messageOf(error)}.`);

const draftOf = (path: string): string => join(dirname(path), `.${basename(path)}.${process.pid}.part`);

async function writeDraft(path: string, content: Content): Promise<void> {
  // The rename would put a plain file in the place of a device or a pipe.
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new Error(existing.isDirectory() ? "it is a folder" : "it is no plain file");
  await mkdir(dirname(path), { recursive: true });
  const file = await open(draftOf(path), "w");
  try {
    await writeFile(file, typeof content === "string" ? content : content.stream());
    await file.sync();
  } finally {
    await file.close();
  }
}

/** No file is replaced until all are drafted, so that a full disk leaves no mix of two runs. */
export async function writeAll(files: Map<string, Content>, inputs: string[] = []): Promise<void> {
  await refuseToOverwrite(inputs, [...files.keys()]);
  try {
    for (const step of [writeDraft, (path: string) => rename(draftOf(path), path)]) {
      for (const [path, content] of files) {
        await step(path, content).catch(refuseWriting(path));
      }
    }
  } finally {
    for (const path of files.keys()) await rm(draftOf(path), { force: true }).catch(() => {});
  }
}
