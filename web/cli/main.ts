#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../build/generated/catalogue.ts";
import { Refusal } from "../../wasm/engine/refusal.ts";
import { explain, explainUsage } from "./errors.ts";
import { addPageCommand } from "./page.ts";
import { addSharingCommands } from "./sharing.ts";
import { addSimulateCommand } from "./simulate.ts";
import { addStudyCommands } from "./studies.ts";
import { EXIT, warn } from "./terminal.ts";

const EXAMPLES = `
Examples:
  wardcheck evaluate cohort.csv --target died --prediction-column risk --threshold 0.1
  wardcheck evaluate cohort.csv --target died --model model.onnx --slice ward --scan
  wardcheck page --out wardcheck.html

Exit codes: 0 done; 1 a quality gate or a verification failed; 2 input refused,
or a gate says "investigate"; 3 a fault in Wardcheck.`;

const program = new Command("wardcheck")
  .description("Check a clinical prediction model on your own patients. Nothing leaves this machine.")
  .version(version)
  .addHelpText("after", EXAMPLES)
  .configureOutput({ outputError: () => {} })
  .exitOverride();
addStudyCommands(program);
addSimulateCommand(program);
addSharingCommands(program);
addPageCommand(program);

// A reader that stops early, as `head` does, is no fault of the run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) {
    for (const problem of explain(error)) warn(`error: ${problem.replaceAll("\n", " ")}`);
    process.exitCode = error instanceof Refusal ? EXIT.refused : EXIT.fault;
  } else if (error.exitCode !== 0) {
    // With no command at all, commander has printed the help already.
    if (error.code !== "commander.help") warn(explainUsage(error, process.argv));
    process.exitCode = EXIT.refused;
  }
}
