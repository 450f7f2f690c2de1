import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { baseName, isJsonOrYaml } from "../../wasm/engine/files.ts";
import { type OpenStudy, Refusal, type StudySettings } from "../../wasm/engine/node.ts";
import { mapPaths, modelsOf } from "../../wasm/engine/settings.ts";
import { type Baked, hostedFolder, withBakedStudy } from "../page/baked-study.ts";
import { inputsOf } from "./output.ts";
import { say, withStudy } from "./terminal.ts";
import { writeAll } from "./transaction.ts";

async function studyToBake(study: OpenStudy, file: string): Promise<Baked> {
  const settings = await study.query("check_template", { study: (await study.readDocument(file)) as StudySettings });
  const formulas = new Map<string, string>();
  for (const given of new Set(
    modelsOf(settings)
      .map(({ path = "" }) => path)
      .filter(isJsonOrYaml),
  )) {
    const path = resolve(dirname(file), given);
    if (formulas.has(baseName(path)))
      throw new Refusal(`The study has two formulas named ${baseName(path)}. Rename one.`);
    await study.readFormula(path, { sound: true });
    formulas.set(baseName(path), await readFile(path, "utf8"));
  }
  // The coordinator's folders mean nothing at a site, and are not for sending.
  return { settings: mapPaths(settings, baseName), formulas: Object.fromEntries(formulas) };
}

export function addPageCommand(program: Command): void {
  program
    .command("page")
    .description("Write the page as one HTML file that needs no network.")
    .option("--out <file>", "The file to write.", "wardcheck.html")
    .option(
      "--study <file>",
      "A study that the page opens with. It carries settings, policies and formulas, and no data.",
    )
    .option("--site <folder>", "In place of one file, write a folder for a static host. That copy also opens offline.")
    .action(({ out, study: file, site }: { out: string; study?: string; site?: string }) =>
      withStudy(".", async (study) => {
        const page = await readFile(new URL("wardcheck.html", import.meta.url), "utf8");
        const baked = withBakedStudy(page, file ? await studyToBake(study, file) : null);
        const files = site
          ? [...(await hostedFolder(baked))].map(([name, text]) => [join(site, name), text] as const)
          : [[out, baked] as const];
        await writeAll(new Map(files), await inputsOf(study));
        say(site ? `Wrote ${site}. Serve it over https.` : `Wrote ${out}. Open it in a browser.`);
      }),
    );
}
