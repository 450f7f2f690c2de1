// What the page shows of a threshold can be checked in a spreadsheet.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { expit, formulaFile, patients, table } from "../engine/made-up.js";
import { parseCsv } from "../engine/support.js";
import { choose, fileOf, launch, open, press, reportOf, run, sample, showTab } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("a shown threshold gives the shown counts, and running again applies it to a model that had its own", async () => {
  const study = {
    schema_version: "wardcheck-study/v1",
    input: { path: "north.csv", target_column: "outcome", prediction_column: "risk" },
    evaluation: { column_thresholds: { risk: 0.4 } },
    uncertainty: { resamples: 40 },
  };
  const { page } = await open(browser);
  await choose(page, [sample("sites/north.csv"), fileOf("study.json", JSON.stringify(study))]);
  await page.locator(".outline").waitFor();
  await run(page);
  await showTab(page, "How good?");
  const box = page.getByRole("spinbutton", { name: "Threshold" });
  for (const typed of ["20", "-1"]) {
    await box.fill(typed);
    await page
      .getByRole("alert")
      .filter({ hasText: `is ${typed}, but these risks lie between 0 and 1` })
      .waitFor();
    assert.equal(await page.getByRole("button", { name: "Run the study again" }).count(), 0);
  }
  await page.getByLabel("or flagged, %").fill("37");
  await page.getByRole("button", { name: "Run the study again" }).waitFor();
  const threshold = Number(await box.inputValue());
  const flagged = parseCsv(readFileSync(sample("sites/north.csv"), "utf8")).filter(({ risk }) => risk >= threshold);
  const caught = flagged.filter(({ outcome }) => outcome === "1").length;
  assert.match(
    await page.getByRole("row", { name: "Events: flagged, missed" }).innerText(),
    new RegExp(`\\s${caught}, `),
  );
  await press(page, "Run the study again");
  await page.getByText(`At a threshold of ${threshold},`).first().waitFor();
  assert.deepEqual((await reportOf(page)).models[0].thresholds, [threshold]);
});

test("a threshold can be set for one model alone, even a column that shares its name with a file", async () => {
  const rows = patients(200, expit, ({ prediction }) => ({ paper: prediction / 2 }));
  const study = {
    schema_version: "wardcheck-study/v1",
    input: { path: "c.csv", prediction_column: ["prediction", "paper"] },
    models: ["paper.yaml"],
    evaluation: { threshold: 0.5, column_thresholds: { prediction: 0.4 } },
    uncertainty: { resamples: 40 },
  };
  const { page } = await open(browser);
  await choose(page, [
    fileOf("c.csv", table(rows)),
    fileOf("paper.yaml", formulaFile("predict: logistic(x)")),
    fileOf("study.json", JSON.stringify(study)),
  ]);
  await page.locator(".outline").waitFor();
  await run(page);
  for (const [label, threshold] of [
    ["paper (2)", "0.2"],
    ["paper", "0.3"],
  ]) {
    await showTab(page, "How good?");
    await page.locator(".controls").getByLabel("Model").selectOption({ label });
    await page.getByRole("spinbutton", { name: "Threshold" }).fill(threshold);
    await page.getByRole("button", { name: `Run the study again at ${threshold},` }).waitFor();
    await press(page, `For ${label} alone`);
    await page.waitForURL(/#summary$/);
  }
  assert.deepEqual(
    (await reportOf(page)).models.map(({ name, thresholds }) => [name, ...thresholds]),
    [
      ["paper", 0.3],
      ["prediction", 0.4],
      ["paper (2)", 0.2],
    ],
  );
});

test("a press that comes before the next model's answer goes to the model that the button names", async () => {
  const { page } = await open(browser);
  await press(page, "Try an example");
  await showTab(page, "How good?");
  await page.getByRole("spinbutton", { name: "Threshold" }).fill("0.45");
  await page.getByRole("button", { name: "Run the study again at 0.45," }).waitFor();
  const picker = page.locator(".controls").getByLabel("Model");
  const pressed = await picker.evaluate(async (select) => {
    select.selectedIndex = 1;
    select.dispatchEvent(new Event("change", { bubbles: true }));
    await Promise.resolve();
    const button = [...document.querySelectorAll("button")].find(({ textContent }) => textContent.endsWith(" alone"));
    const label = button.textContent;
    button.click();
    return label;
  });
  await page.waitForURL(/#summary$/);
  const changed = (await reportOf(page)).models.filter(({ thresholds }) => thresholds[0] === 0.45);
  assert.deepEqual(
    changed.map(({ name }) => `For ${name} alone`),
    [pressed],
  );
});
