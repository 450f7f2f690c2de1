import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { openStudy, Refusal } from "../../dist/engine.js";

export * from "./plain.js";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const fixture = (path) => join(root, "tests/fixtures", path);
export const sample = (path) => join(root, "web/samples/data", path);
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
export const COMMAND = join(root, "dist/wardcheck.js");

const studies = [];
const folders = [];
after(async () => {
  for (const study of studies) await study.close();
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** An open study, closed when the file's tests end. */
export async function open(files = {}, workers = 1) {
  studies.push(await openStudy(files, workers));
  return studies.at(-1);
}

export async function refusalOf(promise) {
  const error = await promise.then(
    () => assert.fail("It was not refused."),
    (thrown) => thrown,
  );
  assert.ok(error instanceof Refusal, error);

  return error.message;
}

export function assertNear(actual, expected, tolerance, what = "") {
  assert.ok(typeof actual === "number" && Math.abs(actual - expected) <= tolerance, `${what} ${actual} ≠ ${expected}`);
}

/** One object for each row below the header. */
export function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") rows.push([]);
  }
  const [head, ...body] = rows.slice(0, -1);
  return body.map((row) => Object.fromEntries(head.map((name, i) => [name, row[i]])));
}

export const predictionsOf = async (study) => parseCsv(await (await study.export("predictions.csv")).text());

/** Pair by pair. */
export function bruteAuroc(outcomes, scores) {
  const [events, others] = [1, 0].map((wanted) => scores.filter((_, i) => Number(outcomes[i]) === wanted).map(Number));
  let wins = 0;
  for (const event of events) for (const other of others) wins += (Math.sign(event - other) + 1) / 2;
  return wins / (events.length * others.length);
}

export function started(program, args, options) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => resolve({ code, signal, ...output }));
  });
  return { child, ended };
}

export async function exits(code, { ended }) {
  const result = await ended;
  assert.equal(result.code, code, result.stdout + result.stderr);
  return result;
}

/** A temporary folder with these files (an object is written as JSON), and the command run inside it. */
export function workplace(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "wardcheck-"));
  folders.push(folder);
  const place = {
    folder,
    at: (name) => join(folder, name),
    text: (name) => readFileSync(place.at(name), "utf8"),
    json: (name) => readJson(place.at(name)),
    write(name, content) {
      mkdirSync(dirname(place.at(name)), { recursive: true });
      const isData = typeof content === "string" || content instanceof Uint8Array;
      writeFileSync(place.at(name), isData ? content : JSON.stringify(content));
    },
    /** The line is split at spaces; further arguments are passed whole. */
    async wardcheck(code, line, ...more) {
      const words = [...line.split(" ").filter(Boolean), ...more];
      const result = await exits(code, started(process.execPath, [COMMAND, ...words], { cwd: folder }));
      assert.doesNotMatch(result.stderr, /^\s+at .*:\d+/m, "a stack trace");
      return result;
    },
  };
  for (const [name, content] of Object.entries(files)) place.write(name, content);
  return place;
}

/** The breast cohort with its two models and their contract, by file name. */
export const breastFiles = () =>
  Object.fromEntries(
    ["cohort.csv", "forest.onnx", "logistic.onnx", "metadata.json"].map((name) => [
      name,
      readFileSync(sample(`breast/${name}`)),
    ]),
  );
