import type { NoticeCode, Report } from "../../../wasm/engine/types.ts";
import { ANALYSES, offersOn } from "../analyses/index.ts";
import { type Block, type Section, when } from "../blocks.ts";
import { findingsOn } from "../findings.ts";
import { METHODS } from "./methods.ts";
import { SUMMARY } from "./summary.ts";

/** These say that some patients' scores may mean nothing, so they stand beside every result that uses those scores. */
const DOUBTS = new Set<NoticeCode>(["nan_unhandled", "nan_reached_trees", "category_unknown_to_model"]);

function doubtsAbout(report: Report, { id }: Section): Block[] {
  const notices = report.notices.filter(
    ({ code, only_under_stress }) => DOUBTS.has(code) && (!only_under_stress || id === "holds"),
  );
  return when(notices.length > 0, {
    kind: "notices",
    title: "Some scores behind these results are in doubt",
    notices,
    bearsRepeating: true,
  });
}

/** Lists the sections that this report has something to say in. */
export function sectionsOf(report: Report): Section[] {
  const analyses = ANALYSES.views.flatMap(({ section }): Section[] => {
    if (!section?.applies(report)) return [];
    const findings = findingsOn(report, section.id);
    return [
      {
        ...section,
        blocks: () => [
          ...doubtsAbout(report, section),
          { kind: "findings", findings },
          ...offersOn(report, section.id),
          ...section.blocks(report),
        ],
      },
    ];
  });
  return [SUMMARY, ...analyses, METHODS];
}
