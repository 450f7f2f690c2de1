// The Summary, the criteria, the form and the list of patients.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { expit, patients, table } from "../engine/made-up.js";
import {
  axeViolations,
  choose,
  download,
  fileOf,
  launch,
  open,
  press,
  readJson,
  resultsShown,
  run,
  sample,
  showTab,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

async function example() {
  const { page } = await open(browser);
  await press(page, "Try an example");
  await resultsShown(page);
  return page;
}

test("the answers and the first charts are in view together, and a row opens its sentences", async () => {
  const page = await example();
  const top = await page.evaluate(() => document.querySelector(".charts svg").getBoundingClientRect().top);
  assert.ok(top + 100 <= 900, `the first chart starts at ${top}`);
  const sentence = page.getByText(/times in 100/).first();
  assert.equal(await sentence.isVisible(), false);
  await page.getByText("Does it rank well?", { exact: true }).click();
  await sentence.waitFor();
  assert.deepEqual(await axeViolations(page), []);
});

test("the page's brief quotes the receipt that the page saves", async () => {
  const page = await example();
  const brief = readFileSync(await download(page, "Two-page brief"), "utf8");
  await showTab(page, "Downloads");
  assert.ok(brief.includes(readJson(await download(page, /^Receipt/)).integrity.payload_sha256));
});

test("the 18 who lose their flag are listed and saved", async () => {
  const page = await example();
  await showTab(page, "Patients");
  await page.getByLabel("Moves and gaps of").selectOption({ label: "forest" });
  await page.getByLabel("Stress").selectOption({ label: "concavity missing for everyone" });
  await page.getByLabel("List").selectOption({ label: "The 18 who lose their flag" });
  await page.getByText("1 to 15 of 18").waitFor();
  assert.equal(
    readFileSync(await download(page, "Download this list"), "utf8")
      .trim()
      .split("\n").length,
    19,
  );
  assert.deepEqual(await axeViolations(page), []);
  await page.getByLabel("Find an ID").fill("nobody");
  await page.getByRole("status").getByText("None").waitFor();
});

test("criteria are set in a form, in percent, and equity has a tab", async () => {
  const { page } = await open(browser);
  await choose(page, fileOf("c.csv", table(patients(400, expit, (_, i) => ({ ward: i % 3 ? "north" : "south" })))));
  await page.locator(".outline").waitFor();
  await page.getByLabel("Decision threshold").fill("0.5");
  await page.getByLabel("Subgroups", { exact: true }).selectOption("ward");
  await page.getByText("The committee's criteria").click();
  await page.getByLabel("Flag rate at most, %").pressSequentially("25.0");
  await page.getByLabel("AUROC at least", { exact: true }).fill("0.99");
  await page.getByLabel("AUROC at least", { exact: true }).fill("");
  await run(page);
  await page.getByText("1 of 1 not met").click();
  await page.getByText(/Flags at most 25% of patients, at a threshold of .*: not met, 50.0%/).waitFor();
  await showTab(page, "Equity");
  await page.getByText(/ratios to north/).waitFor();
  assert.deepEqual(await axeViolations(page), []);
});

test("the form asks only what the files make relevant, and the rest is one press away", async () => {
  const { page } = await open(browser);
  const shown = (...texts) => Promise.all(texts.map((text) => page.getByText(text, { exact: true }).isVisible()));
  const subjects = ["Monitor by", "A log of scores over time", "Stress tests", "Drift", "Update a miscalibrated model"];
  await choose(page, fileOf("c.csv", table(patients(200, expit))));
  await page.locator(".outline:not(.stale)").waitFor();
  assert.deepEqual(await shown(...subjects), [false, false, false, false, true]);
  await page.getByText("Other settings").click();
  assert.deepEqual(await shown(...subjects.slice(1)), [true, true, true, true]);
  await press(page, "Start again");
  await choose(page, sample("assay/admissions.csv"));
  await page.getByText("Monitor by").waitFor();
  assert.deepEqual(await shown(...subjects), [true, true, false, true, true]);
});

test("the Summary gives the lead of the better model, whichever was named first", async () => {
  const rows = patients(400, expit, ({ noise }) => ({ guess: expit(noise) }));
  for (const prediction_column of [
    ["guess", "prediction"],
    ["prediction", "guess"],
  ]) {
    const { page } = await open(browser);
    const study = { schema_version: "wardcheck-study/v1", input: { path: "c.csv", prediction_column } };
    await choose(page, [fileOf("c.csv", table(rows)), fileOf("study.json", JSON.stringify(study))]);
    await run(page);
    assert.match(await page.locator(".glance").textContent(), /Lead of prediction\s*\+0\.3/);
  }
});
