import type { Cause, Mend, Refused } from "./types.ts";

/** Input that Wardcheck turns down. The message names the place, the cause and the way out. */
export class Refusal extends Error implements Refused {
  override readonly name = "Refusal";
  readonly code: Cause;
  /** The path of the setting at fault, or "" if only another file can help. */
  readonly setting: string;
  /** The name of the file at fault, or "" if none is. */
  readonly file: string;
  /** Changes of one setting, any of which would clear the refusal. */
  readonly mends: Mend[];
  /** Every problem that was found. The message has a line for each, and the fields above are the first one's. */
  readonly problems: Refused[];

  constructor(message: string, setting = "", about: Partial<Refused> = {}, problems?: Refused[]) {
    super(message);
    this.code = about.code ?? "invalid_setting";
    this.setting = setting;
    this.file = about.file ?? "";
    this.mends = about.mends ?? [];
    this.problems = problems ?? [{ code: this.code, setting, file: this.file, message, mends: this.mends }];
  }

  static from(problems: Refused[]): Refusal {
    const distinct = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
    return new Refusal(distinct.map(({ message }) => message).join("\n"), distinct[0]?.setting, distinct[0], distinct);
  }
}

/** The problems of a refusal. Any other error is thrown again. */
export function problemsOf(error: unknown): Refused[] {
  if (error instanceof Refusal) return error.problems;
  throw error;
}

/** For a screen, which must show even an error that is no refusal. */
export function problemsIn(error: unknown): Refused[] {
  return (error instanceof Refusal ? error : new Refusal(messageOf(error))).problems;
}

export function refuseFile(code: Cause, file: string, message: string, setting = ""): never {
  throw new Refusal(message, setting, { code, file });
}

/** A mistake of ours, which no change to the user's files or settings is asked to mend. */
export class Fault extends Error {
  override readonly name = "Fault";

  static from(error: unknown): Fault {
    if (error instanceof Fault) return error;
    return new Fault(`Wardcheck has a fault of its own: ${messageOf(error).replace(/\.$/, "")}. Please report it.`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === "AbortError";
}

/** Runs a library's reader. Libraries throw plain errors at damaged files, so those become refusals. */
export async function reading<T>(name: string, kind: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal || error instanceof Fault || isCancellation(error)) throw error;
    return refuseFile(
      "unreadable_file",
      name,
      `${name} cannot be read as ${kind} (${messageOf(error).slice(0, 160)}). It may be cut off or damaged: copy or export it again.`,
    );
  }
}
