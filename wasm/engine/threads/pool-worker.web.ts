import { servePool } from "./pool-worker.ts";
import { parentPort } from "./web-threads.ts";

servePool(parentPort());
