// A workbook stores a date as a number, and only the cell's format says that it is one (ECMA-376, part 1, 18.8.30).
import { dateText } from "./cells.ts";
import { walk } from "./xml.ts";

export type Shown = "number" | "date" | "time";

const DAY_MS = 86_400_000;

function builtIn(id: number): Shown {
  const among = (...ranges: [number, number][]): boolean => ranges.some(([first, last]) => id >= first && id <= last);
  if (among([18, 21], [32, 33], [45, 47])) return "time";
  return among([14, 22], [27, 36], [50, 58], [71, 81]) ? "date" : "number";
}

function custom(code: string): Shown {
  if (/\[(h+|m+|s+)\]/i.test(code)) return "time";
  const letters = code.replace(/"[^"]*"|\\.|[_*].|\[[^\]]*\]|General|AM\/PM/gi, "");
  if (/[0#?]/.test(letters.replace(/s\.0+/gi, "s"))) return "number";
  if (/[yd]/i.test(letters)) return "date";
  if (/[hs]/i.test(letters)) return "time";
  return /m/i.test(letters) ? "date" : "number";
}

/** How each of the workbook's cell styles shows a number. */
export function readStyles(part: Uint8Array | undefined): Shown[] {
  const codes = new Map<string, string>();
  const styles: Shown[] = [];
  let inCellStyles = false;
  walk(part, {
    open(tag, attribute) {
      const id = attribute("numFmtId");
      if (tag === "numFmt") codes.set(id, attribute("formatCode"));
      if (tag === "cellXfs") inCellStyles = true;
      const code = codes.get(id);
      if (tag === "xf" && inCellStyles) styles.push(code === undefined ? builtIn(Number(id)) : custom(code));
    },
    close(tag) {
      if (tag === "cellXfs") inCellStyles = false;
    },
  });
  return styles;
}

export function dateOfSerial(serial: number, from1904: boolean): string {
  // The 1900 system counts a 29 February 1900 that never was.
  const start = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, serial < 61 ? 31 : 30);
  return dateText(new Date(start + Math.round(serial * DAY_MS)));
}

/** As text, so that 36 hours cannot pass for the number 1.5. */
export function timeOfSerial(serial: number): string {
  const seconds = Math.round((Math.abs(serial) * DAY_MS) / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return (serial < 0 ? "-" : "") + parts.map((part) => String(part).padStart(2, "0")).join(":");
}
