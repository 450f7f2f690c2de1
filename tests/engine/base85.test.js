import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBase85, toBase85 } from "../../wasm/engine/threads/base85.ts";
import { seeded } from "./plain.js";

test("bytes of any length come back whole, from text that cannot end a script element", () => {
  const { below } = seeded(1);
  for (let length = 0; length < 200; length++) {
    const bytes = Uint8Array.from({ length }, () => (length % 3 === 0 ? 255 : below(256)));
    assert.match(toBase85(bytes), /^[!-;=-~]+$/);
    assert.deepEqual(fromBase85(toBase85(bytes)), bytes);
  }
});
