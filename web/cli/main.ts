#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../build/generated/catalogue.ts";
import { messageOf } from "../../wasm/engine/refusal.ts";
import { addPageCommand } from "./page.ts";
import { addSharingCommands } from "./sharing.ts";
import { addSimulateCommand } from "./simulate.ts";
import { addStudyCommands } from "./studies.ts";
import { EXIT, warn } from "./terminal.ts";

const program = new Command("wardcheck")
  .description("Check a clinical prediction model on your own patients. Nothing leaves this machine.")
  .version(version)
  .exitOverride();
addStudyCommands(program);
addSimulateCommand(program);
addSharingCommands(program);
addPageCommand(program);

// A reader that stops early, as `head` does, is no fault of the run.
process.stdout.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) warn(`error: ${messageOf(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.refused;
}
