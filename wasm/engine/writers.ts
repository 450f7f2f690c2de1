// Collects the sheets that an export makes, as it makes them.

import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { Core, SheetColumn } from "./core.ts";

export interface SheetWriter {
  drain(core: Core): void;
  finish(): Map<string, Blob>;
}

export class CsvWriter implements SheetWriter {
  readonly #stretches: Blob[] = [];
  #file = "";

  drain(core: Core): void {
    for (let sheet = core.takeCsv(!this.#file); sheet; sheet = core.takeCsv(false)) {
      this.#file = sheet.file;
      this.#stretches.push(new Blob([sheet.csv]));
    }
  }

  finish(): Map<string, Blob> {
    return new Map([[this.#file, new Blob(this.#stretches, { type: "text/csv" })]]);
  }
}

const TYPES: Record<SheetColumn["type"], Partial<SchemaElement>> = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  double: { type: "DOUBLE" },
  uint32: { type: "INT32", converted_type: "UINT_32" },
  boolean: { type: "BOOLEAN" },
};

function valuesOf({ type, data }: SheetColumn): unknown[] {
  if (Array.isArray(data)) return data.map((text) => text || null);
  return Array.from(data, (value) => (Number.isNaN(value) ? null : type === "boolean" ? value !== 0 : value));
}

export class ParquetFiles implements SheetWriter {
  readonly #open = new Map<string, ParquetWriter>();

  drain(core: Core): void {
    for (let sheet = core.takeColumns(); sheet; sheet = core.takeColumns()) {
      const { file, columns } = sheet;
      const fields = columns.map(
        ({ name, type }): SchemaElement => ({ name, repetition_type: "OPTIONAL", ...TYPES[type] }),
      );
      const writer =
        this.#open.get(file) ??
        new ParquetWriter({
          writer: new ByteWriter(),
          schema: [{ name: "root", num_children: columns.length }, ...fields],
        });
      this.#open.set(file, writer);
      writer.write({
        columnData: columns.map((column) => ({ name: column.name, data: valuesOf(column) })),
        rowGroupSize: 100_000,
      });
    }
  }

  finish(): Map<string, Blob> {
    return new Map(
      [...this.#open].map(([file, writer]) => {
        writer.finish();
        return [file, new Blob([writer.writer.getBuffer()])];
      }),
    );
  }
}
