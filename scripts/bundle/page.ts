// The page as one file, and as a folder for a static host.
import { createHash } from "node:crypto";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { toBase85 } from "../../wasm/engine/threads/base85.ts";
import { hostedFolder } from "../../web/page/baked-study.ts";
import { bundleForBrowser } from "./javascript.ts";

const MOST_BYTES = 8_000_000;
const ICON = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'><rect width='32' height='32' rx='7' fill='%230b6478'/><path d='M7 17l6 6 12-13' fill='none' stroke='white' stroke-width='4'/></svg>`;

const sha256 = (text: string, encoding: "hex" | "base64"): string => createHash("sha256").update(text).digest(encoding);
const pack = (content: string | Uint8Array): string => toBase85(gzipSync(content, { level: 9 }));

/** Each file's bytes become one character each, which compresses far better than base64 would. */
async function samples(): Promise<string> {
  const folder = "web/samples/data";
  const paths = (await readdir(folder, { recursive: true })).filter((path) => path.includes("/")).sort();
  return JSON.stringify(
    Object.fromEntries(
      await Promise.all(paths.map(async (path) => [path, await readFile(`${folder}/${path}`, "latin1")])),
    ),
  );
}

/** Written as a browser would serialise it, so that the page can save an exact copy of itself. */
function html(script: string, parts: Record<string, string>): string {
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${sha256(script, "base64")}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "connect-src 'none'",
    "form-action 'none'",
    "base-uri 'none'",
    "style-src 'unsafe-inline'",
    "img-src data:",
  ].join("; ");
  return [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Wardcheck</title>',
    `<link rel="icon" href="data:image/svg+xml,${ICON.replace(/[<> ]/g, encodeURIComponent)}">`,
    '</head><body><div id="app"></div><noscript>Wardcheck needs JavaScript. It runs on this computer alone.</noscript>',
    '<script type="application/json" id="baked-study">null</script>',
    '<script type="application/json" id="baked-formulas">{}</script>',
    ...Object.entries(parts).map(([name, packed]) => `<script type="text/plain" id="part-${name}">${packed}</script>`),
    `<script>${script}</script></body></html>`,
  ].join("");
}

/** `notice` is asked for once everything is bundled, when the packages in use are known. */
export async function writePage(notice: () => Promise<string>): Promise<void> {
  const script = (await bundleForBrowser("web/page/main.tsx")).replaceAll("<!--", "\\x3C!--");
  const parts = {
    core: pack(await readFile("dist/core.wasm")),
    runtime: pack(await readFile("dist/runtime.wasm")),
    poolWorker: pack(await bundleForBrowser("wasm/engine/threads/pool-worker.web.ts")),
    studyWorker: pack(await bundleForBrowser("wasm/engine/threads/study-worker.web.ts")),
    samples: pack(await samples()),
    offline: btoa(await bundleForBrowser("web/page/offline.ts")),
    notice: pack(await notice()),
  };
  const single = html(script, parts);
  const size = Buffer.byteLength(single);
  if (size > MOST_BYTES) throw new Error(`The page is ${size} bytes, and may be ${MOST_BYTES} at most.`);
  const checksum = `${sha256(single, "hex")}  wardcheck.html\n`;
  for (const folder of ["dist", "dist/site"]) {
    await writeFile(`${folder}/wardcheck.html`, single);
    await writeFile(`${folder}/wardcheck.html.sha256`, checksum);
  }
  for (const [name, text] of await hostedFolder(single)) await writeFile(`dist/site/${name}`, text);
  console.log(`Built dist/wardcheck.html (${(size / 1e6).toFixed(2)} MB), dist/wardcheck.js and dist/site.`);
}
