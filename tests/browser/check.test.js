// The main job, from a file:// page, as a user does it.
import assert from "node:assert/strict";
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  choose,
  command,
  commandReport,
  download,
  fileOf,
  launch,
  open,
  press,
  reportOf,
  resultsShown,
  root,
  run,
  sample,
  scratch,
  showTab,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const [cohort, logistic, forest, contract] = ["cohort.csv", "logistic.onnx", "forest.onnx", "metadata.json"].map(
  (name) => sample(`breast/${name}`),
);
const model = (name) => join(root, "tests/fixtures/models", name);
const outlined = (page, text) => page.locator(".outline", { hasText: text }).waitFor();
const refused = (page, text) => page.locator(".run-bar .problem", { hasText: text }).waitFor();
const field = (page, label) => page.getByLabel(label, { exact: true });

function newBundle() {
  const bundle = join(scratch(), "bundle");
  command(
    "simulate",
    "--input",
    cohort,
    "--output",
    bundle,
    ..."--id-col patient_id --target malignant --feature radius".split(" "),
  );
  return bundle;
}

test("the page gives the command's numbers, asks the network for nothing and stores nothing", async () => {
  const { page, requests, errors } = await open(browser);
  await choose(page, [cohort, logistic, forest, contract]);
  await outlined(page, "285 rows");
  await field(page, "Decision threshold").fill("0.3");
  await field(page, "Input to stress").selectOption("concavity");
  await run(page);

  const html = readFileSync(await download(page, "Download the report"), "utf8");
  const report = await reportOf(page);
  const expected = commandReport(
    "evaluate",
    cohort,
    "--model",
    logistic,
    "--model",
    forest,
    "--id-col",
    "patient_id",
    "--target",
    "malignant",
    "--threshold",
    "0.3",
    "--feature",
    "concavity",
    "--scan",
  );
  assert.deepEqual(report.models, expected.models);
  assert.deepEqual(report.comparisons, expected.comparisons);
  assert.ok(html.includes(expected.models[1].metrics.auroc.estimate.toFixed(3)));
  assert.doesNotMatch(html, /<script|B093/);
  const predictions = readFileSync(await download(page, "Predictions as CSV"), "utf8");
  assert.match(predictions.split("\n")[0], /all_agree/);

  const stored = await page.evaluate(async () => [
    localStorage.length,
    sessionStorage.length,
    (await indexedDB.databases()).length,
    document.cookie.length,
  ]);
  assert.deepEqual(stored, [0, 0, 0, 0]);
  assert.deepEqual([requests, errors], [[], []]);
});

test("a saved study opens again, in the page and in the command, with the same numbers", async () => {
  const { page } = await open(browser);
  await press(page, "Try an example");
  await resultsShown(page);
  const first = await reportOf(page);
  const folder = scratch();
  const study = await download(page, "Save the study", folder);

  const again = await open(browser);
  await choose(again.page, [study]);
  await again.page.getByText("The study needs this file").first().waitFor();
  await choose(again.page, [forest, cohort, contract, logistic]);
  await outlined(again.page, "285 rows");
  await run(again.page);
  assert.deepEqual((await reportOf(again.page)).models, first.models);

  cpSync(sample("breast"), folder, { recursive: true });
  assert.deepEqual(commandReport("run", study).models, first.models);
});

test("a study that names its cohort gets no guessed column, so it gives the command's numbers", async () => {
  const rows = Array.from({ length: 60 }, (_, i) => `p${(i * 7) % 60},${Number(i % 3 === 0)},${((i * 11) % 50) / 50}`);
  const table = fileOf("visits.csv", ["patient_id,target,prediction", ...rows].join("\n"));
  const study = fileOf("study.json", JSON.stringify({ schema_version: "wardcheck-study/v1", input: { path: table } }));
  const { page } = await open(browser);
  await choose(page, [study, table]);
  await outlined(page, "60 rows");
  await run(page);
  assert.deepEqual((await reportOf(page)).models, commandReport("run", study).models);
});

test("a refusal shows beside its cause and loses nothing", async () => {
  const { page } = await open(browser);
  await choose(page, [cohort, logistic, contract]);
  await outlined(page, "285 rows");
  await field(page, "Decision threshold").fill("0.25");
  await page.getByText("Which rows to keep").click();
  await field(page, "Keep only rows where").fill("girth>3");
  await page.keyboard.press("Enter");
  await page
    .locator(".field", { hasText: "Keep only rows where" })
    .getByRole("alert")
    .filter({ hasText: "girth" })
    .waitFor();
  await press(page, /^Run$/);
  await refused(page, "girth");
  assert.equal(await field(page, "Decision threshold").inputValue(), "0.25");
  await press(page, "Remove girth>3");
  await run(page);
  assert.deepEqual((await reportOf(page)).models[0].thresholds, [0.25]);
});

test("a cut-off model, Parquet file or workbook gives a message, and a good file then runs", async () => {
  const { page, errors } = await open(browser);
  const bundle = newBundle();
  const damaged = [
    ["cut.parquet", readFileSync(join(bundle, "clean/clean.parquet")).subarray(0, 900)],
    ["cut.xlsx", Buffer.from("PK\x03\x04\x14\0\0\0\x08\0 and then it stops", "latin1")],
  ];
  for (const [name, bytes] of damaged) {
    await choose(page, [fileOf(name, bytes)]);
    await page.locator(".problem", { hasText: name }).first().waitFor();
    await press(page, `Remove ${name}`);
  }
  await choose(page, [cohort, contract, fileOf("cut.onnx", readFileSync(forest).subarray(0, 5000))]);
  await refused(page, "cut.onnx");
  await press(page, "Remove cut.onnx");
  await choose(page, [logistic]);
  await outlined(page, "285 rows");
  await run(page);
  assert.deepEqual(
    (await reportOf(page)).models.map(({ name }) => name),
    ["logistic"],
  );
  assert.deepEqual(errors, []);
});

test("a model with its weights in a side file takes a pasted list of inputs", async () => {
  const { settings } = JSON.parse(readFileSync(model("corpus.json"), "utf8")).find(
    (one) => one.model === "network_side_file.onnx",
  );
  const { page } = await open(browser);
  await choose(page, [model("cohort.csv"), model("network_side_file.onnx"), model("network_side_file.onnx.data")]);
  await page.getByText("A model's weights").waitFor();
  await page.locator(".model").getByLabel("Input columns, typed").fill(settings.features.join(", "));
  await page.keyboard.press("Enter");
  await press(page, /^Run$/);
  await refused(page, "answered NaN");
  await press(page, "Or run without the scan");
  await resultsShown(page);
  assert.deepEqual((await reportOf(page)).models[0].inputs[0].columns, settings.features);
});

test("a second table holds the run until the user says what it is", async () => {
  const { page } = await open(browser);
  await choose(page, [sample("sites/north.csv")]);
  await outlined(page, "rows");
  await choose(page, [sample("sites/east.csv")]);
  await page.getByText("Say what east.csv is").waitFor();
  assert.ok(await page.getByRole("button", { name: /^Run$/ }).isDisabled());
  await page.getByLabel("What east.csv is").selectOption("The cohort");
  await press(page, "Remove north.csv");
  await run(page);
  assert.equal((await reportOf(page)).cohort.file, "east.csv");
});

test("a bundle's folder opens, and scores as the command scores it", async () => {
  const bundle = newBundle();
  const expected = JSON.parse(command("evaluate", "jitter", "--sim-root", bundle, "--model", logistic));
  const { page } = await open(browser);
  await page.getByLabel("Choose a folder").setInputFiles(bundle);
  await page.getByText("Bundle of perturbed rows").waitFor();
  await choose(page, [logistic, contract]);
  await outlined(page, "285 rows");
  await run(page);
  const { estimate } = (await reportOf(page)).models[0].stress.jitter_stability;
  assert.ok(JSON.stringify(expected).includes(String(estimate).slice(0, 8)), `${estimate} is not in Pasteur's result`);
});

test("markup in names and cells stays text on every screen", async () => {
  const markup = "<img src=x onerror=alert(1)><u>";
  const rows = Array.from(
    { length: 60 },
    (_, i) => `${markup}${i},${i % 3 === 0 ? 1 : 0},${(i % 10) / 10 + 0.05},${markup}${i % 2}`,
  );
  const { page, errors } = await open(browser);
  const planted = () => page.locator("#app img, #app u").count();
  await choose(page, [fileOf("<u>cohort.csv", [`id,outcome,risk ${markup},ward ${markup}`, ...rows].join("\n"))]);
  await outlined(page, "60 rows");
  await field(page, "Subgroups").selectOption(`ward ${markup}`);
  assert.equal(await planted(), 0);
  await run(page);
  for (const tab of ["Summary", "How good?", "Methods", "Patients"]) {
    await showTab(page, tab);
    await page.locator(".tabs [aria-current]", { hasText: tab }).waitFor();
    await page.locator("section").getByText(markup).first().waitFor({ state: "attached" });
    assert.equal(await planted(), 0, tab);
  }
  assert.deepEqual(errors, []);
});

test("the explorer counts patients at a threshold, and the list sorts them", async () => {
  const rows = ["a,1,0.9", "b,1,0.6", "c,0,0.7", "d,1,0.3", "e,0,0.2", "f,0,0.1", "g,0,0.4", "h,0,0.05"];
  const { page } = await open(browser);
  await choose(page, [fileOf("few.csv", ["id,outcome,risk", ...rows].join("\n"))]);
  await outlined(page, "8 rows");
  await run(page);
  await showTab(page, "How good?");
  await page.getByLabel("Drag the threshold").fill("0.5");
  await page.getByText("375 are flagged, 250 of them rightly, and 125 with the event are missed").waitFor();
  await page.getByLabel("or sensitivity").fill("100");
  await page.getByText("625 are flagged, 375 of them rightly, and 0 with").waitFor();
  await showTab(page, "Patients");
  await page.getByText("1 to 8 of 8").waitFor();
  assert.deepEqual(await page.locator("tbody th").allTextContents(), [..."acbgdefh"]);
  await press(page, /^Patient/);
  await page.locator("tbody tr:nth-child(2) th", { hasText: "b" }).waitFor();
});

test("a run can be cancelled, and the next one finishes", async () => {
  const path = join(scratch(), "large.csv");
  const rows = Array.from(
    { length: 100_000 },
    (_, i) => `${i},${i % 7 === 0 ? 1 : 0},${((i * 7919) % 9973) / 10_000 + 0.001}`,
  );
  writeFileSync(path, ["id,outcome,risk", ...rows].join("\n"));
  const { page, errors } = await open(browser);
  await choose(page, [path]);
  await outlined(page, "100,000 rows");
  await page.getByText("Other settings").click();
  await page.locator("summary", { hasText: "Intervals" }).click();
  await field(page, "Resamples").fill("100000");
  await press(page, /^Run$/);
  await page.locator(".working", { hasText: /interval|resampl/i }).waitFor();
  await press(page, "Cancel");
  await field(page, "Resamples").fill("100");
  await run(page);
  assert.equal((await reportOf(page)).study.uncertainty.resamples, 100);
  assert.deepEqual(errors, []);
});

test("the page is at most 8 MB, and saves an exact copy of itself", async () => {
  const built = join(root, "dist/wardcheck.html");
  assert.ok(statSync(built).size <= 8_000_000);
  const { page } = await open(browser);
  await press(page, "Try an example");
  await resultsShown(page);
  assert.ok(readFileSync(await download(page, "Download this page")).equals(readFileSync(built)));
});
