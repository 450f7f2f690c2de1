// The open study as the page sees it. All the work is in a worker.
import type { OpenStudy } from "./study.ts";
import { Client } from "./threads/channel.ts";
import type { PackedParts } from "./threads/study-worker.web.ts";
import { spawnWorker, unpack } from "./threads/web-threads.ts";
import type { WorkOptions } from "./work.ts";

function isWorkOptions(argument: unknown): argument is WorkOptions {
  return typeof argument === "object" && argument !== null && ("signal" in argument || "onProgress" in argument);
}

export function openStudy({ studyWorker, ...parts }: PackedParts & { studyWorker: string }): OpenStudy {
  const opened = unpack(studyWorker).then(async (source) => {
    const client = new Client(spawnWorker(source));
    await client.call("open", [parts]);
    return client;
  });
  return new Proxy({} as OpenStudy, {
    get(_, method: string) {
      return async (...args: unknown[]): Promise<unknown> => {
        const client = await opened;
        if (method === "close") return client.end();
        const options = isWorkOptions(args.at(-1)) ? (args.pop() as WorkOptions) : {};
        return client.call(method, args, options);
      };
    },
  });
}
