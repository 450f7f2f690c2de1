// A section is composed once, as blocks, which parts/blocks.tsx draws as HTML and markdown.ts writes as text.

import type { ComponentChildren } from "preact";
import type { Finding, Notice, Report, Tone } from "../../wasm/engine/types.ts";
import type { Term } from "./glossary.ts";
import type { Grid } from "./grids/grid.ts";
import type { Gist } from "./topics.ts";

/** A place where the page shows something interactive. Downloads show its blocks instead, if it has any. */
export type SlotName =
  "threshold explorer" | "alert explorer" | "any series" | "single paths" | "offer to update" | "updated models";

/** Each layout is a class in report.css or brief.css. */
type Layout = "charts" | "forests" | "brief" | "about" | "criteria" | "beside" | "stack";

export interface Marked {
  tone: Tone;
  text: string;
}

export interface GlanceRow {
  question: string;
  /** There is one for each model, or one for them all. */
  gists: (Gist | undefined)[];
  section: string;
  /** These show when the row is opened. */
  behind: Block[];
  beside: Block[];
}

export type Block =
  | { kind: "paragraph"; text: string; label?: string }
  | { kind: "footnote"; text: string }
  | { kind: "code"; text: string }
  | { kind: "findings"; findings: Finding[] }
  | { kind: "marked"; lines: Marked[] }
  | { kind: "glance"; rows: GlanceRow[] }
  | { kind: "blanks"; labels: string[] }
  | { kind: "notices"; title: string; notices: Notice[]; bearsRepeating?: true }
  | { kind: "definitions"; terms: Term[] }
  | { kind: "table"; grid: Grid }
  | { kind: "figures"; drawn: ComponentChildren; inText: Grid[]; isInBrief?: true }
  | { kind: "slot"; name: SlotName; blocks?: Block[] }
  | { kind: "part"; title: string; blocks: Block[] }
  | { kind: "layout"; style: Layout; blocks: Block[] };

export interface Section {
  id: string;
  title: string;
  /** The page's tab shows this in place of the title. */
  short: string;
  blocks(report: Report): Block[];
}

export const paragraph = (text: string): Block => ({ kind: "paragraph", text });
export const tables = (...grids: Grid[]): Block[] => grids.map((grid) => ({ kind: "table", grid }));
export const part = (title: string, blocks: Block[]): Block => ({ kind: "part", title, blocks });

/** Markdown has no charts, so it shows the tables `inText` in their place. */
export const figures = (drawn: ComponentChildren, inText: Grid[] = []): Block => ({ kind: "figures", drawn, inText });

/** The whole report leaves these out, since its brief has them. */
export const briefFigures = (drawn: ComponentChildren): Block => ({
  kind: "figures",
  drawn,
  inText: [],
  isInBrief: true,
});
export const layout = (style: Layout, blocks: Block[]): Block => ({ kind: "layout", style, blocks });
export const charts = (drawn: ComponentChildren): Block => layout("charts", [figures(drawn)]);
export const forests = (drawn: ComponentChildren): Block => layout("forests", [figures(drawn)]);
export const when = (applies: unknown, ...blocks: Block[]): Block[] => (applies ? blocks : []);

/** A figure may still draw nothing. */
export function isEmpty(block: Block): boolean {
  if (block.kind === "findings") return block.findings.length === 0;
  if (block.kind === "marked") return block.lines.length === 0;
  if (block.kind === "notices") return block.notices.length === 0;
  if (block.kind === "table") return block.grid.rows.length === 0;
  return (block.kind === "slot" || "blocks" in block) && (block.blocks ?? []).every(isEmpty);
}
