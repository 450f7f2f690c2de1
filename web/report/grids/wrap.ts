// Paper cannot scroll, so a table that is too wide for it is cut into several, each with the first column.
import { type Cell, type Grid, rich } from "./grid.ts";

/** A printed line of A4 holds about this many figures of a table. */
const PAPER = 124;
const GAP = 2;
const GAUGE = 14;
/** A longer word is broken. */
const LONGEST_WORD = 24;

const longestWord = (text: string): number =>
  Math.min(LONGEST_WORD, Math.max(...text.split(" ").map((word) => word.length)));

function widthOf(cell: Cell | undefined, isHeading: boolean): number {
  const { text, note = "", model, gauge } = rich(cell ?? "");
  const ofNote = isHeading ? longestWord(note) : note.length;
  return GAP + Math.max(longestWord(text) + (model === undefined ? 0 : GAP), ofNote, gauge ? GAUGE : 0);
}

/** Lists the columns of each stretch. The widths are those of the columns after the first. */
function cut(widths: number[], room: number): number[][] {
  const stretches: number[][] = [];
  let left = 0;
  for (const [i, width] of widths.entries()) {
    if (width > left) {
      stretches.push([0]);
      left = room;
    }
    stretches.at(-1)?.push(i + 1);
    left -= width;
  }
  return stretches;
}

export function wrapped(grid: Grid): Grid[] {
  if (grid.wordy) return [grid];
  const [first = 0, ...widths] = grid.head.map((heading, column) =>
    grid.rows.reduce((widest, row) => Math.max(widest, widthOf(row[column], column === 0)), widthOf(heading, true)),
  );
  const fewest = cut(widths, PAPER - first).length;
  // The narrowest room that needs no more stretches leaves no column by itself.
  let room = PAPER - first;
  while (room > 0 && fewest > 1 && fewest < widths.length && cut(widths, room - 1).length === fewest) room--;
  const pick = (row: Cell[], columns: number[]): Cell[] => columns.map((column) => row[column] ?? "");
  return cut(widths, room).map((columns) => ({
    ...grid,
    head: pick(grid.head, columns),
    rows: grid.rows.map((row) => pick(row, columns)),
  }));
}
