// Files are written whole or not at all, and never over one that was read.
import { mkdir, open, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { type OpenStudy, Refusal } from "../../wasm/engine/node.ts";
import { messageOf } from "../../wasm/engine/refusal.ts";

export type Content = string | Blob;

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The same for every name of one file. Undefined if there is no such file. */
export async function identity(path: string): Promise<string | undefined> {
  const facts = await stat(path, { bigint: true }).catch(() => undefined);
  return facts && `${facts.dev} ${facts.ino}`;
}

export async function inputsOf(study: OpenStudy, folder = "."): Promise<string[]> {
  return (await study.filesRead()).map((path) => resolve(folder, path));
}

export async function refuseToOverwrite(inputs: string[], outputs: string[]): Promise<void> {
  const read = new Set(await Promise.all(inputs.map(identity)));
  for (const path of outputs) {
    const existing = await identity(path);
    if (existing && read.has(existing))
      throw new Refusal(
        `${path} is one of the inputs, and would be written over. Choose another place for the output.`,
      );
  }
}

export async function writeWhole(path: string, content: Content): Promise<void> {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.part`);
  try {
    await mkdir(dirname(path), { recursive: true });
    const file = await open(draft, "w");
    try {
      await writeFile(file, typeof content === "string" ? content : content.stream());
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new Refusal(`${path} could not be written (${messageOf(error)}).`);
  }
}

export async function writeAll(files: Map<string, Content>, inputs: string[]): Promise<void> {
  await refuseToOverwrite(inputs, [...files.keys()]);
  for (const [path, content] of files) await writeWhole(path, content);
}
