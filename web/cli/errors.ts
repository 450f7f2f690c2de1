// What the command says of an error: a refusal gets its way out in flags.
import type { CommanderError } from "commander";
import { Fault, Refusal } from "../../wasm/engine/refusal.ts";
import type { Refused } from "../../wasm/engine/types.ts";
import { flagOf } from "./flags.ts";

const FLAGS_OF_SEVERAL = ["--features", "--class-labels", "--prediction-columns", "--time"];

/** Gives a sentence or two for each problem. */
export function explain(error: unknown): string[] {
  return error instanceof Refusal ? error.problems.map(withFlag) : [Fault.from(error).message];
}

function withFlag({ code, message, setting }: Refused): string {
  const flag = (code === "missing_column" || code === "missing_file") && flagOf(setting);
  return flag && !message.includes(`(${flag})`)
    ? `${message} Name it with ${flag} (${setting} in a study file).`
    : message;
}

/** For commander's complaints about the line itself. */
export function explainUsage({ code, message }: CommanderError, words: string[]): string {
  const greedy = words.findLast((word) => FLAGS_OF_SEVERAL.includes(word));
  if (greedy && code === "commander.missingArgument")
    return `${message}. ${greedy} takes every word up to the next flag, so name the file before it.`;
  if (code === "commander.excessArguments")
    return `${message}\nRepeat a flag for each value (--slice ward --slice sex), and put quotes around a name with spaces.`;
  return message;
}
