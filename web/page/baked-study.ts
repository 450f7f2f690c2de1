// Makes other forms of the page from its HTML. The page, the command and the build all use these.
import { sha256 } from "../../wasm/engine/crypto.ts";
import type { StudySettings } from "../../wasm/engine/types.ts";

/** Only the hosted page's content security policy has this source, which its service worker needs. */
export const HOSTED = " 'self'";

export interface Baked {
  settings: StudySettings;
  /** The text of each formula's file, by its name. It is kept whole, so that every site has the same digest. */
  formulas: Record<string, string>;
}

/** Writes a study into the page's HTML, so that the page opens with it. */
export function withBakedStudy(html: string, baked: Baked | null): string {
  const parts = { study: baked?.settings ?? null, formulas: baked?.formulas ?? {} };
  return html.replace(
    /(id="baked-(study|formulas)">)[^<]*/g,
    (_, opening, name: keyof typeof parts) => opening + JSON.stringify(parts[name]).replaceAll("<", "\\u003c"),
  );
}

/** Gives the files that a static host serves so that the one-file page also opens offline. */
export async function hostedFolder(html: string): Promise<Map<string, string>> {
  const worker = /id="part-offline">([^<]*)/.exec(html)?.[1] ?? "";
  // A browser fetches the page anew only when the worker's text changes, so the worker carries the page's hash.
  return new Map([
    ["index.html", html.replace("worker-src blob:", `$&${HOSTED}`)],
    ["offline.js", `const EDITION = "${await sha256(html)}";\n${atob(worker)}`],
  ]);
}
