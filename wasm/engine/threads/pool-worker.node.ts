import { parentPort } from "node:worker_threads";
import { servePool } from "./pool-worker.ts";

servePool({
  post: (message) => parentPort?.postMessage(message),
  listen: (receive) => parentPort?.on("message", (message) => receive(message as never)),
});
