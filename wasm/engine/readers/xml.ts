/// <reference path="./saxen.d.ts" />
import { strFromU8 } from "fflate";
import { Parser } from "saxen";

/** Gives an attribute's value, whatever its prefix, or "" if there is none. */
export type Attribute = (name: string) => string;

interface Visitor {
  open?(tag: string, attribute: Attribute): void;
  /** `text` is what stands directly before the closing tag. */
  close?(tag: string, text: string): void;
}

const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

export const isTrue = (value: string): boolean => value === "1" || value === "true";

/** Programs differ in their namespace prefixes, so tags are given without them. */
export function walk(part: Uint8Array | undefined, { open, close }: Visitor): void {
  if (!part) return;
  const parser = new Parser();
  let text = "";
  parser.on("openTag", (tag, attributes, decode) => {
    text = "";
    open?.(withoutPrefix(tag), (name) => {
      const all = attributes();
      const value = all[name] ?? (name === "id" ? Object.entries(all).find(([key]) => key.endsWith(":id"))?.[1] : "");
      return value ? decode(value) : "";
    });
  });
  parser.on("text", (piece, decode) => {
    text += decode(piece);
  });
  parser.on("cdata", (piece) => {
    text += piece;
  });
  parser.on("closeTag", (tag) => close?.(withoutPrefix(tag), text));
  parser.parse(strFromU8(part).replace(/^\ufeff/, ""));
}
