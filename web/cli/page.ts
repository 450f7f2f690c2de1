import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { baseName } from "../../wasm/engine/files.ts";
import type { OpenStudy, StudySettings } from "../../wasm/engine/node.ts";
import { mapPaths } from "../../wasm/engine/settings.ts";
import { withBakedStudy } from "../page/baked-study.ts";
import { inputsOf, writeAll } from "./output.ts";
import { say, withStudy } from "./terminal.ts";

async function studyToBake(study: OpenStudy, file: string): Promise<StudySettings> {
  const settings = (await study.readDocument(file)) as StudySettings;
  // The coordinator's folders mean nothing at a site, and are not for sending.
  const completed = mapPaths(await study.complete(settings), baseName);
  if (completed.release) await study.query("check_policy", { policy: completed.release });
  return completed;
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
        await writeAll(
          new Map([[out, withBakedStudy(page, file ? await studyToBake(study, file) : null)]]),
          await inputsOf(study),
        );
        say(`Wrote ${out}. Open it in a browser.`);
      }),
    );
}
