// The commands that run a study: evaluate, compare, init and run.
import { basename, dirname, join } from "node:path";
import type { Command } from "commander";
import { Refusal, type StudySettings } from "../../wasm/engine/node.ts";
import { withSetting } from "../../wasm/engine/settings.ts";
import { addSettingFlags } from "./flags.ts";
import { identity, inputsOf, realFolder } from "./output.ts";
import { runOnBundle } from "./pasteur.ts";
import { DEFAULT_FOLDER, type Destinations, runAndWrite, studyFile } from "./results.ts";
import { say, withProgress, withStudy } from "./terminal.ts";
import { writeAll } from "./transaction.ts";

const STRESS_TESTS = ["blackout", "jitter", "flipper"];

function addDestinations(command: Command): Command {
  return command
    .option("--output-dir <folder>", `Where the report goes. Default: ${DEFAULT_FOLDER}.`)
    .option("--predictions-out <file>", "Also write each patient's scores, as .csv or .parquet.")
    .option("--ledger <file>", "The record of releases. Default: release-ledger.json in the output folder.");
}

function addEvaluation(command: Command, compares: boolean): void {
  addDestinations(command).option(
    "-o, --output <file>",
    "With --sim-root: write Pasteur's result here, and not to the terminal.",
  );
  const readFlags = addSettingFlags(command);
  command.action(() =>
    withStudy(".", async (study) => {
      const [first = "", second] = command.args;
      const destinations = command.opts<Destinations & { output?: string }>();
      const settings = await readFlags(study);
      if (settings.bundle?.root) {
        if (second) throw new Refusal("With --sim-root, name one stress test: blackout, jitter or flipper.");
        return runOnBundle(study, withSetting(settings, "bundle.type", first), destinations, compares);
      }
      if (STRESS_TESTS.includes(first) && !(await identity(first)))
        throw new Refusal(
          `To score a bundle's ${first} rows, give its folder (--sim-root). To stress a model on a table, name the table, and an input (--feature).`,
        );
      if (destinations.output)
        throw new Refusal("--output goes with --sim-root. For a table's report, use --output-dir.");
      if (compares && !second)
        throw new Refusal(
          "compare takes two tables of predictions, or a stress test with --sim-root. To compare models on one table, use evaluate and repeat --model.",
        );
      await runAndWrite(
        study,
        withSetting(withSetting(settings, "input.path", first), "input.compare_path", second),
        destinations,
      );
    }),
  );
}

function addInit(command: Command): void {
  const readFlags = addSettingFlags(command);
  command.action((table: string, { out }: { out: string }) =>
    withStudy(".", async (study) => {
      const settings = withSetting(await readFlags(study), "input.path", table);
      const { problems } = await study.preview(settings, withProgress);
      if (problems.length > 0) throw Refusal.from(problems);
      const replaces = await identity(out);
      await writeAll(
        new Map([[out, await studyFile(await study.complete(settings), ".", out)]]),
        await inputsOf(study),
      );
      say(`${replaces ? "Replaced" : "Wrote"} ${out}. Run it with: wardcheck run ${out}`);
    }),
  );
}

export function addStudyCommands(program: Command): void {
  addEvaluation(
    program
      .command("evaluate")
      .description("Evaluate models or columns of scores on a cohort.")
      .argument("<table>", "The cohort, as CSV, .xlsx or Parquet; or with --sim-root, blackout, jitter or flipper.")
      .addHelpText(
        "before",
        "Most studies need only the outcome (--target), the scores (--prediction-column or\n--model) and the decision threshold (--threshold).\n",
      ),
    false,
  );
  addEvaluation(
    program
      .command("compare")
      .description("Compare two tables of predictions for the same patients, or several models on a bundle.")
      .argument("<table-a>", "The new model's predictions; or with --sim-root, blackout, jitter or flipper.")
      .argument("[table-b]", "The predictions to compare them with."),
    true,
  );
  addInit(
    program
      .command("init")
      .description("Write a study file from the flags of evaluate.")
      .argument("<table>", "The cohort.")
      .option("--out <file>", "The study file.", "evaluation.yaml"),
  );
  addDestinations(
    program
      .command("run")
      .description("Run a study file. Its paths are relative to it.")
      .argument("<study>", "A YAML or JSON study."),
  ).action(async (file: string, destinations: Destinations) => {
    const folder = await realFolder(dirname(file));
    await withStudy(folder, async (study) => {
      const settings = (await study.readDocument(basename(file))) as StudySettings;
      await runAndWrite(study, settings, destinations, join(folder, basename(file)));
    });
  });
}
