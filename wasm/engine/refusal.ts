/** Input that Wardcheck turns down. The message names the place, the cause and the way out. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  /** The path of the setting that mends it, or "" if only another file can. */
  readonly setting: string;

  constructor(message: string, setting = "") {
    super(message);
    this.setting = setting;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === "AbortError";
}

/** Runs a library's reader, and puts whatever it throws down to the file. */
export async function reading<T>(name: string, kind: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal || isCancellation(error)) throw error;
    throw new Refusal(
      `${name} cannot be read as ${kind} (${messageOf(error).slice(0, 160)}). It may be cut off or damaged: copy or export it again.`,
    );
  }
}
