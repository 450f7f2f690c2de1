import type { Core } from "../core.ts";
import { refuseFile } from "../refusal.ts";
import type { Work } from "../work.ts";

const CHUNK_BYTES = 1 << 20;

export async function readText(
  core: Core,
  name: string,
  bytes: Uint8Array,
  encoding: string,
  work: Work,
): Promise<void> {
  const refuse = (cause: string): never =>
    refuseFile(
      "unreadable_file",
      name,
      `${cause} Set the text encoding (--encoding): windows-1252 for Excel's plain CSV, utf-16le for its Unicode text. Or save the file as CSV UTF-8.`,
      "input.encoding",
    );
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    return refuse(`There is no text encoding named "${encoding}".`);
  }
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    let text = "";
    try {
      // Always as a stream: in one piece, some versions of Node read windows-1252 as Latin-1, and lose its dashes.
      text = decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true });
      if (at + CHUNK_BYTES >= bytes.length) text += decoder.decode();
    } catch {
      refuse(`${name} is not valid ${encoding} text.`);
    }
    core.addText(text);
    await work.breathe(`Reading ${name}`, at / bytes.length);
  }
}
