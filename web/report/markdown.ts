import type { PublicReceipt, Report } from "../../wasm/engine/types.ts";
import type { Block } from "./blocks.ts";
import { namedSentence } from "./findings.ts";
import { visible } from "./format.ts";
import { directionOf, type Term } from "./glossary.ts";
import { type Cell, type Grid, rich } from "./grids/grid.ts";
import { NOT_PROVED, publicGrids } from "./grids/public.ts";
import { wholeReport } from "./sections/index.ts";
import { LOCAL_ONLY, titleOf } from "./wording.ts";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** Escapes text, so that a name from a user's file can never become markup, a link or a new line. */
export function asText(text: string): string {
  return visible(text)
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

/** Drops the heading if `body` is empty, as it is for a part that holds only charts. */
function headed(depth: number, title: string, body: string[]): string[] {
  return body.some(Boolean) ? [`${"#".repeat(depth)} ${asText(title)}`, ...body] : [];
}

function table({ caption, head, rows, footnote = "" }: Grid, depth: number): string[] {
  if (rows.length === 0) return [];
  const line = (cells: Cell[]): string => `| ${cells.map(cellText).join(" | ")} |`;
  const lines = [line(head), `|${" --- |".repeat(head.length)}`, ...rows.map(line)];
  return headed(depth, caption, [lines.join("\n"), asText(footnote)]);
}

const bullets = (lines: string[]): string => lines.map((line) => `- ${asText(line)}`).join("\n");
const document = (blocks: string[]): string => `${blocks.filter(Boolean).join("\n\n")}\n`;

const definition = ({ name, label, meaning, caveat }: Term): string =>
  `${label} (${directionOf(name)}): ${meaning} ${caveat}`.trim();

export function reportMarkdown(report: Report, hash: string): string {
  const writeAll = (blocks: Block[], depth: number): string[] => blocks.flatMap((block) => write(block, depth));

  function write(block: Block, depth: number): string[] {
    switch (block.kind) {
      case "paragraph":
        return [asText(block.label ? `${block.label}: ${block.text}` : block.text)];
      case "footnote":
        return [asText(block.text)];
      case "code":
        // Unlike a fence, an indent cannot be ended by anything in the text.
        return [visible(block.text).replace(/^/gm, "    ")];
      case "findings":
        return [bullets(block.findings.map((one) => namedSentence(one, report)))];
      case "marked":
        return block.lines.map(({ text }) => asText(text));
      case "glance":
        return block.rows.flatMap(({ question, behind }) => headed(depth, question, writeAll(behind, depth + 1)));
      case "blanks":
        return block.labels.map((label) => `${label}:`);
      case "notices":
        return headed(depth, block.title, [bullets(block.notices.map(({ message }) => message))]);
      case "definitions":
        return [bullets(block.terms.map(definition))];
      case "table":
        return table(block.grid, depth);
      case "figures":
        return block.inText.flatMap((grid) => table(grid, depth));
      case "slot":
        return writeAll(block.blocks ?? [], depth);
      case "part":
        return headed(depth, block.title, writeAll(block.blocks, depth + 1));
      case "layout":
        return writeAll(block.blocks, depth);
    }
  }

  return document([
    `# ${asText(titleOf(report))}`,
    LOCAL_ONLY,
    ...wholeReport(report, hash).flatMap(({ title, blocks }) => headed(2, title, writeAll(blocks, 3))),
  ]);
}

/** Reads the public receipt's text and nothing else, so that it cannot say more than the receipt does. */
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
    "## Results",
    ...publicGrids(evaluation).flatMap((grid) => table(grid, 3)),
    NOT_PROVED,
  ]);
}
