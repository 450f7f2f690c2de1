import assert from "node:assert/strict";
import { after, test } from "node:test";
import { choose, commandReport, fileOf, launch, open, reportOf, run, showTab } from "./support.js";

const browser = await launch();
after(() => browser.close());

/** Every error at a site has the same size, so each RMSE is known by hand. */
function assay(name, errorAt, instrument) {
  const rows = Array.from({ length: 120 }, (_, i) => {
    const [site, target] = [["north", "south"][i % 2], 4 + (i % 17) / 4];
    const prediction = target + (i % 4 < 2 ? 1 : -1) * errorAt[site];
    return [`${name}-${i}`, target, prediction, site, `b${i % 3}`, 10 + (i % 11) + errorAt.north, instrument].join(",");
  });
  return fileOf(`${name}.csv`, ["sample_id,target,prediction,site,batch,assay_signal,instrument", ...rows].join("\n"));
}

test("a drift study entered by hand gives the command's numbers", async () => {
  const reference = assay("reference", { north: 0.25, south: 0.5 }, "old");
  const current = assay("current", { north: 0.5, south: 0.25 }, "new");
  const { page, errors } = await open(browser);
  const field = (label) => page.getByLabel(label, { exact: true });
  await choose(page, [reference, current]);
  await page.locator(".outline", { hasText: "regression" }).waitFor();
  await field("Subgroups").selectOption("site");
  await field("Subgroups").selectOption("batch");
  await page.getByLabel("Yes: no patient appears twice").check();
  await field("Numbers to compare").selectOption("assay_signal");
  await field("Categories to compare").selectOption("instrument");
  await page.getByText("Other settings").click();
  await page.getByText("Metrics and comparisons").click();
  await field("Primary metric").selectOption("rmse");
  await page.getByText("Drift", { exact: true }).click();
  await field("Change that matters").fill("0.03");
  await run(page);
  await showTab(page, "Changed?");
  await page.getByText("The total hides a worse group, where site is north").waitFor();

  const flags =
    "--slice site --slice batch --primary-metric rmse --degradation-threshold 0.03 --independent-cohorts --include-slice-uncertainty --numeric-metadata assay_signal --categorical-metadata instrument";
  const [model] = (await reportOf(page)).models;
  assert.deepEqual(model, commandReport("evaluate", current, "--reference", reference, ...flags.split(" ")).models[0]);
  assert.equal(model.degradation_summary.slices.site.north.metrics.rmse.degradation, 0.25);
  assert.equal(model.degradation_summary.overall.rmse.degradation, 0);
  assert.deepEqual(errors, []);
});
