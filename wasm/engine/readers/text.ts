import type { Core } from "../core.ts";
import { chunksOf } from "../files.ts";
import { Refusal, reading, refuseFile } from "../refusal.ts";
import type { Work } from "../work.ts";

const HEAD_BYTES = 64;

export interface TextFile {
  name: string;
  blob: Blob;
  encoding: string;
  isPacked: boolean;
}

async function* unpacked(core: Core, { name, blob }: TextFile): AsyncGenerator<Uint8Array> {
  const reader = blob.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  try {
    for (let size = 0; ; ) {
      const { value: chunk } = await reading(name, "a gzip file", () => reader.read());
      if (!chunk) return;
      if (size === 0)
        core.ask("recognise", {
          name,
          head: [...chunk.subarray(0, HEAD_BYTES)],
          size: chunk.length,
          wanted: "unpacked",
        });
      size += chunk.length;
      core.ask("check_size", { name, format: "gzip", expanded_bytes: size });
      yield chunk;
    }
  } finally {
    void reader.cancel().catch(() => {});
  }
}

function decoderFor({ name, encoding }: TextFile): (bytes?: Uint8Array) => string {
  const advice =
    "Set the text encoding (--encoding): windows-1252 for Excel's plain CSV, utf-16le for its Unicode text. Or save the file as CSV UTF-8.";
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    refuseFile("unreadable_file", name, `There is no text encoding named "${encoding}". ${advice}`, "input.encoding");
  }
  return (bytes) => {
    try {
      // Always as a stream: in one piece, some versions of Node read windows-1252 as Latin-1, and lose its dashes.
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      const mends = ["utf-8", "windows-1252", "utf-16le"]
        .filter((other) => other !== decoder.encoding)
        .map((value) => ({ setting: "input.encoding", value }));
      throw new Refusal(`${name} is not valid ${encoding} text. ${advice}`, "input.encoding", {
        code: "unreadable_file",
        file: name,
        mends,
      });
    }
  };
}

export async function readText(core: Core, file: TextFile, work: Work): Promise<void> {
  const decode = decoderFor(file);
  // A packed table is taken to be a quarter of its size, for the progress bar alone.
  const expected = file.blob.size * (file.isPacked ? 4 : 1);
  let read = 0;
  for await (const chunk of file.isPacked ? unpacked(core, file) : chunksOf(file.blob, file.name)) {
    core.addText(decode(chunk));
    read += chunk.length;
    await work.breathe(`Reading ${file.name}`, Math.min(1, read / expected));
  }
  core.addText(decode());
}
