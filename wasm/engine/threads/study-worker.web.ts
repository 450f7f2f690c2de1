// The one worker that owns the tables and predictions.
import { FilesInMemory } from "../files.ts";
import { Study } from "../study.ts";
import { serve } from "./channel.ts";
import { parentPort, spawnWorker, unpack } from "./web-threads.ts";

/** Each is gzipped, in base 85. */
export interface PackedParts {
  core: string;
  runtime: string;
  poolWorker: string;
}

async function open(parts: PackedParts): Promise<Study> {
  const [core, poolWorker] = await Promise.all([unpack(parts.core), unpack(parts.poolWorker)]);
  const compiled = await WebAssembly.compile(await core.arrayBuffer());
  const runtime = unpack(parts.runtime).then(async (blob) => new Uint8Array(await blob.arrayBuffer()));
  const platform = {
    core: compiled,
    runtime: () => runtime,
    spawn: () => spawnWorker(poolWorker),

    cores: navigator.hardwareConcurrency,
  };
  const study = await Study.open(platform, new FilesInMemory(), { findsContracts: false });
  study.warmUp();
  return study;
}

let opened: Promise<Study>;

serve(parentPort(), async (method, args, options) => {
  if (method === "open") {
    opened = open(args[0] as PackedParts);
    return void (await opened);
  }
  const study = await opened;
  return Reflect.apply(study[method as keyof Study], study, [...args, options]);
});
