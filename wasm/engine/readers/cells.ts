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
