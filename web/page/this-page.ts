// Reads the engine, samples and study that are embedded in the page's HTML file, and makes copies of that file.

import { openStudy } from "../../wasm/engine/browser.ts";
import type { OpenStudy } from "../../wasm/engine/study.ts";
import { unpack } from "../../wasm/engine/threads/web-threads.ts";

import { type Baked, HOSTED, withBakedStudy } from "./baked-study.ts";

const POLICY = 'meta[http-equiv="Content-Security-Policy"]';
const packed = (name: string): string => document.getElementById(`part-${name}`)?.textContent ?? "";
const policyOf = (root: ParentNode): HTMLMetaElement => root.querySelector(POLICY) as HTMLMetaElement;

export function startEngine(): OpenStudy {
  return openStudy({
    core: packed("core"),
    runtime: packed("runtime"),
    poolWorker: packed("poolWorker"),
    studyWorker: packed("studyWorker"),
  });
}

export async function carriedText(name: "notice" | "samples"): Promise<string> {
  return (await unpack(packed(name))).text();
}

export function bakedStudy(): Baked | null {
  const [settings, formulas] = ["study", "formulas"].map((name) =>
    JSON.parse(document.getElementById(`baked-${name}`)?.textContent ?? "null"),
  );
  return settings && { settings, formulas };
}

/** Copies the page as one file. What is on screen is left out, because it may hold patients' data. */
export function copyOfPage(study: Baked | null = bakedStudy()): string {
  const copy = document.documentElement.cloneNode(true) as HTMLElement;
  copy.querySelector("#app")?.replaceChildren();
  policyOf(copy).content = policyOf(copy).content.replace(HOSTED, "");
  return withBakedStudy(`<!doctype html>${copy.outerHTML}`, study);
}

export function keepForOffline(): void {
  if (!policyOf(document).content.includes(HOSTED) || location.protocol === "file:") return;
  // A browser may refuse service workers. That is ignored, because the page still works while online.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}
