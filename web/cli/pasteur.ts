// `evaluate TYPE` and `compare TYPE` on a bundle, with Pasteur's result.
import { type OpenStudy, Refusal, type StudySettings } from "../../wasm/engine/node.ts";
import { withSetting } from "../../wasm/engine/settings.ts";
import { inputsOf, json, writeAll } from "./output.ts";
import { type Destinations, exitCodeOf, predictionsKind, writePredictions, writeReport } from "./results.ts";
import { showNotices, withProgress } from "./terminal.ts";

export async function runOnBundle(
  study: OpenStudy,
  given: StudySettings,
  destinations: Destinations & { output?: string },
  compares: boolean,
): Promise<void> {
  predictionsKind(destinations);
  // Pasteur's result has no place for intervals.
  const settings = destinations.outputDir ? given : withSetting(given, "uncertainty.enabled", false);
  const report = await study.run(settings, withProgress);
  if (!compares && report.models.length > 1)
    throw new Refusal("evaluate takes one model with --sim-root. For several, use compare.");
  showNotices(report.notices);
  const result = await study.query("pasteur", {});
  const text = json(compares ? result : result.evaluations[0]?.evaluation);
  await writePredictions(study, destinations);
  if (destinations.outputDir) await writeReport(study, settings, destinations);
  if (destinations.output) await writeAll(new Map([[destinations.output, text]]), await inputsOf(study));
  else process.stdout.write(text);
  process.exitCode = exitCodeOf(report);
}
