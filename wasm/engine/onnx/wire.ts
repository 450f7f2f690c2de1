// Protocol buffers without a schema: enough to read a few fields of a message and copy the rest untouched.
import { PbfReader, PbfWriter } from "pbf";

const VARINT = 0;
const DELIMITED = 2;

export interface Field {
  tag: number;
  /** A number for a varint, else the content. */
  value: number | Uint8Array;
  /** The whole field as it was written. */
  raw: Uint8Array;
}

export function* fieldsOf(message: Uint8Array): Generator<Field> {
  const reader = new PbfReader(message);
  while (reader.pos < message.length) {
    const start = reader.pos;
    const key = reader.readVarint();
    let value: Field["value"] = Number.NaN;
    if ((key & 7) === VARINT) value = reader.readVarint(true);
    else if ((key & 7) === DELIMITED) value = reader.readBytes();
    else reader.skip(key);
    if (!(reader.pos > start && reader.pos <= message.length) || key >> 3 === 0)
      throw new Error("a field runs past the end");
    yield { tag: key >> 3, value, raw: message.subarray(start, reader.pos) };
  }
}

const NOTHING = new Uint8Array();
const decoder = new TextDecoder();

export function parts(message: Uint8Array, tag: number): Uint8Array[] {
  const found: Uint8Array[] = [];
  for (const field of fieldsOf(message))
    if (field.tag === tag && typeof field.value !== "number") found.push(field.value);
  return found;
}

/** The first such field, reading no further. Empty if there is none. */
export function part(message: Uint8Array, tag: number): Uint8Array {
  for (const field of fieldsOf(message)) if (field.tag === tag && typeof field.value !== "number") return field.value;
  return NOTHING;
}

export const text = (message: Uint8Array, tag: number): string => decoder.decode(part(message, tag));
export const texts = (message: Uint8Array, tag: number): string[] =>
  parts(message, tag).map((bytes) => decoder.decode(bytes));

/** Packed or not. */
export function integers(message: Uint8Array, tag: number): number[] {
  const found: number[] = [];
  for (const { tag: own, value } of fieldsOf(message)) {
    if (own !== tag) continue;
    if (typeof value === "number") found.push(value);
    else for (const reader = new PbfReader(value); reader.pos < value.length; ) found.push(reader.readVarint(true));
  }
  return found;
}

/** The first field of 32 bits with this tag. */
export function float(message: Uint8Array, tag: number): number | undefined {
  const raw = [...fieldsOf(message)].find((field) => field.tag === tag)?.raw;
  return raw && new DataView(raw.buffer, raw.byteOffset).getFloat32(raw.length - 4, true);
}

export function concatenate(pieces: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

export function field(tag: number, content: Uint8Array | string): Uint8Array {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const head = written((writer) => {
    writer.writeTag(tag, DELIMITED);
    writer.writeVarint(bytes.length);
  });
  return concatenate([head, bytes]);
}

/** A copy of the message in which `change` has rewritten the content of each field with this tag. */
export function withFields(message: Uint8Array, tag: number, change: (content: Uint8Array) => Uint8Array): Uint8Array {
  return concatenate(
    [...fieldsOf(message)].map((one) =>
      one.tag === tag && typeof one.value !== "number" ? field(tag, change(one.value)) : one.raw,
    ),
  );
}

/** The fields that `write` writes. */
export function written(write: (writer: PbfWriter) => void): Uint8Array {
  const writer = new PbfWriter();
  write(writer);
  return writer.finish();
}
