import type { Report } from "../../wasm/engine/types/report.ts";
import type { PublicReceipt } from "../../wasm/engine/types/sharing.ts";
import { scorers } from "./codes.ts";
import { changesGrid, comparisonGrid, distributionsGrid, sliceChangesGrid } from "./grids/contrasts.ts";
import { type Cell, type Grid, rich } from "./grids/grid.ts";
import { allMetricGrids, confusionGrid, perLabelGrid, sampleSizeGrid, subgroupGrid } from "./grids/performance.ts";
import { auditGrid, cohortGrid, filesGrid, gateGrid, inputsGrid, withheldGrid } from "./grids/provenance.ts";
import { NOT_PROVED, publicGrids } from "./grids/public.ts";
import { effectsGrid, scanGrid, stressGrid } from "./grids/stress.ts";
import { methodsParagraph, ownWords } from "./methods.ts";
import { cohortLine, LOCAL_ONLY, NOT_SHOWN, namedSentence, QUESTIONS, titleOf } from "./wording.ts";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** So that a user's text is never markup, a link or a new line. */
export function asText(text: string): string {
  return text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, " ")
    .replace(
      /[\\`*[\]()|#~$@!]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/)|(?<=www)\.|^[-+=](?=[\s=-])|(?<=^\d+)\.(?=\s)/gu,
      (mark, at: number) => (/[()]/.test(mark) && text[at - 1] !== "]" ? mark : `\\${mark}`),
    )
    .replace(/[<>&]/g, (mark) => ENTITIES[mark] ?? "");
}

function cellText(cell: Cell): string {
  const { text, note } = rich(cell);
  return asText(text && note ? `${text} (${note})` : text || note || "");
}

function table({ caption, head, rows, footnote }: Grid): string[] {
  if (rows.length === 0) return [];
  const line = (cells: Cell[]): string => `| ${cells.map(cellText).join(" | ")} |`;
  return [
    `### ${asText(caption)}`,
    [line(head), `|${" --- |".repeat(head.length)}`, ...rows.map(line)].join("\n"),
    ...(footnote ? [asText(footnote)] : []),
  ];
}

function section(title: string, grids: Grid[], before: string[] = []): string[] {
  const body = [...before, ...grids.flatMap(table)].filter(Boolean);
  return body.length > 0 ? [`## ${title}`, ...body] : [];
}

const bullets = (lines: string[]): string => lines.map((line) => `- ${asText(line)}`).join("\n");
const document = (blocks: string[]): string => `${blocks.filter(Boolean).join("\n\n")}\n`;

export function reportMarkdown(report: Report): string {
  const { models, subgroups } = report;
  const drifted = models.filter((model) => model.degradation_summary);
  return document([
    `# ${asText(titleOf(report))}`,
    `${asText(cohortLine(report))}. ${LOCAL_ONLY}`,
    ...section("Findings", [], [bullets(report.findings.map((finding) => namedSentence(finding, report))), NOT_SHOWN]),
    ...section("Notices", [], [bullets(report.notices.map(({ message }) => message))]),
    ...section(QUESTIONS.good, [
      ...allMetricGrids(report),
      ...models.flatMap((model) => [
        perLabelGrid(model, "by label", ["auroc", "oe_ratio", "calibration_slope", "sensitivity", "ppv"]),
        confusionGrid(report, model),
      ]),
      ...subgroups.flatMap((groups) => models.map((model) => subgroupGrid(report, model, groups))),
      sampleSizeGrid(report),
    ]),
    ...section(QUESTIONS.holds, [
      stressGrid(report),
      ...models.flatMap((model) => [
        effectsGrid(report, model),
        scanGrid(report, model),
        ...(!scorers[model.source].can_be_stressed
          ? []
          : [perLabelGrid(model, "stress by label", ["resiliency", "jitter_stability", "flipper_stability"])]),
      ]),
    ]),
    ...section(
      QUESTIONS.compare,
      report.comparisons.map((pair) => comparisonGrid(report, pair)),
    ),
    ...section(
      QUESTIONS.changed,
      drifted.flatMap((model) => [
        changesGrid(report, model),
        ...subgroups.map(({ column, labels }) => sliceChangesGrid(model, column, labels)),
        distributionsGrid(model.degradation_summary ?? { distributions: {} }),
      ]),
    ),
    ...section(
      "Gates and release",
      [gateGrid(report), auditGrid(report), withheldGrid(report)],
      [report.release ? asText(`Release: ${report.release.decision}. ${report.release.explanation}`) : ""],
    ),
    ...section(
      "Methods",
      [cohortGrid(report), inputsGrid(report), filesGrid(report)],
      [bullets(ownWords(report).map(([what, words]) => `${what}: ${words}`)), asText(methodsParagraph(report))],
    ),
  ]);
}

/** From the public receipt's text and nothing else, so that it cannot say more than the receipt does. */
export function publicMarkdown(receiptText: string): string {
  const { receipt_id: id, created_at: created, shareable, integrity }: PublicReceipt = JSON.parse(receiptText);
  const { evaluation, privacy, provenance, benchmark } = shareable;
  return document([
    "# Approved summary",
    bullets([
      `Receipt ${id}, made ${created.slice(0, 10)} under the policy ${privacy.release.policy_id}`,
      ...Object.entries(benchmark).map(([key, value]) => `Benchmark ${key}: ${value}`),
      ...(provenance.model_sha256 ? [`Model SHA-256: ${provenance.model_sha256}`] : []),
      ...privacy.audits.map((audit) => `Membership risk: ${audit.risk_level}`),
      ...(privacy.mechanism.mode === "none"
        ? []
        : [
            `The metrics carry Laplace noise (epsilon ${privacy.mechanism.epsilon}). That is no formal privacy guarantee.`,
          ]),
      `Content SHA-256: ${integrity.payload_sha256}`,
    ]),
    ...section("Results", publicGrids(evaluation)),
    NOT_PROVED,
  ]);
}
