import { release } from "./memory.ts";
import { refuseFile } from "./refusal.ts";

export interface StudyFile {
  blob: Blob;
  /** In bytes. Node's blob of a file past 4 GB gives a size that has wrapped round. */
  size: number;
  /** Changes whenever the content may have. */
  edition: string;
}

export interface Files {
  /** Undefined if there is no such file. */
  open(path: string): Promise<StudyFile | undefined>;
  /** The paths below a folder, relative to it, two levels deep. */
  list(folder: string): Promise<string[]>;
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** Among a study's models, these are the formulas. */
export const isJsonOrYaml = (path: string): boolean => /\.(ya?ml|json)$/i.test(path);

/** Where `name` is, if it lies beside `path`. */
export function beside(path: string, name: string): string {
  return path.slice(0, path.length - baseName(path).length) + name;
}

export function refuseUnreadable(path: string): never {
  const name = baseName(path);
  refuseFile(
    "unreadable_file",
    name,
    `${name} cannot be read: it may have changed since it was chosen, or be closed to you. Choose it again.`,
  );
}

const CHUNK_BYTES = 1 << 20;

/** Each chunk is freed when the next is asked for, so that a large file is never in memory whole. */
export async function* chunksOf(file: Blob, path = "The file"): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const ask = (at: number): Promise<ArrayBuffer | undefined> =>
    file
      .slice(at, at + CHUNK_BYTES)
      .arrayBuffer()
      .catch(() => undefined);
  // The next chunk is on its way while this one is parsed.
  for (let at = 0, next = ask(0); at < file.size; at += CHUNK_BYTES) {
    const chunk = (await next) ?? refuseUnreadable(path);
    next = ask(at + CHUNK_BYTES);
    yield new Uint8Array(chunk);
    release(chunk);
  }
}

export class FilesInMemory implements Files {
  readonly #files = new Map<string, StudyFile>();
  #editions = 0;

  constructor(files: Record<string, Blob> = {}) {
    for (const [path, blob] of Object.entries(files)) this.set(path, blob);
  }

  set(path: string, blob: Blob | null): void {
    if (blob) this.#files.set(path, { blob, size: blob.size, edition: String(this.#editions++) });
    else this.#files.delete(path);
  }

  async open(path: string): Promise<StudyFile | undefined> {
    return this.#files.get(path);
  }

  async list(folder: string): Promise<string[]> {
    const prefix = folder.endsWith("/") ? folder : `${folder}/`;
    return [...this.#files.keys()].filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  }
}
