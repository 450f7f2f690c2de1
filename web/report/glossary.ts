import { catalogue } from "../../build/generated/catalogue.ts";
import type { Better, Measure, Task } from "../../wasm/engine/types.ts";

export type Term = Measure;

const TERMS: Term[] = [...catalogue.metrics, ...catalogue.scores];

export function term(name: string, task?: Task): Term | undefined {
  const named = TERMS.filter((one) => one.name === name);
  return named.find((one) => task && one.tasks.includes(task)) ?? named[0];
}

export const labelOf = (name: string): string => term(name)?.label ?? name;

/** Lowers a label's first letter for use inside a sentence, except in names such as "AUROC" and "Brier score". */
export const nounOf = (name: string): string =>
  labelOf(name).replace(/^(?!Brier|Harrell|Uno)[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());

const DIRECTIONS: Record<Better, string> = {
  higher: "higher is better",
  lower: "lower is better",
  near_zero: "0 is best",
  near_one: "1 is best",
  ratio_near_one: "1 is best",
  neither: "describes only",
};

export function directionOf(name: string): string {
  const better = term(name)?.better;
  return better ? DIRECTIONS[better] : "";
}

/** Returns a metric's ideal value, such as 1 for O/E, or undefined if more or less is always better. */
export function targetOf(name: string): number | undefined {
  const targets: Partial<Record<Better, number>> = { near_zero: 0, near_one: 1, ratio_near_one: 1 };
  return targets[term(name)?.better ?? "neither"];
}

export const TARGETS_NOTE =
  "A metric with a best value is judged by its distance from that value. For O/E that difference is a ratio: ×1.1 is a tenth further off, and ×1 is none.";

export const DEFINITION_PREFIX = "define-";
