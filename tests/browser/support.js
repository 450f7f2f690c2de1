import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const pageUrl = pathToFileURL(join(root, "dist/wardcheck.html")).href;
export const sample = (path) => join(root, "web/samples/data", path);
export const scratch = () => mkdtempSync(join(tmpdir(), "wardcheck-"));

export function programOnPath(...names) {
  const found = spawnSync("bash", ["-c", 'type -P "$@"', "-", ...names], { encoding: "utf8" }).stdout.split("\n")[0];
  assert.ok(found, `${names[0]} is not on PATH. scripts/test installs it.`);
  return found;
}

export const launch = () =>
  chromium.launch({ executablePath: programOnPath("chromium", "chromium-browser", "google-chrome") });

// A page that is left open keeps its workers and their memory, and slows every later test.
const contextsOfTest = [];
afterEach(() => Promise.all(contextsOfTest.splice(0).map((context) => context.close())));

/** Opens the page until the test ends, and collects its errors and every request that is not for the page or its own blobs. */
export async function open(browser, { url = pageUrl, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  contextsOfTest.push(context);
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const [requests, errors] = [[], []];
  context.on("request", (request) => {
    if (!/^(blob|data):/.test(request.url()) && request.url() !== url.split("#")[0]) requests.push(request.url());
  });
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return { page, context, requests, errors };
}

export const choose = (page, files) => page.getByLabel("Choose files").setInputFiles(files);
export const press = (page, name) => page.getByRole("button", { name }).click();

/** The last view stays for a moment after the click, so this waits until it has gone. */
export async function showTab(page, name) {
  const link = page.getByRole("navigation", { name: "Results" }).getByRole("link", { name });
  await link.click();
  await link.and(page.locator("[aria-current=page]")).waitFor();
}
export const resultsShown = (page) => page.getByRole("navigation", { name: "Results" }).waitFor();

export async function run(page) {
  await press(page, /^Run$/);
  await resultsShown(page);
}

/** Presses a download's button, and gives the path of the saved file. */
export async function download(page, name, folder = scratch()) {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  const path = join(folder, saved.suggestedFilename());
  await saved.saveAs(path);
  return path;
}

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export async function reportOf(page) {
  await showTab(page, "Downloads");
  return readJson(await download(page, "Report as JSON"));
}

export function command(...words) {
  return execFileSync(process.execPath, [join(root, "dist/wardcheck.js"), ...words], {
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function commandReport(...words) {
  const folder = scratch();
  command(...words, "--output-dir", folder);
  return readJson(join(folder, "evaluation.json"));
}

export function fileOf(name, content) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export async function axeViolations(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axeSource);
  const { violations } = await page.evaluate("axe.run()");
  return violations.map(
    ({ id, nodes }) =>
      `${id}: ${nodes
        .slice(0, 3)
        .map(({ html }) => html.slice(0, 140))
        .join(" | ")}`,
  );
}

/** How far the page scrolls sideways, in pixels. */
export const overflowOf = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
