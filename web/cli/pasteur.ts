// `evaluate TYPE` and `compare TYPE` on a bundle, with Pasteur's result.
import { type OpenStudy, Refusal, type StudySettings } from "../../wasm/engine/node.ts";
import { withSetting } from "../../wasm/engine/settings.ts";
import { inputsOf, json } from "./output.ts";
import { checkResultPlaces, type Destinations, exitCodeOf, predictionsFile, writeReport } from "./results.ts";
import { showNotices, withProgress } from "./terminal.ts";
import { checkDestinations, writeAll } from "./transaction.ts";

export async function runOnBundle(
  study: OpenStudy,
  given: StudySettings,
  destinations: Destinations & { output?: string },
  compares: boolean,
): Promise<void> {
  await checkResultPlaces(given, destinations, Boolean(destinations.outputDir));
  await checkDestinations(destinations.output ? [destinations.output] : []);
  // Pasteur's result has no place for intervals.
  const settings = destinations.outputDir ? given : withSetting(given, "uncertainty.enabled", false);
  const report = await study.run(settings, withProgress);
  if (!compares && report.models.length > 1)
    throw new Refusal("evaluate takes one model with --sim-root. For several, use compare.");
  showNotices(report.notices);
  const result = await study.query("pasteur", {});
  const text = json(compares ? result : result.evaluations[0]?.evaluation);
  const files = await predictionsFile(study, destinations);
  if (destinations.output) files.set(destinations.output, text);
  if (destinations.outputDir) await writeReport(study, settings, destinations, files);
  else await writeAll(files, await inputsOf(study));
  if (!destinations.output) process.stdout.write(text);
  process.exitCode = exitCodeOf(report);
}
