// What the command adds to a refusal: the way out, in flags.
import { messageOf, Refusal } from "../../wasm/engine/refusal.ts";
import { flagOf } from "./flags.ts";

const FLAGS_OF_SEVERAL = ["--features", "--class-labels", "--prediction-columns", "--time"];

export function explain(error: unknown): string {
  const message = messageOf(error);
  if (!(error instanceof Refusal && / has no column "|^There is no file "/.test(message))) return message;
  const flag = flagOf(error.setting);
  return flag ? `${message} Name it with ${flag} (${error.setting} in a study file).` : message;
}

/** For commander's complaints about the line itself. */
export function explainUsage(message: string, words: string[]): string {
  const greedy = words.findLast((word) => FLAGS_OF_SEVERAL.includes(word));
  if (greedy && message.includes("missing required argument"))
    return `${message}. ${greedy} takes every word up to the next flag, so name the file before it.`;
  if (message.includes("too many arguments"))
    return `${message}\nRepeat a flag for each value (--slice ward --slice sex), and put quotes around a name with spaces.`;
  return message;
}
