// The Summary, the criteria, the list of patients, and what comes out of the printer.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { expit, patients, table } from "../engine/made-up.js";
import {
  axeViolations,
  choose,
  command,
  download,
  fileOf,
  launch,
  open,
  press,
  readJson,
  resultsShown,
  run,
  sample,
  scratch,
  showTab,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

async function pagesOf(page, format) {
  return (await page.pdf({ format, preferCSSPageSize: false })).toString("latin1").match(/\/Type \/Page\b/g).length;
}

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
  await page.getByText("Flags at most 25% of patients: not met, 50.0%.").waitFor();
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
  assert.deepEqual(await shown(...subjects), [true, true, false, false, true]);
});

const NAMES = Array.from({ length: 20 }, (_, i) => `readmission_model_${i}`);
const busy = patients(1200, expit, ({ x }, i) => ({
  ward: `ward ${i % 7}`,
  age: x > 1 ? "old" : "young",
  ...Object.fromEntries(NAMES.map((name, at) => [name, expit((1 + at / 5) * x - 1)])),
}));
const GATE = JSON.stringify({
  schema_version: "quality-policy/v1",
  metric: Object.fromEntries(
    ["auroc", "sensitivity", "ppv", "npv", "oe_ratio", "specificity"].map((name) => [
      name,
      { min: 0.8, min_ci_lower: 0.7 },
    ]),
  ),
});
const committee = (models) => [
  ...[
    fileOf("busy.csv", table(busy)),
    "--threshold",
    "0.3",
    "--slice",
    "ward",
    "--slice",
    "age",
    "--include-slice-uncertainty",
  ],
  ...NAMES.slice(0, models).flatMap((name) => ["--prediction-column", name]),
  ...["--intended-use", "--setting", "--outcome-definition"].flatMap((flag) => [
    flag,
    "Whom to telephone. ".repeat(40),
  ]),
  ...["--quality-policy", fileOf("gate.json", GATE)],
];
const STUDIES = {
  "one model": committee(1),
  "three models": committee(3),
  "twenty models": committee(20),
  "fourteen classes": [
    fileOf(
      "classes.csv",
      table(
        patients(280, expit, (_, i) => ({
          target: i % 14,
          ...Object.fromEntries(NAMES.slice(0, 14).map((name) => [name, 1 / 14])),
        })),
      ),
    ),
    ...["--task", "multiclass", "--prediction-columns", ...NAMES.slice(0, 14)],
  ],
  "a formula that is updated": [
    sample("paper/cohort.csv"),
    ...[
      "--target",
      "died",
      "--model",
      sample("paper/pneumonia.yaml"),
      "--threshold",
      "0.2",
      "--recalibrate",
      "auto",
      "--scan",
    ],
  ],
};

for (const [name, words] of Object.entries(STUDIES)) {
  test(`with ${name}, the brief prints on two pages and the report runs off no edge`, async () => {
    const folder = scratch();
    try {
      command("evaluate", ...words, "--resamples", "60", "--output-dir", folder);
    } catch (error) {
      assert.equal(error.status, 1, error.message);
    }
    const at = (file) => pathToFileURL(join(folder, file)).href;
    // This is the width of A4, less the margins.
    const { page } = await open(browser, { url: at("evaluation_brief.html"), viewport: { width: 695, height: 900 } });
    assert.deepEqual(await axeViolations(page), []);
    for (const format of ["A4", "Letter"]) assert.ok((await pagesOf(page, format)) <= 2, format);
    await page.goto(at("evaluation.html"));
    await page.emulateMedia({ media: "print" });
    const tooWide = await page.$$eval("table", (all) =>
      all.filter((one) => one.getBoundingClientRect().right > 696).map((one) => one.textContent.slice(0, 80)),
    );
    assert.deepEqual(tooWide, []);
  });
}
