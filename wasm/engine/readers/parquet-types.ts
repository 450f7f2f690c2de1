// How each type of Parquet column is read, if it has a plain reading at all.
import type { SchemaTree } from "hyparquet";
import type { ArrowType } from "./arrow-types.ts";
import { cellText } from "./cells.ts";

/** Names the column's type, as in "a duration", if its values are not what they would seem to be. */
export function unreadableType({ element, children }: SchemaTree, arrow?: ArrowType): string | undefined {
  const type = element.logical_type?.type ?? element.converted_type ?? "";
  if (type.startsWith("MAP")) return "a map";
  if (type === "LIST" || element.repetition_type === "REPEATED") return "a list";
  if (children.length > 0) return "a nested record";
  if (arrow?.isDuration || type === "INTERVAL") return "a duration";
  if (/^TIME(_|$)/.test(type)) return "a time of day";
  if (["JSON", "BSON", "GEOMETRY", "GEOGRAPHY"].includes(type)) return `of the type ${type}`;
  return element.type === "FIXED_LEN_BYTE_ARRAY" && !type ? "binary" : undefined;
}

const DIGITS_IN_A_DOUBLE = 15;

/**
 * The library would round a long decimal, such as an 18-digit ID. This makes it give the stored integer instead, and
 * returns the way to spell that.
 */
export function takeDecimalAsStored({ element }: SchemaTree): ((value: unknown) => string) | undefined {
  const { precision = 0, scale = 0 } = element.logical_type?.type === "DECIMAL" ? element.logical_type : element;
  if (precision <= DIGITS_IN_A_DOUBLE) return undefined;
  element.converted_type = undefined;
  element.logical_type = undefined;
  return (value) => {
    if (value === null || value === undefined) return "";
    const whole =
      value instanceof Uint8Array
        ? BigInt.asIntN(
            8 * value.length,
            value.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n),
          )
        : BigInt(value as bigint);
    const digits = String(whole < 0n ? -whole : whole).padStart(scale + 1, "0");
    const fraction = digits.slice(digits.length - scale).replace(/0+$/, "");
    return `${whole < 0n ? "-" : ""}${digits.slice(0, digits.length - scale)}${fraction && `.${fraction}`}`;
  };
}

/** The zone in which a column of instants is to be read. A column of times as written has none. */
export function zoneOf({ element: { logical_type: type } }: SchemaTree, arrow?: ArrowType): string | undefined {
  return arrow?.zone || (type?.type === "TIMESTAMP" && type.isAdjustedToUTC ? "+00:00" : undefined);
}

// Clocks change on a quarter of an hour, so one offset serves for each.
const QUARTER_HOUR_MS = 900_000;

/** Spells a timestamp as the clocks of `zone` showed it, with their offset. Throws a RangeError if there is no such zone. */
export function inZone(zone: string): (value: unknown) => string {
  const names = /^[+-]/.test(zone)
    ? undefined
    : new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  const offsets = new Map<number, number>();
  const offsetAt = (time: Date): number => {
    const [, sign = "+", hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(names?.format(time) ?? zone) ?? [];
    return (sign === "-" ? -60_000 : 60_000) * (60 * Number(hours) + Number(minutes));
  };
  return (value) => {
    if (!(value instanceof Date) || Number.isNaN(value.getTime())) return cellText(value);
    const quarter = Math.floor(value.getTime() / QUARTER_HOUR_MS);
    const offset = offsets.get(quarter) ?? offsetAt(value);
    offsets.set(quarter, offset);
    const size = new Date(Math.abs(offset)).toISOString().slice(11, 16);
    return new Date(value.getTime() + offset).toISOString().replace(/(\.000)?Z$/, `${offset < 0 ? "-" : "+"}${size}`);
  };
}
