// A section is composed once, as blocks, which parts/blocks.tsx draws as HTML and markdown.ts writes as text.

import type { ComponentChildren } from "preact";
import type { Finding, Notice, Report } from "../../wasm/engine/types.ts";
import type { Term } from "./glossary.ts";
import type { Grid } from "./grids/grid.ts";

/** A place where the page shows something interactive. Downloads show its blocks instead, if it has any. */
export type SlotName =
  "threshold explorer" | "alert explorer" | "any series" | "single paths" | "offer to update" | "updated models";

/** Each layout is a class in report.css. */
type Layout = "charts" | "forests" | "summary" | "beside" | "stack";

export type Block =
  | { kind: "paragraph"; text: string; label?: string }
  | { kind: "footnote"; text: string }
  | { kind: "code"; text: string }
  | { kind: "findings"; findings: Finding[] }
  | { kind: "answer"; title: string; findings: Finding[]; more?: { text: string; section: string }; blocks: Block[] }
  | { kind: "notices"; title: string; notices: Notice[]; bearsRepeating?: true }
  | { kind: "definitions"; terms: Term[] }
  | { kind: "table"; grid: Grid }
  | { kind: "figures"; drawn: ComponentChildren; inText: Grid[] }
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

export const layout = (style: Layout, blocks: Block[]): Block => ({ kind: "layout", style, blocks });
export const charts = (drawn: ComponentChildren): Block => layout("charts", [figures(drawn)]);
export const forests = (drawn: ComponentChildren): Block => layout("forests", [figures(drawn)]);
export const when = (applies: unknown, ...blocks: Block[]): Block[] => (applies ? blocks : []);
