// The engine under Node: what `import ... from "wardcheck"` gives.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { chunksOf, FilesInMemory } from "./files.ts";
import { FilesOnDisk } from "./files-on-disk.ts";
import { type OpenStudy, Study } from "./study.ts";
import type { Thread } from "./threads/channel.ts";

export { version } from "../../build/generated/catalogue.ts";
export { Fault, Refusal } from "./refusal.ts";
export type * from "./types.ts";
export type { Progress, WorkOptions } from "./work.ts";
export type { OpenStudy };

const beside = (name: string): URL => new URL(name, import.meta.url);

function spawn(): Thread {
  const worker = new Worker(beside("pool-worker.js"), { execArgv: [] });
  return {
    post: (message, moved) => worker.postMessage(message, moved),
    listen: (receive) => worker.on("message", (message) => receive(message as never)),
    onCrash: (report) => worker.on("error", report),
    terminate: () => void worker.terminate(),
    keepAlive: (wanted) => (wanted ? worker.ref() : worker.unref()),
  };
}

async function digest(file: Blob): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of chunksOf(file)) hash.update(chunk);
  return hash.digest("hex");
}

/**
 * Opens a study on `files`: blobs by name, or a folder that the settings' paths are relative to.
 * The number of `workers` changes the speed, and never a result.
 */
export async function openStudy(
  files: Record<string, Blob> | string = ".",
  workers: number = availableParallelism(),
): Promise<OpenStudy> {
  const core = await WebAssembly.compile(await readFile(beside("core.wasm")));
  let runtime: Promise<Uint8Array> | undefined;
  const platform = {
    core,
    runtime: () => (runtime ??= readFile(beside("runtime.wasm"))),
    spawn,
    digest,
    cores: Math.max(1, workers),
  };
  return Study.open(platform, typeof files === "string" ? new FilesOnDisk(files) : new FilesInMemory(files));
}
