// Turns the compiled core and the TypeScript into dist/. Run by scripts/build, from the project's root.
import { chmod, copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { writeCatalogue } from "./catalogue.ts";
import { bundleForNode } from "./javascript.ts";
import { writeManualTables } from "./manual.ts";
import { noticeText } from "./notice.ts";
import { writePage } from "./page.ts";

const RUNTIME = "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm";
const { version } = JSON.parse(await readFile("package.json", "utf8")) as { version: string };

await writeManualTables(await writeCatalogue(version));
await rm("dist", { recursive: true, force: true });
await mkdir("dist/site", { recursive: true });
await copyFile("build/wasm/core.wasm", "dist/core.wasm");
await copyFile(RUNTIME, "dist/runtime.wasm");

await bundleForNode("wasm/engine/node.ts", "dist/engine.js");
await bundleForNode("wasm/engine/threads/pool-worker.node.ts", "dist/pool-worker.js");
await bundleForNode("web/cli/main.ts", "dist/wardcheck.js");
await chmod("dist/wardcheck.js", 0o755);

await writePage(async () => {
  const notice = await noticeText(process.argv[2] ?? "");
  await writeFile("dist/THIRD-PARTY-LICENCES.txt", notice);
  return notice;
});
