// One sheet's cells, as a reader of the sheet sees them (ECMA-376, part 1, 18.3).
import { dateOfSerial, type Shown, timeOfSerial } from "./cell-formats.ts";
import { isTrue, walk } from "./xml.ts";

/** False is a formula that was never calculated. */
export type Cell = string | number | false | undefined;

export interface Book {
  strings: string[];
  styles: Shown[];
  from1904: boolean;
  /** The program that wrote it asks for its formulas to be calculated when it is opened. */
  wantsCalculating: boolean;
  /** Refuses a sheet of this extent if it is past the limits. */
  checkExtent(rows: number, columns: number): void;
}

export interface Worksheet {
  rows: (Cell[] | undefined)[];
  width: number;
  hiddenRows: number;
}

/** Counts from 0. */
function placeOf(reference: string): { row: number; column: number } {
  let column = 0;
  let at = 0;
  for (; reference.charCodeAt(at) > 64; at++) column = 26 * column + (reference.charCodeAt(at) & 31);
  return { row: Number(reference.slice(at)) - 1, column: column - 1 };
}

/** Joins the runs of a rich text, without the phonetic guides that Japanese Excel adds. */
class Runs {
  #text = "";
  #inGuide = false;

  open(tag: string): void {
    if (tag === "rPh") this.#inGuide = true;
  }

  close(tag: string, text: string): void {
    if (tag === "rPh") this.#inGuide = false;
    if (tag === "t" && !this.#inGuide) this.#text += text;
  }

  take(): string {
    const text = this.#text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
    this.#text = "";
    return text;
  }
}

export function readSharedStrings(part: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  const runs = new Runs();
  walk(part, {
    open: (tag) => runs.open(tag),
    close: (tag, text) => (tag === "si" ? strings.push(runs.take()) : runs.close(tag, text)),
  });
  return strings;
}

function cellOf(stored: string, type: string, style: number, book: Book): Cell {
  if (type === "s") return book.strings[Number(stored)];
  if (type === "b") return isTrue(stored) ? "TRUE" : "FALSE";
  const number = Number(stored);
  // A double would round an ID of sixteen digits.
  if ((type && type !== "n") || !Number.isFinite(number) || /^\d{16,}$/.test(stored)) return stored;
  if (book.styles[style] === "date") return dateOfSerial(number, book.from1904);
  return book.styles[style] === "time" ? timeOfSerial(number) : number;
}

/** A row that holds nothing of its own stays empty, or a patient who is two rows tall would count twice. */
function fillMerged({ rows, width }: Worksheet, ranges: string[]): void {
  let filled = 0;
  for (const range of ranges) {
    const [first, last = first] = range.split(":").map(placeOf);
    if (!first || !last) continue;
    const value = rows[first.row]?.[first.column];
    for (let row = first.row; row <= last.row && row < rows.length; row++) {
      const cells = rows[row];
      for (let column = first.column; cells && column <= last.column && column < width; column++) cells[column] = value;
    }
    // Ranges never overlap in a sound file, so together they cannot be much larger than the sheet.
    filled += (Math.min(last.row, rows.length) - first.row + 1) * (Math.min(last.column, width) - first.column + 1);
    if (filled > 2 * (rows.length + 1) * (width + 1)) throw new Error("its merged cells overlap");
  }
}

export function readWorksheet(part: Uint8Array, book: Book): Worksheet {
  const sheet: Worksheet = { rows: [], width: 0, hiddenRows: 0 };
  const merged: string[] = [];
  /** By column, the rows whose formula has the result 0. A column that also has another result gets null. */
  const zeros = new Map<number, number[] | null>();
  const runs = new Runs();
  let [row, column, isHidden] = [-1, -1, false];
  let cell = { type: "", style: 0, stored: "", hasFormula: false };

  const keep = (): void => {
    const stored = cell.type === "inlineStr" ? runs.take() : cell.stored;
    const isUncalculated = cell.hasFormula && stored === "" && cell.type !== "str";
    if (stored === "" && !isUncalculated) return;
    if (column >= sheet.width || (row >= sheet.rows.length && row >> 10 > sheet.rows.length >> 10))
      book.checkExtent(row + 1, column + 1);
    sheet.width = Math.max(sheet.width, column + 1);
    const cells = sheet.rows[row] ?? [];
    sheet.rows[row] = cells;
    cells[column] = isUncalculated ? false : cellOf(stored, cell.type, cell.style, book);
    if (!cell.hasFormula || !book.wantsCalculating) return;
    if (stored !== "0") zeros.set(column, null);
    else if (!zeros.has(column)) zeros.set(column, [row]);
    else zeros.get(column)?.push(row);
  };
  walk(part, {
    open(tag, attribute) {
      if (tag === "c") {
        const reference = attribute("r");
        ({ row, column } = reference ? placeOf(reference) : { row, column: column + 1 });
        cell = { type: attribute("t"), style: Number(attribute("s")), stored: "", hasFormula: false };
      } else if (tag === "row") {
        [row, column, isHidden] = [
          attribute("r") ? Number(attribute("r")) - 1 : row + 1,
          -1,
          isTrue(attribute("hidden")),
        ];
      } else if (tag === "f") cell.hasFormula = true;
      else if (tag === "mergeCell") merged.push(attribute("ref"));
      else runs.open(tag);
    },
    close(tag, text) {
      if (tag === "v") cell.stored = text;
      else if (tag === "c") keep();
      else if (tag === "row" && isHidden && sheet.rows[row]) sheet.hiddenRows++;
      else runs.close(tag, text);
    },
  });
  book.checkExtent(sheet.rows.length, sheet.width);
  // A library that cannot calculate writes 0 for every result.
  for (const [at, rows] of zeros) for (const placeholder of rows ?? []) (sheet.rows[placeholder] as Cell[])[at] = false;
  fillMerged(sheet, merged);
  return sheet;
}
