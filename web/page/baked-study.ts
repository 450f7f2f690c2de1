import type { StudySettings } from "../../build/generated/catalogue.ts";

/** The page's HTML, opening with this study. */
export function withBakedStudy(html: string, study: StudySettings | null): string {
  const text = JSON.stringify(study).replaceAll("<", "\\u003c");
  return html.replace(/(id="baked-study">)[^<]*/, (_, opening) => opening + text);
}
