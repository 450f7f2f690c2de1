import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { baseName } from "../../wasm/engine/files.ts";
import type { OpenStudy, StudySettings } from "../../wasm/engine/node.ts";
import { mapPaths } from "../../wasm/engine/settings.ts";
import { hostedFolder, withBakedStudy } from "../page/baked-study.ts";
import { inputsOf } from "./output.ts";
import { say, withStudy } from "./terminal.ts";
import { writeAll } from "./transaction.ts";

async function studyToBake(study: OpenStudy, file: string): Promise<StudySettings> {
  const settings = (await study.readDocument(file)) as StudySettings;
  // The coordinator's folders mean nothing at a site, and are not for sending.
  return mapPaths(await study.query("check_template", { study: settings }), baseName);
}

export function addPageCommand(program: Command): void {
  program
    .command("page")
    .description("Write the page as one HTML file that needs no network.")
    .option("--out <file>", "The file to write.", "wardcheck.html")
    .option("--study <file>", "A study that the page opens with. It carries settings and policies, and no data.")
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
