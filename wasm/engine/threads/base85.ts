// Four bytes as five characters. Base 64 would make the page, which must fit in an email, half a megabyte larger.
const BASE = 85;
const FIRST = 40;
/** A script element may not hold "<" freely, so the character after the last digit's stands in for it. */
const LESS_THAN = 60;
const STAND_IN = FIRST + BASE;

/** The first character says how many bytes of padding there are. */
export function toBase85(bytes: Uint8Array): string {
  const padding = -bytes.length & 3;
  const padded = new Uint8Array(bytes.length + padding);
  padded.set(bytes);
  const words = new DataView(padded.buffer);
  const codes = new Uint8Array((padded.length / 4) * 5);
  for (let word = 0; word < padded.length / 4; word++) {
    for (let place = 4, rest = words.getUint32(4 * word); place >= 0; place--, rest = Math.floor(rest / BASE)) {
      const code = FIRST + (rest % BASE);
      codes[5 * word + place] = code === LESS_THAN ? STAND_IN : code;
    }
  }
  return `${padding}${new TextDecoder().decode(codes)}`;
}

export function fromBase85(text: string): Uint8Array<ArrayBuffer> {
  const words = new DataView(new ArrayBuffer(((text.length - 1) / 5) * 4));
  for (let at = 1, byte = 0; at < text.length; byte += 4) {
    let word = 0;
    for (const end = at + 5; at < end; at++) {
      const code = text.charCodeAt(at);
      word = (Math.imul(word, BASE) + (code === STAND_IN ? LESS_THAN : code) - FIRST) | 0;
    }
    words.setInt32(byte, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - Number(text[0]));
}
