import { parentPort } from "node:worker_threads";
import { servePool } from "./pool-worker.ts";

servePool({
  post: (message, moved) => parentPort?.postMessage(message, moved),
  listen: (receive) => parentPort?.on("message", (message) => receive(message as never)),
});
