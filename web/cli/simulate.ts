import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { withSetting } from "../../wasm/engine/settings.ts";
import { addSettingFlags } from "./flags.ts";
import { inputsOf, refuseToOverwrite, refuseWriting, writeAll } from "./output.ts";
import { say, showNotices, withProgress, withStudy } from "./terminal.ts";

/** Files of an earlier bundle in this folder, which would be read as part of the new one. */
async function leftovers(folder: string, kept: string[]): Promise<string[]> {
  const names = await readdir(join(folder, "jitter")).catch(() => []);
  const draws = names.filter((name) => /^jitter_\d+\.parquet$/.test(name)).map((name) => `jitter/${name}`);
  const optional = ["blackout/blackout.parquet", "flipper/flipper.parquet", "outcomes.parquet"];
  return [...draws, ...optional].filter((name) => !kept.includes(name)).map((name) => join(folder, name));
}

export function addSimulateCommand(program: Command): void {
  const command = program
    .command("simulate")
    .description("Write a bundle of perturbed rows in Pasteur's layout. It holds patient rows.")
    .requiredOption("-i, --input <table>", "The cohort.")
    .requiredOption("-o, --output <folder>", "Where the bundle goes.");
  const readFlags = addSettingFlags(
    command,
    (path) => /^(input|stress|bundle|model)|^uncertainty\.seed$/.test(path) && path !== "bundle.root",
  );
  command.action(({ input, output }: { input: string; output: string }) =>
    withStudy(".", async (study) => {
      const { files, notices } = await study.simulate(
        withSetting(await readFlags(study), "input.path", input),
        withProgress,
      );
      showNotices(notices);
      const inputs = await inputsOf(study);
      const stale = await leftovers(output, [...files.keys()]);
      await refuseToOverwrite(inputs, stale);
      await writeAll(new Map([...files].map(([name, content]) => [join(output, name), content])), inputs);
      for (const path of stale) await rm(path, { force: true }).catch(refuseWriting(path));
      say(`Wrote ${files.size} files to ${output}. They hold patient rows.`);
    }),
  );
}
