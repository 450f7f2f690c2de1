import type { Core } from "../core.ts";

/** The day alone at midnight, as a CSV of the same table would have it. */
export function dateText(date: Date): string {
  return Number.isNaN(date.getTime()) ? "" : date.toISOString().replace(/T00:00:00\.000Z$|\.000Z$|Z$/, "");
}

/** A list is joined by spaces. */
export function cellText(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (value instanceof Date) return dateText(value);
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (Array.isArray(value) || ArrayBuffer.isView(value))
    return Array.from(value as ArrayLike<unknown>, cellText).join(" ");
  return typeof value === "object" ? Object.values(value).map(cellText).join(" ") : String(value);
}

/**
 * A small file can store a long text once and use it in every row, so the unpacked size is checked. Gives the size so
 * far.
 */
export function checkTextSize(
  core: Core,
  name: string,
  format: string,
  runs: ArrayLike<unknown>[],
  before = 0,
): number {
  let size = before;
  for (const run of runs) {
    for (let i = 0; i < run.length; i++) {
      const cell = run[i];
      if (typeof cell === "string") size += cell.length;
    }
  }
  core.ask("check_size", { name, format, rows: 0, columns: 0, expanded_bytes: size });
  return size;
}
