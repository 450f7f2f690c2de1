import createCore, { type MainModule, type Session } from "../../build/wasm/core.js";
import { Fault, Refusal } from "./refusal.ts";
import type { Commands } from "./types.ts";

interface Answer<T> {
  value?: T;
  refusal?: string;
  fault?: string;
}

export function unwrap<T>({ value, refusal, fault }: Answer<T>): T {
  if (refusal) throw Refusal.from(JSON.parse(refusal));
  if (fault !== undefined) throw Fault.from(fault);
  return value as T;
}

export function instantiate(compiled: WebAssembly.Module): Promise<MainModule> {
  return createCore({
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object {
      void WebAssembly.instantiate(compiled, imports).then(receive);
      return {};
    },
  });
}

export interface Step {
  label: string;
  done: number;
  share: number;
  jobs: number;
  /** So many jobs come first, and must be accepted before another is asked for. */
  checks: number;
  /** The size of what a worker needs before it can resample, or 0 if the jobs are to score. */
  planBytes: number;
}

export interface ScoreJob {
  kind: "score";
  model: string;
  output: string;
  rows: number;
  /** 0 if the model takes any number of rows. */
  batch: number;
  byTrees: boolean;
  /**
   * Holds the tensors' numbers, comes back with the answer, and is used again. A browser frees a buffer that has crossed
   * threads only when it next collects garbage, so new ones would pile up.
   */
  parcel: ArrayBuffer;
  tensors: { name: string; type: string; width: number; flat: boolean; data: Uint8Array | string[] }[];
}

export interface ResampleJob {
  kind: "resample";
  first: number;
  last: number;
}

export interface SheetColumn {
  name: string;
  type: "text" | "double" | "uint32" | "boolean";
  data: string[] | Float64Array;
}

const encoder = new TextEncoder();

/** The core's session, with its answers typed and its refusals thrown. */
export class Core {
  readonly #session: Session;
  #encoded = new Uint8Array();

  constructor(module: MainModule) {
    this.#session = new module.Session();
  }

  ask<Name extends keyof Commands>(name: Name, request: Commands[Name]["request"] = {}): Commands[Name]["answer"] {
    return JSON.parse(unwrap(this.#session.ask(name, encoder.encode(JSON.stringify(request)))));
  }

  start<Name extends keyof Commands>(name: Name, request: Commands[Name]["request"]): void {
    unwrap(this.#session.start(name, JSON.stringify(request)));
  }

  advance(): Step | null {
    return unwrap(this.#session.advance());
  }

  copyPlan(first: number, piece: Uint8Array): void {
    unwrap(this.#session.copyPlan(first, piece));
  }

  job(index: number, spare?: ArrayBuffer): ScoreJob | ResampleJob {
    return unwrap(this.#session.job(index, spare));
  }

  accept(index: number, values: Float64Array): void {
    unwrap(this.#session.accept(index, values));
  }

  takeCsv(withHeader: boolean): { file: string; csv: string } | null {
    return unwrap(this.#session.takeSheet(true, withHeader));
  }

  takeColumns(): { file: string; columns: SheetColumn[] } | null {
    return unwrap(this.#session.takeSheet(false, false));
  }

  addText(text: string): void {
    // Encoding into a buffer that is kept is three times as quick as encode() in Chromium.
    if (this.#encoded.length < 3 * text.length) this.#encoded = new Uint8Array(3 * text.length);
    const { written } = encoder.encodeInto(text, this.#encoded);
    unwrap(this.#session.addText(this.#encoded.subarray(0, written)));
  }

  addTextColumn(name: string, cells: string[]): void {
    const ended = cells.map((cell) => `${cell.replaceAll("\0", "")}\0`);
    unwrap(this.#session.addTextColumn(name, encoder.encode(ended.join(""))));
  }

  addNumberColumn(name: string, values: Float64Array, fromFloat32: boolean): void {
    unwrap(this.#session.addNumberColumn(name, values, fromFloat32));
  }
}
