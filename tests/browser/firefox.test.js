import assert from "node:assert/strict";
import { test } from "node:test";
import { inFirefox } from "./firefox.js";
import { commandReport, pageUrl, readJson, sample } from "./support.js";

const [cohort, forest, contract] = ["cohort.csv", "forest.onnx", "metadata.json"].map((name) =>
  sample(`breast/${name}`),
);

test("Firefox does the main job from a file, with the command's numbers", async (t) => {
  const saved = await inFirefox(t, pageUrl, async ({ choose, textOf, click, download }) => {
    await choose("Choose files", cohort, forest, contract);
    await textOf(".outline");
    await click(".run-bar .primary");
    await click('a[href="#downloads"]');
    return download("Report as JSON", "evaluation.json");
  });
  const expected = commandReport(
    "evaluate",
    cohort,
    "--model",
    forest,
    "--id-col",
    "patient_id",
    "--target",
    "malignant",
    "--scan",
  );
  assert.deepEqual(readJson(saved).models, expected.models);
});
