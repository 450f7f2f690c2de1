import { type DecodedArray, parquetMetadata, parquetScan, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { Core } from "../core.ts";
import { Refusal } from "../refusal.ts";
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

const DECIMAL_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6];

/** A float32 column of short decimals gets them back: its 0.7 is 0.69999999, which a threshold of 0.7 would miss. */
function asWritten(values: Float64Array): Float64Array {
  const rounded = (value: number, steps: number): number => Math.round(value * steps) / steps;
  const steps = DECIMAL_STEPS.find((steps) =>
    values.every((value) => Number.isNaN(value) || Math.fround(rounded(value, steps)) === value),
  );
  return steps ? values.map((value) => rounded(value, steps)) : values;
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
    throw new Refusal(`${name} has more than one column named "${repeated}". Rename or remove all but one.`);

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
    if (numbers) core.addNumberColumn(column, fields[index]?.type === "FLOAT" ? asWritten(numbers) : numbers);
    else
      core.addTextColumn(
        column,
        chunks.flatMap((chunk) => Array.from(chunk as ArrayLike<unknown>, cellText)),
      );
  }
}
