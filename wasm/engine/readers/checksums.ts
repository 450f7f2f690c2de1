// A zip file keeps a CRC-32 of each part, which fflate does not check.
import { strFromU8 } from "fflate";

// From the zip format's specification.
const END = { signature: 0x06054b50, size: 22, directory: 16 };
const ENTRY = { signature: 0x02014b50, size: 46, checksum: 16, nameLength: 28, extraLength: 30, commentLength: 32 };

const REMAINDERS = Int32Array.from({ length: 256 }, (_, byte) => {
  let remainder = byte;
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
  return remainder;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = (REMAINDERS[(crc ^ (bytes[i] as number)) & 255] as number) ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** Throws if one of the `parts` unpacked from `zip` is not as it was packed. */
export function verifyChecksums(zip: Uint8Array, parts: Record<string, Uint8Array>): void {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const long = (at: number): number => view.getUint32(at, true);
  const short = (at: number): number => view.getUint16(at, true);
  let end = zip.length - END.size;
  while (long(end) !== END.signature) end--;
  for (let at = long(end + END.directory); at < end && long(at) === ENTRY.signature; ) {
    const nameEnd = at + ENTRY.size + short(at + ENTRY.nameLength);
    const name = strFromU8(zip.subarray(at + ENTRY.size, nameEnd));
    const content = Object.hasOwn(parts, name) && parts[name];
    if (content && crc32(content) !== long(at + ENTRY.checksum)) throw new Error(`${name} fails its checksum`);
    at = nameEnd + short(at + ENTRY.extraLength) + short(at + ENTRY.commentLength);
  }
}
