import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { withSetting } from "../../wasm/engine/settings.ts";
import { addSettingFlags } from "./flags.ts";
import { inputsOf } from "./output.ts";
import { say, showNotices, withProgress, withStudy } from "./terminal.ts";
import { checkDestinations, Transaction } from "./transaction.ts";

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
      await checkDestinations([join(output, "bundle.json")]);
      const { files, notices } = await study.simulate(
        withSetting(await readFlags(study), "input.path", input),
        withProgress,
      );
      showNotices(notices);
      await Transaction.run(await inputsOf(study), async (bundle) => {
        for (const [name, content] of files) await bundle.write(join(output, name), content);
        for (const path of await leftovers(output, [...files.keys()])) await bundle.remove(path);
      });
      say(`Wrote ${files.size} files to ${output}. They hold patient rows.`);
    }),
  );
}
