// These tests notice any change in what the engine says; other tests show that it is right.
// After a change that was meant, run this file with REPIN=1 and read the difference in tests/fixtures/pinned.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { fixture, readJson } from "./support.js";
import { answers } from "./whole-studies.js";

const NEW_IN_EACH_RUN = new Set(["created_at", "receipt_id", "payload_sha256", "version"]);

/** JSON in which any part that is short enough stays on one line, so that a difference can be read. */
function laidOut(value, indent = "") {
  const flat = JSON.stringify(value);
  if (flat.length < 400 || typeof value !== "object" || (Array.isArray(value) && flat.length / value.length < 200))
    return flat;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const lines = Object.entries(value).map(
    ([key, part]) => `${indent} ${open === "{" ? `${JSON.stringify(key)}:` : ""}${laidOut(part, `${indent} `)}`,
  );
  return `${open}\n${lines.join(",\n")}\n${indent}${close}`;
}

function assertPinned(name, answer) {
  const steady = JSON.parse(JSON.stringify(answer, (key, value) => (NEW_IN_EACH_RUN.has(key) ? "" : value)));
  const path = fixture(`pinned/${name}.json`);
  if (process.env.REPIN) writeFileSync(path, `${laidOut(steady)}\n`);
  assert.deepEqual(steady, readJson(path));
}

for (const [name, answer] of Object.entries(answers)) {
  test(`the ${name} study gives its pinned preview, report, findings and receipts`, () => assertPinned(name, answer));
}

const NAMED_BY_THE_USER = /\.(slices(\.\*)?|distributions)$/;

function keysOf(value, path = "") {
  if (value === null || typeof value !== "object") return [path];
  const anyKey = Array.isArray(value) || NAMED_BY_THE_USER.test(path);
  return Object.entries(value).flatMap(([key, part]) => keysOf(part, `${path}.${anyKey ? "*" : key}`));
}

test("a release holds exactly the pinned keys", () => {
  const keys = Object.values(answers).flatMap(({ release }) => (release ? keysOf(release) : []));
  const metrics = new Set();
  const shapes = keys.map((key) =>
    key.replace(/\.(metrics|overall)\.(\w+)/, (_, part, metric) => {
      metrics.add(metric);
      return `.${part}.METRIC`;
    }),
  );
  const byKey = Object.fromEntries([...new Set(shapes)].sort().map((key) => [key, true]));
  assertPinned("release-keys", { metrics: [...metrics].sort(), keys: byKey });
});
