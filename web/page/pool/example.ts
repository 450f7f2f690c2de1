import { withSetting } from "../../../wasm/engine/settings.ts";
import type { NamedText } from "../../../wasm/engine/types.ts";
import { SITES_EXAMPLE, sampleFiles } from "../../samples/examples.ts";
import { carriedText, startEngine } from "../this-page.ts";

/** Runs and releases each example site's study in a separate engine, so that the user's own study stays open. */
export async function exampleReceipts(): Promise<NamedText[]> {
  const { folder, sites, settings } = SITES_EXAMPLE;
  const study = startEngine();
  const receipts: NamedText[] = [];
  try {
    for (const [path, cohort] of sampleFiles(
      await carriedText("samples"),
      folder,
      sites.map((site) => `${site}.csv`),
    )) {
      const own = withSetting(settings, "input.path", path);
      await study.setFile(path, cohort);
      await study.run(own);
      await study.proposeRelease(own);
      receipts.push({ name: path.replace(".csv", ".json"), text: (await study.recordRelease(null)).receipt });
    }
  } finally {
    await study.close();
  }
  return receipts;
}
