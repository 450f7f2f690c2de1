// Prints the seconds that a formula takes to score a table that has been read: from the end of the step that makes the
// cohort to the end of the one that scores it. It runs under Node, where each step can be timed.
import { pathToFileURL } from "node:url";
import type * as Engine from "../../wasm/engine/node.ts";

const [folder = "", path = ""] = process.argv.slice(2);
const { openStudy }: typeof Engine = await import(pathToFileURL("dist/engine.js").href);
const study = await openStudy(folder);
const stop = new AbortController();
// Progress comes at most every 50 ms, which would be the least that could be measured. On a fast clock every step reports.
performance.now = () => process.uptime() * 1e9;
const times: number[] = [];
const onProgress = ({ label }: { label: string }): void => {
  if (label === "Making the cohort" || times.length > 0) times.push(process.uptime());
  if (times.length === 2) stop.abort();
};
await study
  .run({ input: { path }, models: ["formula.yaml"] }, { signal: stop.signal, onProgress })
  .catch((error) => stop.signal.aborted || Promise.reject(error));
await study.close();
const [made = Number.NaN, scored = Number.NaN] = times;
console.log(scored - made);
