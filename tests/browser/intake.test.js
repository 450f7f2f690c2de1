// Nothing that the user gives the page is lost or overridden, and a messy export can be mended there.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { workbook } from "../engine/workbooks.js";
import {
  choose,
  download,
  launch,
  open,
  press,
  reportOf,
  resultsShown,
  run,
  sample,
  scratch,
  showTab,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

/** Writes the files into a new folder, and gives their paths. */
function saved(files, folder = scratch()) {
  return Object.entries(files).map(([name, content]) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  });
}

const table = (head, rows, row) => `${head}\n${Array.from({ length: rows }, (_, i) => row(i)).join("\n")}\n`;
const cohort = (rows = 60, scale = 1) =>
  table(
    "patient_id,outcome,risk,ward,age",
    rows,
    (i) => `p${i},${i % 2},${(scale * (1 + (i % 7) + (i % 2))) / 10},${"ABC"[i % 3]},${30 + i}`,
  );
const breast = (name) => readFileSync(sample(`breast/${name}`));
const counted = (page, rows) => page.getByText(`${rows} rows will be checked`).waitFor();
const runButton = (page) => page.getByRole("button", { name: /^Run$/ });
const mend = (page, name) => page.locator(".run-bar").getByRole("button", { name }).click();

function inPage(name, body) {
  test(name, async () => {
    const { page, errors } = await open(browser);
    page.setDefaultTimeout(20_000);
    await body(page);
    assert.deepEqual(errors, []);
  });
}

async function filter(page, text) {
  const field = page.getByLabel("Keep only rows where", { exact: true });
  if (!(await field.isVisible())) await page.getByText("Which rows to keep").click();
  await field.fill(text);
  await field.press("Enter");
}

inPage("a messy export is mended by buttons alone", async (page) => {
  const text = cohort()
    .replace("\n", "\nid,yes/no,chance,name,years\n")
    .replace("p3,1,0.5", "p3,1,n.d.")
    .replace("p4,0", "p4,");
  await choose(page, saved({ "export.csv": text }));
  await mend(page, "Lines to skip: 2");
  await page.getByText("2 things to mend").waitFor();
  await mend(page, "Also means missing: n.d.");
  await page.locator(".run-bar").getByText("has a missing prediction").waitFor();
  await page.locator(".run-bar").getByRole("button", { name: "Leave out incomplete rows" }).first().click();
  await counted(page, 58);
});

inPage(
  "each model keeps its own contract, also in a saved study, and a setting for all models still applies",
  async (page) => {
    const contract = JSON.parse(breast("metadata.json"));
    const order = contract.input.feature_order;
    const reversed = JSON.stringify({ input: { feature_order: order.toReversed() } });
    const files = saved({
      "cohort.csv": breast("cohort.csv"),
      "forest.onnx": breast("forest.onnx"),
      "metadata.json": breast("metadata.json"),
      "package.json": '{"private": true}',
      "logistic.onnx": breast("logistic.onnx"),
      "other.json": reversed,
    });
    await choose(page, files.slice(0, 4));
    await page.getByText("described by metadata.json").waitFor();
    await choose(page, files.slice(4));
    await page.getByText("described by other.json").waitFor();
    await page.getByText("Other settings").click();
    await page.getByText("Settings for all models").click();
    await page.locator('[id="field-model_defaults.null_fill"]').fill("0");
    const study = await download(page, "Save the study");
    await press(page, "Start again");
    await choose(page, [...files, study]);
    await page.getByText("Other settings").click();
    await page.getByText("Settings for all models").click();
    await page.locator('[id="field-model_defaults.null_fill"]').fill("-1");
    await run(page);
    assert.deepEqual(
      (await reportOf(page)).models.map((model) => [model.inputs[0].columns, model.null_fill]),
      [
        [order, -1],
        [order.toReversed(), -1],
      ],
    );
  },
);

inPage("a study file with a mistake holds up the run, until it is corrected on disk and added again", async (page) => {
  const folder = scratch();
  const files = saved({ "c.csv": cohort(), "s.yaml": "input:\n  wher: [ward=A]\n" }, folder);
  await choose(page, files);
  await counted(page, 60);
  assert.ok(await runButton(page).isDisabled());
  await choose(page, saved({ "s.yaml": "input:\n  where: [ward=A]\n" }, folder));
  await counted(page, 20);
  await choose(page, saved({ "c.csv": cohort(90) }, folder));
  await counted(page, 30);
});

inPage("a second file of the same name is asked about", async (page) => {
  await choose(page, saved({ "c.csv": cohort() }));
  await counted(page, 60);
  await choose(page, saved({ "c.csv": cohort(90) }));
  await press(page, "Keep both");
  await page.getByLabel("What set 2/c.csv is").selectOption("The cohort");
  await counted(page, 90);
});

inPage("an example and an earlier cohort leave nothing in the next one's report", async (page) => {
  await press(page, "Try an example");
  await resultsShown(page);
  await page.goBack();
  await choose(page, saved({ "c.csv": cohort() }));
  await counted(page, 60);
  await filter(page, "ward!=A,B");
  await mend(page, "Keep only rows where: ward!=A, ward!=B");
  await counted(page, 20);
  await press(page, "Remove c.csv");
  await choose(page, saved({ "d.csv": cohort(90) }));
  await run(page);
  const { study, n_samples, models } = await reportOf(page);
  assert.deepEqual([study.project, study.about, n_samples, models.length], [undefined, undefined, 90, 1]);
});

inPage("a double-click makes one run, during which the form is locked", async (page) => {
  await choose(page, saved({ "c.csv": cohort(30_000) }));
  await counted(page, "30,000");
  await runButton(page).dblclick();
  assert.ok(await page.getByLabel("Decision threshold").isDisabled());
  await resultsShown(page);
  await showTab(page, "Summary");
});

inPage("a wrong outcome column is pointed to, and scores up to 100 are asked about", async (page) => {
  await choose(page, saved({ "c.csv": cohort(60, 100) }));
  await press(page, "Yes: divide them by 100");
  await page.getByText("Are they risks in percent?").waitFor({ state: "hidden" });
  await press(page, "Remove outcome from Outcome column");
  await page.getByLabel("Outcome column", { exact: true }).selectOption("ward");
  await page
    .locator('[id="field-input.target_column-help"]')
    .getByText("Check that it is the outcome column")
    .waitFor();
});

inPage("a folder's other files are set aside", async (page) => {
  const [first] = saved({ "c.csv": cohort(), "README.md": "# Notes\n", "train.py": "import sklearn\n" });
  await page.getByLabel("Choose a folder").setInputFiles(dirname(first));
  await run(page);
});

inPage("a drop beside the box is taken, arrow keys choose nothing, and starting again asks first", async (page) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "c.csv"));
    return transfer;
  }, cohort());
  await page.locator("h1").dispatchEvent("drop", { dataTransfer });
  await counted(page, 60);
  const list = page.getByLabel("Subgroups", { exact: true });
  for (let i = 0; i < 4; i++) await list.press("ArrowDown");
  const chosen = page.getByRole("button", { name: /from Subgroups$/ });
  assert.equal(await chosen.count(), 0);
  await list.press("Enter");
  assert.equal(await chosen.getAttribute("aria-label"), "Remove ward from Subgroups");
  await press(page, "Start again");
  await press(page, "Keep working");
  await counted(page, 60);
  await press(page, "Start again");
  await press(page, "Discard and start again");
  await page.getByRole("button", { name: "Try an example" }).waitFor();
});

inPage(
  "a workbook's sheet is named, its kinds of event are asked about, and a new screen starts at its top",
  async (page) => {
    const scores = [
      ["patient_id", "risk"],
      ["a", 0.1],
      ["b", 0.4],
      ["c", 0.5],
      ["d", 0.9],
    ];
    const events = [
      ["patient_id", "kind", "outcome"],
      ["a", "Fall", 1],
      ["b", "Death", 1],
      ["d", "Death", 1],
    ];
    await page.setViewportSize({ width: 900, height: 500 });
    await page.mouse.wheel(0, 300);
    await page.waitForFunction(() => scrollY > 0);
    await choose(
      page,
      saved({
        "c.xlsx": workbook([
          { name: "Scores", rows: scores },
          { name: "Events", rows: events },
        ]),
      }),
    );
    await page.getByText("sheet “Scores”").waitFor();
    assert.equal(await page.evaluate(() => scrollY), 0);
    await page.getByText("Correct how the file was read").click();
    await page.getByLabel("Sheet of outcomes").selectOption("Events");
    await mend(page, "Outcome if not listed: 0");
    await page.getByLabel("Fall (1)").uncheck();
    await page.getByText(/2 \(50(\.0)?%\) with “1”/).waitFor();
  },
);

inPage("a policy file with a mistake holds up the run", async (page) => {
  const policy = JSON.stringify({ schema_version: "quality-policy/v1", metrc: { auroc: { min: 0.7 } } });
  await choose(page, saved({ "c.csv": cohort(), "gate.json": policy }));
  await page.getByText("metrc").first().waitFor();
  await runButton(page).click();
  await page.getByRole("button", { name: "Cancel" }).waitFor({ state: "hidden" });
  await page.locator(".run-bar").getByText("metrc").waitFor();
  assert.equal(await page.getByRole("navigation", { name: "Results" }).count(), 0);
});

inPage("a list of those who had the event is joined with one press", async (page) => {
  const scores = table("patient_id,risk", 40, (i) => `p${i},0.${1 + (i % 9)}`);
  await choose(page, saved({ "scores.csv": scores }));
  await choose(page, saved({ "deaths.csv": table("patient_id,date", 10, (i) => `p${3 * i},2024-03-1${i}`) }));
  await page.getByLabel("What deaths.csv is").selectOption({ label: "Outcomes, joined by ID" });
  await mend(page, "Anyone listed had the event");
  await page.getByText(/10 \(25(\.0)?%\) with “1”/).waitFor();
});
