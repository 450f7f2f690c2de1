import { openAsBlob } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Files, StudyFile } from "./files.ts";
import { refuseFile } from "./refusal.ts";

export class FilesOnDisk implements Files {
  readonly #root: string;

  constructor(root: string) {
    this.#root = resolve(root);
  }

  async open(path: string): Promise<StudyFile | undefined> {
    const whole = resolve(this.#root, path);
    const facts = await stat(whole).catch(() => undefined);
    if (!facts) return undefined;
    if (facts.isDirectory()) refuseFile("wrong_kind_of_file", path, `${path} is a folder. Name a file in it.`);
    try {
      const blob = facts.isFIFO() ? new Blob([await readFile(whole)]) : await openAsBlob(whole);
      return { blob, size: Math.max(facts.size, blob.size), edition: `${facts.size} ${facts.mtimeMs}` };
    } catch {
      refuseFile(
        "unreadable_file",
        path,
        `${path} cannot be opened. Check that you may read it, and that no other program holds it.`,
      );
    }
  }

  async list(folder: string): Promise<string[]> {
    const names = (path: string): Promise<string[]> => readdir(join(resolve(this.#root, folder), path)).catch(() => []);
    const top = await names("");
    const below = await Promise.all(top.map(async (name) => (await names(name)).map((inner) => `${name}/${inner}`)));
    return [...top, ...below.flat()];
  }
}
