// How long a formula takes to score a table that has been read. It runs under Node, where each step can be timed.
import { mock } from "node:test";
import { pathToFileURL } from "node:url";
import type * as Engine from "../../wasm/engine/node.ts";

/** In seconds, from the end of the step that makes the cohort to the end of the one that scores it. */
export async function formulaScoring(folder: string): Promise<number> {
  const { openStudy }: typeof Engine = await import(pathToFileURL("dist/engine.js").href);
  const study = await openStudy(folder);
  const stop = new AbortController();
  // Progress comes at most every 50 ms, which would be the least that could be measured. On a fast clock every step reports.
  const fastClock = mock.method(performance, "now", () => process.uptime() * 1e9);
  const times: number[] = [];
  const onProgress = ({ label }: { label: string }): void => {
    if (label === "Making the cohort" || times.length > 0) times.push(process.uptime());
    if (times.length === 2) stop.abort();
  };
  await study
    .run({ input: { path: "cohort-1000000.csv" }, models: ["formula.yaml"] }, { signal: stop.signal, onProgress })
    .catch((error) => stop.signal.aborted || Promise.reject(error));
  fastClock.mock.restore();
  await study.close();
  const [made = Number.NaN, scored = Number.NaN] = times;
  return scored - made;
}
