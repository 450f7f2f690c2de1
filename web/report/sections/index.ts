import type { Report } from "../../../wasm/engine/types.ts";
import { ANALYSES } from "../analyses/index.ts";
import type { Section } from "../blocks.ts";
import { findingsOn } from "../findings.ts";
import { METHODS } from "./methods.ts";
import { SUMMARY } from "./summary.ts";

/** Lists the sections that this report has something to say in. */
export function sectionsOf(report: Report): Section[] {
  const analyses = ANALYSES.views.flatMap(({ section }): Section[] => {
    if (!section?.applies(report)) return [];
    const findings = findingsOn(report, section.id);
    return [{ ...section, blocks: () => [{ kind: "findings", findings }, ...section.blocks(report)] }];
  });
  return [SUMMARY, ...analyses, METHODS];
}
