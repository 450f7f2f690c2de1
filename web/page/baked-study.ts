import type { StudySettings } from "../../wasm/engine/types.ts";

/** Writes a study's settings into the page's HTML, so that the page opens with them. */
export function withBakedStudy(html: string, study: StudySettings | null): string {
  const text = JSON.stringify(study).replaceAll("<", "\\u003c");
  return html.replace(/(id="baked-study">)[^<]*/, (_, opening) => opening + text);
}
