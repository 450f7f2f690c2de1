// A file that has the name of one already in the study may be a correction of it, or another file altogether.

import { baseName } from "../../../wasm/engine/files.ts";
import type { Chosen } from "../parts/drop-zone.tsx";

/** For each new path that clashes, the path that is held. A lone file also clashes with its namesake in a folder. */
export function findClashes(chosen: Chosen, held: string[]): Map<string, string> {
  const clashes = new Map<string, string>();
  for (const path of chosen.keys()) {
    const [namesake, ...others] = held.includes(path) ? [path] : held.filter((other) => baseName(other) === path);
    if (namesake && others.length === 0) clashes.set(path, namesake);
  }
  return clashes;
}

/** A browser refuses to read a file that has changed on disk since it was chosen. */
export async function isSameFile(before: Blob, now: Blob): Promise<boolean> {
  const bytesOf = (blob: Blob): Promise<Uint8Array> => blob.arrayBuffer().then((buffer) => new Uint8Array(buffer));
  const hasChanged = await bytesOf(before.slice(0, 1)).then(
    () => false,
    () => true,
  );
  if (hasChanged) return true;
  return (
    before instanceof File &&
    now instanceof File &&
    before.size === now.size &&
    before.lastModified === now.lastModified
  );
}

export const replacing = (chosen: Chosen, clashes: Map<string, string>): Chosen =>
  new Map([...chosen].map(([path, content]) => [clashes.get(path) ?? path, content]));

/** Moves the new files into a folder of their own, where a model still finds its weights and its contract. */
export function keepingBoth(chosen: Chosen, held: string[]): Chosen {
  let copy = 2;
  while (held.some((path) => path.startsWith(`set ${copy}/`))) copy++;
  return new Map([...chosen].map(([path, content]) => [`set ${copy}/${path}`, content]));
}
