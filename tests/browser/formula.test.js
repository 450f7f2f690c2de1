import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  axeViolations,
  choose,
  commandReport,
  download,
  fileOf,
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

const [COHORT, TABLE, FORMULA] = ["cohort.csv", "coefficients.txt", "pneumonia.yaml"].map((name) =>
  sample(`paper/${name}`),
);
const byCommand = (...more) => commandReport("evaluate", COHORT, "--id-col", "patient_id", "--target", "died", ...more);
const field = (page, label) => page.getByLabel(label, { exact: true });

async function openEditor(options) {
  const opened = await open(browser, options);
  await choose(opened.page, [COHORT]);
  await opened.page.locator(".preview").waitFor();
  await press(opened.page, "Type or paste its formula");
  return opened;
}

test("a table of coefficients leads to the command's update, and to a model that is calibrated", async () => {
  const { page, errors, requests } = await openEditor();
  await field(page, "A table of coefficients").fill(readFileSync(TABLE, "utf8").replace("age", "Age (years)"));
  await press(page, "Turn it into a formula");
  await field(page, "The column for Age (years)").selectOption("age");
  await field(page, "urea, if missing").fill("7");
  for (const [name, value] of Object.entries({ age: "80", sex: "Male", confusion: "No", urea: "9" }))
    await field(page, `${name} in example 1`).fill(value);
  await page.getByLabel("The paper's prediction").fill("23%");
  await page.getByText("The formula gives 0.3205, but the example says 23%").waitFor();
  await press(page, "Use this formula");
  await page.getByText("The formula must agree with the paper's example.").waitFor();
  await press(page, "Save it as a file");
  await page.getByText("The formula must agree").nth(1).waitFor();
  await page.getByLabel("The paper's prediction").fill("32%");
  await page.getByText("✓ agrees").waitFor();
  assert.equal(await page.getByText("The formula must agree").count(), 0);
  assert.deepEqual(await axeViolations(page), []);
  await press(page, "Use this formula");
  // This is typed while the file is still being taken in.
  await field(page, "Decision threshold").fill("0.2");
  await run(page);
  await press(page, "Try an update");
  await page.getByRole("heading", { name: "For IT" }).waitFor();
  assert.deepEqual(await axeViolations(page), []);
  const updated = await download(page, "paper model.updated.yaml");
  const { handover: _, ...expected } = byCommand("--model", FORMULA, "--threshold", "0.2", "--recalibrate", "auto")
    .models[0].update;
  const { handover, ...shown } = (await reportOf(page)).models[0].update;
  assert.deepEqual(shown, expected);
  assert.match(handover.sql, /"paper model"/);
  assert.ok(Math.abs(byCommand("--model", updated).models[0].metrics.oe_ratio.estimate - 1) < 1e-4);
  assert.deepEqual([errors, requests], [[], []]);
});

test("the editor marks an error, suggests a column, keeps its draft and fits a phone", async () => {
  const { page } = await openEditor({ viewport: { width: 375, height: 700 } });
  await field(page, "Prediction").pressSequentially("logistic(−3 + 0.1*ur");
  // The mark of an earlier key press stays until the last one has been reviewed.
  await page.locator(".editor mark", { hasText: /^\($/ }).waitFor();
  await page.locator(".suggestions").getByRole("button", { name: "urea" }).click();
  await page.keyboard.type(")");
  await page.getByRole("link", { name: "Lessons" }).click();
  await page.getByRole("link", { name: "Check a model" }).click();
  assert.equal(await field(page, "Prediction").inputValue(), "logistic(−3 + 0.1*urea)");
  await field(page, "urea, if missing").waitFor();
  assert.equal(await page.getByRole("button", { name: /^Run$/ }).isDisabled(), true);
  assert.equal(await overflowOf(page), 0);
  assert.match(
    readFileSync(await download(page, "Save it as a file"), "utf8"),
    /^schema_version: wardcheck-model\/v1\npredict: logistic/,
  );
});

test("a file with a mistake is mended in the editor, and a derived column is offered like any other", async () => {
  const { page } = await open(browser);
  await choose(page, [COHORT, fileOf("typo.yaml", readFileSync(FORMULA, "utf8").replace("0.052", "0.025"))]);
  await page
    .locator(".files")
    .getByText(/but the example says 0.32/)
    .waitFor();
  await press(page, "Edit typo.yaml");
  await field(page, "Step 1").fill((await field(page, "Step 1").inputValue()).replace("0.025", "0.052"));
  await field(page, "Name").first().fill("mended");
  await press(page, "Use this formula");
  await page.getByText("Work out a new column").click();
  await field(page, "Derived columns").fill("old=bands(age, 0, 80, 1)");
  await page.keyboard.press("Enter");
  await field(page, "Subgroups").selectOption("old");
  await run(page);
  const { models } = await reportOf(page);
  const [expected] = byCommand("--model", FORMULA, "--derive", "old=age>=80", "--slice", "old").models;
  assert.deepEqual([models.length, models[0].name, models[0].slices.old[1].n], [1, "mended", expected.slices.old[1].n]);
  assert.deepEqual(models[0].metrics, expected.metrics);
});

test("a page for every site carries its formula, also after starting again", async () => {
  const { page } = await open(browser);
  await page.getByRole("link", { name: "Pool sites" }).click();
  await page.getByText("Write one study for every site").click();
  await page.getByLabel("Add a formula").setInputFiles(FORMULA);
  await page.getByRole("button", { name: "Remove pneumonia.yaml" }).waitFor();
  const { page: site } = await open(browser, {
    url: pathToFileURL(await download(page, "Save this page with the study inside")).href,
  });
  await press(site, "Start again");
  await choose(site, [COHORT]);
  await run(site);
  const digestIn = ({ inputs }) => inputs.find(({ role }) => role === "model").sha256;
  assert.equal(digestIn(await reportOf(site)), digestIn(byCommand("--model", FORMULA)));
});

test("the example says that it is made up, and its update fits a phone", async () => {
  const { page } = await open(browser, { viewport: { width: 375, height: 700 } });
  await press(page, "A formula from a paper");
  await resultsShown(page);
  assert.match(await page.getByRole("heading", { level: 1 }).innerText(), /made-up/);
  await showTab(page, "Update");
  await page.locator("figure.chart").waitFor();
  assert.equal(await overflowOf(page), 0);
});

test("the Summary says how many inputs a formula cannot do without", async () => {
  const { page } = await open(browser);
  const bare = "schema_version: wardcheck-model/v1\npredict: logistic(-7 + 0.05*age + ln(urea))\n";
  const rows = Array.from({ length: 200 }, (_, i) => `${40 + (i % 50)},${3 + (i % 13)},${i % 4 === 0 ? 1 : 0}`);
  await choose(page, [fileOf("cohort.csv", ["age,urea,target", ...rows].join("\n")), fileOf("bare.yaml", bare)]);
  await page.getByLabel("Scan every input").check();
  await run(page);
  await page.getByText("No score if any of 2 inputs is missing").waitFor();
});
