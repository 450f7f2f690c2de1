// The licences that every copy of the page and the package must carry.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { bundledPackages } from "./javascript.ts";

const RULE = `\n\n${"-".repeat(78)}\n\n`;

async function licenceOf(folder: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const file = (await readdir(folder)).find((entry) => /^(licen[sc]e|copying)/i.test(entry));
  const text = file ? await readFile(join(folder, file), "utf8") : "See the notice at the top.";
  return `${name} ${version} (${license})\n\n${text.trim()}`;
}

export async function noticeText(toolchain: string): Promise<string> {
  const emscripten = (await readdir(join(toolchain, "lib"))).find((entry) => entry.startsWith("emscripten-")) ?? "";
  const files = ["NOTICE", "web/samples/data/CREDITS.md", "LICENSE", join(toolchain, "lib", emscripten, "LICENSE")];
  const own = await Promise.all(files.map((path) => readFile(path, "utf8")));
  const packages = await Promise.all([...bundledPackages].sort().map(licenceOf));
  return `${[...own.map((text) => text.trim()), ...packages].join(RULE)}\n`;
}
