import { type DecodedArray, parquetMetadata, parquetScan, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { Core } from "../core.ts";
import { refuseFile } from "../refusal.ts";
import type { Work } from "../work.ts";
import { cellText, checkTextSize } from "./cells.ts";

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

export async function readParquet(core: Core, name: string, file: ArrayBuffer, work: Work): Promise<void> {
  const metadata = parquetMetadata(file);
  const fields = parquetSchema(metadata).children.map((child) => child.element);
  const names = fields.map((field) => field.name);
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

  const scan = await parquetScan({ file, metadata, compressors });
  let textSize = 0;
  for (const [index, column] of names.entries()) {
    const chunks: DecodedArray[] = [];
    for (const range of scan.ranges) {
      chunks.push(await scan.readColumn({ ...range, column }));
      await work.breathe(`Reading ${name}`, index / names.length);
    }
    if (chunks.reduce((sum, chunk) => sum + chunk.length, 0) !== rows)
      throw new Error(`column ${column} is incomplete`);
    const numbers = asNumbers(chunks, rows);
    if (!numbers) textSize = checkTextSize(core, name, "parquet", chunks, textSize);
    if (numbers) core.addNumberColumn(column, numbers, fields[index]?.type === "FLOAT");
    else
      core.addTextColumn(
        column,
        chunks.flatMap((chunk) => Array.from(chunk as ArrayLike<unknown>, cellText)),
      );
  }
}
