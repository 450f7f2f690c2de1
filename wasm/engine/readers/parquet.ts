import { type DecodedArray, type FileMetaData, parquetMetadataAsync, parquetScan, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { Core } from "../core.ts";
import { refuseUnreadable } from "../files.ts";
import { refuseFile } from "../refusal.ts";
import type { Work } from "../work.ts";
import { readArrowTypes } from "./arrow-types.ts";
import { cellText, checkTextSize } from "./cells.ts";
import { inZone, takeDecimalAsStored, unreadableType, zoneOf } from "./parquet-types.ts";

/** Null unless every cell is empty or a number that a double holds exactly: a long ID stays text. */
function asNumbers(chunks: DecodedArray[], rows: number): Float64Array | null {
  const numbers = new Float64Array(rows);
  let row = 0;
  for (const chunk of chunks) {
    for (let i = 0; i < chunk.length; i++) {
      const value: unknown = chunk[i] ?? Number.NaN;
      if (typeof value !== "number" && !(typeof value === "bigint" && Number.isSafeInteger(Number(value)))) return null;
      numbers[row++] = Number(value);
    }
  }
  return numbers;
}

const noted = (metadata: FileMetaData, wanted: string): string | undefined =>
  metadata.key_value_metadata?.find(({ key }) => key === wanted)?.value;

/** pandas stores an index that counts in even steps as just its start and step. */
function addRangeIndex(core: Core, metadata: FileMetaData, names: string[], rows: number): void {
  const [index] = JSON.parse(noted(metadata, "pandas") ?? "{}").index_columns ?? [];
  if (index?.kind !== "range" || !index.name || names.includes(index.name)) return;
  // A tool that filtered the rows may have kept the note, which then no longer numbers them.
  if (Math.ceil((index.stop - index.start) / index.step) !== rows) return;
  core.addNumberColumn(
    String(index.name),
    Float64Array.from({ length: rows }, (_, row) => index.start + row * index.step),
    false,
  );
}

export interface ParquetFile {
  name: string;
  blob: Blob;
  /** Pasteur's groups are lists of IDs, which are joined by spaces. */
  takesLists: boolean;
}

export async function readParquet(core: Core, { name, blob, takesLists }: ParquetFile, work: Work): Promise<void> {
  const file = {
    byteLength: blob.size,
    slice: (start: number, end?: number) =>
      blob
        .slice(start, end)
        .arrayBuffer()
        .catch(() => refuseUnreadable(name)),
  };
  const metadata = await parquetMetadataAsync(file);
  const fields = parquetSchema(metadata).children;
  const names = fields.map(({ element }) => element.name);
  const chunkSizes = metadata.row_groups.flatMap((group) =>
    group.columns.map((chunk) => Number(chunk.meta_data?.total_uncompressed_size ?? 0)),
  );
  const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  core.ask("check_size", {
    name,
    format: "parquet",
    rows,
    columns: names.length,
    expanded_bytes: chunkSizes.reduce((a, b) => a + b, 0),
  });
  const repeated = names.find((column, i) => names.indexOf(column) !== i);
  if (repeated !== undefined)
    refuseFile(
      "ambiguous",
      name,
      `${name} has more than one column named "${repeated}". Rename or remove all but one.`,
    );

  const arrowSchema = noted(metadata, "ARROW:schema");
  const arrowTypes = arrowSchema ? readArrowTypes(arrowSchema) : undefined;
  const rowsWanted = core.ask("plan_columns", { names, rows });
  let textSize = 0;
  for (const [index, field] of fields.entries()) {
    const column = field.element.name;
    const arrow = arrowTypes?.get(column);
    const type = unreadableType(field, arrow);
    if (type && !(type === "a list" && takesLists)) {
      core.ask("add_unreadable_column", { name: column, type });
      continue;
    }
    const wanted = rowsWanted[index] ?? rows;
    const decimal = takeDecimalAsStored(field);
    const zone = zoneOf(field, arrow);
    const spell = decimal ?? (zone ? inZone(zone) : undefined);
    // Each column has a scan of its own, because a scan holds on to the last stretch of every column that it has read.
    const scan = await parquetScan({ file, metadata, compressors, columns: [column], utf8: !decimal });
    const chunks: DecodedArray[] = [];
    for (const { rowStart, rowEnd } of scan.ranges.filter(({ rowStart }) => rowStart < wanted)) {
      const chunk = await scan.readColumn({ rowStart, rowEnd: Math.min(rowEnd, wanted), column });
      chunks.push(spell ? Array.from(chunk as ArrayLike<unknown>, spell) : chunk);
      await work.breathe(`Reading ${name}`, index / names.length);
    }
    if (chunks.reduce((sum, chunk) => sum + chunk.length, 0) !== wanted)
      throw new Error(`column ${column} is incomplete`);
    const numbers = asNumbers(chunks, wanted);
    if (!numbers) textSize = checkTextSize(core, name, "parquet", chunks, textSize);
    if (numbers) core.addNumberColumn(column, numbers, field.element.type === "FLOAT");
    else
      core.addTextColumn(
        column,
        chunks.flatMap((chunk) => Array.from(chunk as ArrayLike<unknown>, cellText)),
      );
  }
  addRangeIndex(core, metadata, names, rows);
}
