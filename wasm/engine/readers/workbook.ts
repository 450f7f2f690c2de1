import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { readSheet, SheetNotFoundError } from "read-excel-file/universal";
import type { Core } from "../core.ts";
import { refuseFile } from "../refusal.ts";
import type { Work } from "../work.ts";
import { cellText, checkTextSize } from "./cells.ts";
import { verifyChecksums } from "./checksums.ts";

const ROWS_AT_ONCE = 2000;
const FORMULA_WITHOUT_RESULT =
  /<(\w+:)?c ([^<>]*)><\1f\b[^<>]*(?:\/>|>[^<]*<\/\1f>)(?:<\1v ?\/>|<\1v><\/\1v>)?<\/\1c>/g;
const NOT_CALCULATED = "#formula with no result: open and save the workbook in Excel";

// The library fills the whole rectangle up to the furthest cell that holds something, so its size is checked first.
function extentOf(sheet: string): { rows: number; columns: number } {
  let rows = 0;
  let furthest = "";
  for (const [, letters = "", row] of sheet.matchAll(/<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*><(?!\/)/g)) {
    rows = Math.max(rows, Number(row));
    if (letters.length > furthest.length || (letters.length === furthest.length && letters > furthest))
      furthest = letters;
  }
  return { rows, columns: [...furthest].reduce((number, letter) => 26 * number + letter.charCodeAt(0) - 64, 0) };
}

// The library would read an error such as #DIV/0!, and a formula with no stored result, as an empty cell.
function withFaultsAsText(sheet: string): string {
  return sheet
    .replace(/(<(?:\w+:)?c [^>]*)t="e"/g, '$1t="str"')
    .replace(FORMULA_WITHOUT_RESULT, (cell, prefix = "", attributes: string) =>
      attributes.includes('t="str"')
        ? cell
        : `<${prefix}c ${attributes.replace(/\bt="\w+"/, "")} t="str"><${prefix}v>${NOT_CALCULATED}</${prefix}v></${prefix}c>`,
    );
}

function firstShownSheet(book: string): number {
  const sheets = book.match(/<(?:\w+:)?sheet\s[^>]*>/g) ?? [];
  return Math.max(
    0,
    sheets.findIndex((sheet) => !/\sstate="(hidden|veryHidden)"/.test(sheet)),
  );
}

/** Unpacks within the limits, and rewrites what the library would misread. */
function checkedCopy(core: Core, name: string, bytes: Uint8Array): { workbook: Blob; firstShown: number } {
  let expanded = 0;
  const parts = unzipSync(bytes, {
    filter: (part) => {
      if (!/\.(xml|rels)$/.test(part.name)) return false;
      expanded += part.originalSize;
      core.ask("check_size", { name, format: "xlsx", rows: 0, columns: 0, expanded_bytes: expanded });
      return true;
    },
  });
  verifyChecksums(bytes, parts);
  const bookPart = Object.keys(parts).find((part) => part.endsWith("workbook.xml"));
  if (!bookPart)
    refuseFile(
      "wrong_kind_of_file",
      name,
      `${name} is a zip file, but not an Excel workbook. Export the table as .xlsx, CSV or Parquet.`,
    );
  const book = strFromU8(parts[bookPart] as Uint8Array);
  // LibreOffice writes "true" where the library expects "1", and every date would then be read four years early.
  parts[bookPart] = strToU8(book.replace('date1904="true"', 'date1904="1"'));
  for (const [part, content] of Object.entries(parts)) {
    if (!/worksheets\/[^/]+\.xml$/.test(part)) continue;
    const sheet = strFromU8(content);
    core.ask("check_size", { name, format: "xlsx", ...extentOf(sheet), expanded_bytes: 0 });
    if (/ t="e"|<(?:\w+:)?f\b/.test(sheet)) parts[part] = strToU8(withFaultsAsText(sheet));
  }
  const workbook = new Blob([zipSync(parts, { level: 0 }) as Uint8Array<ArrayBuffer>]);
  return { workbook, firstShown: firstShownSheet(book) };
}

// The library names the sheets only when asked for one that is not there.
async function sheetNames(workbook: Blob): Promise<string[]> {
  const error: unknown = await readSheet(workbook, "*").catch((thrown: unknown) => thrown);
  if (error instanceof SheetNotFoundError) return (error as SheetNotFoundError & { sheets: string[] }).sheets;
  throw error;
}

/** Gives the names of all the sheets. */
export async function readWorkbook(
  core: Core,
  name: string,
  bytes: Uint8Array,
  wanted: string,
  work: Work,
): Promise<string[]> {
  const { workbook, firstShown } = checkedCopy(core, name, bytes);
  const sheets = await sheetNames(workbook);
  const fold = (text: string): string => text.trim().toLowerCase();
  const sheet = sheets.find((one) => fold(one) === fold(wanted)) ?? sheets[wanted ? Number(wanted) - 1 : firstShown];
  if (sheet === undefined)
    refuseFile(
      "invalid_setting",
      name,
      `${name} has no sheet "${wanted}" (--sheet). Its sheets are ${sheets.map((one) => `"${one}"`).join(", ")}.`,
      "input.sheet",
    );
  await work.breathe(`Reading ${name}`, 0.2);
  const rows = await readSheet(workbook, sheet, { trim: false });
  checkTextSize(core, name, "xlsx", rows);
  for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
    const stretch = rows
      .slice(at, at + ROWS_AT_ONCE)
      .map((row) => row.map((cell) => (typeof cell === "number" ? cell : cellText(cell))));
    core.ask("add_rows", { rows: stretch });
    await work.breathe(`Reading ${name}`, 0.7 + (0.3 * at) / rows.length);
  }
  return sheets;
}
