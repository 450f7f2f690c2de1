import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { baseName } from "../../wasm/engine/files.ts";
import type { OpenStudy, StudySettings } from "../../wasm/engine/node.ts";
import { mapPaths } from "../../wasm/engine/settings.ts";
import { inputsOf, writeAll } from "./output.ts";
import { say, withStudy } from "./terminal.ts";

const EMPTY_SLOT = 'id="baked-study">null<';

async function withBakedStudy(page: string, study: OpenStudy, file: string): Promise<string> {
  const settings = (await study.readDocument(file)) as StudySettings;
  // The coordinator's folders mean nothing at a site, and are not for sending.
  const completed = mapPaths(await study.complete(settings), baseName);
  const text = JSON.stringify(completed).replaceAll("<", "\\u003c");
  return page.replace(EMPTY_SLOT, () => EMPTY_SLOT.replace("null", () => text));
}

export function addPageCommand(program: Command): void {
  program
    .command("page")
    .description("Write the page as one HTML file that needs no network.")
    .option("--out <file>", "The file to write.", "wardcheck.html")
    .option("--study <file>", "A study that the page opens with. It carries settings and policies, and no data.")
    .action(({ out, study: file }: { out: string; study?: string }) =>
      withStudy(".", async (study) => {
        const page = await readFile(new URL("wardcheck.html", import.meta.url), "utf8");
        await writeAll(new Map([[out, file ? await withBakedStudy(page, study, file) : page]]), await inputsOf(study));
        say(`Wrote ${out}. Open it in a browser.`);
      }),
    );
}
