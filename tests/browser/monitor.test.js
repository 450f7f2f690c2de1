import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  axeViolations,
  choose,
  commandReport,
  launch,
  open,
  overflowOf,
  press,
  reportOf,
  resultsShown,
  run,
  sample,
  showTab,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

test("a baseline chosen on the chart gives the command's alarms, and any series can be drawn", async () => {
  const table = sample("assay/admissions.csv");
  const { page, errors } = await open(browser);
  const field = (label) => page.getByLabel(label, { exact: true });
  await choose(page, [table]);
  await page.locator(".preview").waitFor();
  await field("Monitor by").selectOption("admitted");
  await page.getByText("runs to 2025-12").waitFor();
  await press(page, /End the baseline with 2026-02/);
  await page.getByText("runs to 2026-02").waitFor();
  await field("Subgroups").selectOption("ward");
  await field("Numbers to compare").selectOption("creatinine");
  await page.locator(".outline", { hasText: "no outcome yet" }).waitFor();
  assert.deepEqual(await axeViolations(page), []);
  await run(page);
  await showTab(page, "Still working?");
  assert.match(await page.locator(".findings").innerText(), /Where ward is Renal.*mean creatinine went from/);
  assert.ok((await page.getByRole("row", { name: "ward: Renal" }).first().locator(".alarmed").count()) >= 6);
  await page.getByRole("combobox", { name: "Measure" }).selectOption({ label: "Mean creatinine" });
  await page.getByText("Mean creatinine, ward: Surgical", { exact: true }).waitFor();
  assert.deepEqual(await axeViolations(page), []);

  const flags =
    "--target kidney_injury --prediction-column risk --slice ward --monitor admitted:month --baseline-until 2026-02-28 --numeric-metadata creatinine";
  assert.deepEqual(
    (await reportOf(page)).models[0].monitor,
    commandReport("evaluate", table, ...flags.split(" ")).models[0].monitor,
  );
  assert.deepEqual(errors, []);
});

test("the example says that it is made up, and fits a phone", async () => {
  const { page } = await open(browser, { viewport: { width: 375, height: 700 } });
  await press(page, "Monitoring by month");
  await resultsShown(page);
  assert.match(await page.getByRole("heading", { level: 1 }).innerText(), /made-up/);
  await showTab(page, "Still working?");
  await page.locator(".overview").waitFor();
  assert.equal(await overflowOf(page), 0);
});
