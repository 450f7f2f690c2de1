// Parquet has no place for a time zone or a duration, so Arrow, pandas and Polars keep those in a schema of their own.
// It is a FlatBuffer, laid out as Arrow's Schema.fbs and Message.fbs say.

const MESSAGE_HEADER = 2;
const SCHEMA_FIELDS = 1;
const FIELD = { name: 0, kind: 2, type: 3 };
const KIND = { timestamp: 10, duration: 18 };
const TIMESTAMP_ZONE = 1;

export interface ArrowType {
  isDuration: boolean;
  zone?: string;
}

export function readArrowTypes(base64: string): Map<string, ArrowType> {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const view = new DataView(bytes.buffer);
  const follow = (at: number): number => at + view.getUint32(at, true);
  /** Where a table's member is, or 0 if it is absent. */
  const member = (table: number, slot: number): number => {
    const index = table - view.getInt32(table, true);
    const offset = 4 + 2 * slot < view.getUint16(index, true) ? view.getUint16(index + 4 + 2 * slot, true) : 0;
    return offset && table + offset;
  };
  const text = (at: number): string =>
    at
      ? new TextDecoder().decode(bytes.subarray(follow(at) + 4, follow(at) + 4 + view.getUint32(follow(at), true)))
      : "";

  // Since Arrow 0.15, a marker comes before the message's length.
  const message = follow(view.getInt32(0, true) === -1 ? 8 : 4);
  const fields = follow(member(follow(member(message, MESSAGE_HEADER)), SCHEMA_FIELDS));
  const types = new Map<string, ArrowType>();
  for (let i = 0; i < view.getUint32(fields, true); i++) {
    const field = follow(fields + 4 + 4 * i);
    const kind = view.getUint8(member(field, FIELD.kind));
    const zone = kind === KIND.timestamp ? text(member(follow(member(field, FIELD.type)), TIMESTAMP_ZONE)) : "";
    types.set(text(member(field, FIELD.name)), { isDuration: kind === KIND.duration, zone: zone || undefined });
  }
  return types;
}
