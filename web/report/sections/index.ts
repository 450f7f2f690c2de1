import type { NoticeCode, Report } from "../../../wasm/engine/types.ts";
import { ANALYSES, offersOn } from "../analyses/index.ts";
import { type Block, isEmpty, type Section, when } from "../blocks.ts";
import { findingsOn } from "../findings.ts";
import { briefOf } from "./brief.ts";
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

function detailsOf(report: Report): Section[] {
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
  return [...analyses, METHODS];
}

/** Lists the page's sections: those that this report has something to say in. */
export const sectionsOf = (report: Report): Section[] => [SUMMARY, ...detailsOf(report)];

/** A download is read from top to bottom, so it begins with the brief and leaves out what that has said. */
export function wholeReport(report: Report, hash: string): { id: string; title: string; blocks: Block[] }[] {
  const said = new Set<unknown>();
  const isNew = (thing: unknown): boolean => !said.has(thing) && Boolean(said.add(thing));
  const once = (block: Block): Block[] => {
    if (block.kind === "findings") return [{ ...block, findings: block.findings.filter(isNew) }];
    if (block.kind === "notices" && !block.bearsRepeating) return [{ ...block, notices: block.notices.filter(isNew) }];
    if (block.kind === "marked") return [{ ...block, lines: block.lines.filter(({ text }) => isNew(text)) }];
    if (block.kind === "paragraph" && block.label) return when(isNew(block.label + block.text), block);
    if (block.kind === "table") return when(isNew(JSON.stringify(block.grid)), block);
    if (block.kind === "figures") return when(!block.isInBrief, block);
    if (!("blocks" in block && block.blocks)) return [block];
    const rest = { ...block, blocks: block.blocks.flatMap(once) };
    return when(!isEmpty(rest), rest);
  };
  return [briefOf(hash), ...detailsOf(report)].map(({ id, title, blocks }) => ({
    id,
    title,
    blocks: blocks(report).flatMap(once),
  }));
}
