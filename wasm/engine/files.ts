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

/** Where `name` is, if it lies beside `path`. */
export function beside(path: string, name: string): string {
  return path.slice(0, path.length - baseName(path).length) + name;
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
