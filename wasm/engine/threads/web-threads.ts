import { fromBase85 } from "./base85.ts";
import type { Port, Thread } from "./channel.ts";

function portOf(end: Worker | typeof globalThis): Port {
  return {
    post: (message, moved = []) => (end as Worker).postMessage(message, moved),
    listen: (receive) => {
      end.onmessage = (event: MessageEvent) => receive(event.data as never);
    },
  };
}

export function parentPort(): Port {
  return portOf(globalThis);
}

/** From a blob, so that it works from file:// and inherits the page's policy. */
export function spawnWorker(source: Blob): Thread {
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(address);
  return {
    ...portOf(worker),
    onCrash: (report) => {
      worker.onerror = (event) => {
        event.preventDefault();
        report(new Error(event.message || "A worker stopped, perhaps for lack of memory."));
      };
    },
    terminate: () => {
      worker.terminate();
      URL.revokeObjectURL(address);
    },
  };
}

export function unpack(packed: string): Promise<Blob> {
  return new Response(new Blob([fromBase85(packed)]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}
