// Prints the brief and the report to PDF in both browsers, and reads the text back.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { expit, patients, table } from "../engine/made-up.js";
import { launchFirefox } from "./firefox.js";
import { axeViolations, command, fileOf, launch, open, programOnPath, sample, scratch } from "./support.js";

const [chromium, firefox] = await Promise.all([launch(), launchFirefox()]);
after(() => Promise.all([chromium.close(), firefox.close()]));

/** Gives each page's width and words, in points. */
async function printed(page, format) {
  const pdf = fileOf("printed.pdf", await page.pdf({ format, timeout: 0 }));
  const xml = execFileSync(programOnPath("pdftotext"), ["-bbox", pdf, "-"], { encoding: "utf8", maxBuffer: 1e9 });
  const word = /yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</g;
  return xml
    .split("<page ")
    .slice(1)
    .map((sheet) => ({
      width: Number(/width="(.*?)"/.exec(sheet)[1]),
      words: [...sheet.matchAll(word)].map(([, top, right, bottom, text]) => ({
        top: +top,
        right: +right,
        bottom: +bottom,
        text,
      })),
    }));
}

function lastLine({ words }) {
  const foot = Math.max(...words.map(({ bottom }) => bottom));
  return words
    .filter(({ bottom }) => bottom > foot - 2)
    .map(({ text }) => text)
    .join(" ");
}

const numbersIn = (text) => text.match(/\d+\.\d+/g) ?? [];

async function checkReport(page, titleHeight) {
  const sheets = await printed(page, "a4");
  const pastMargin = sheets.flatMap(({ width, words }) => words.filter(({ right }) => right > width - 30));
  assert.deepEqual(pastMargin, []);
  const [{ top, bottom }] = sheets[0].words;
  assert.ok(Math.abs(bottom - top - titleHeight) < 0.2, "the report is shrunk to fit");

  const texts = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
  const headings = await texts("h2, h3");
  assert.deepEqual(
    sheets.map(lastLine).filter((line) => headings.includes(line)),
    [],
  );

  const onPaper = Map.groupBy(
    sheets.flatMap(({ words }) => words.flatMap(({ text }) => numbersIn(text))),
    String,
  );
  const inTables = Map.groupBy((await texts(".grid td:not(.values td, :has(svg))")).flatMap(numbersIn), String);
  assert.ok(inTables.size > 10);
  const lost = [...inTables].filter(([number, all]) => (onPaper.get(number)?.length ?? 0) < all.length);
  assert.deepEqual(lost, []);
}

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
  "one model": [...committee(1), "--threshold-table", "0.1", "0.2", "0.4"],
  "two models": committee(2),
  "three models": committee(3),
  "eight models": [...committee(8), "--threshold-table", "0.1", "0.4"],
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
  test(`with ${name}, the brief prints on two pages, and the report loses no number and strands no heading`, async () => {
    const folder = scratch();
    try {
      command("evaluate", ...words, "--resamples", "60", "--output-dir", folder);
    } catch (error) {
      assert.equal(error.status, 1, error.message);
    }
    const at = (file) => pathToFileURL(join(folder, file)).href;
    const { page: inChromium } = await open(chromium, { url: at("evaluation_brief.html") });
    assert.deepEqual(await axeViolations(inChromium), []);
    for (const page of [inChromium, await firefox.newPage()]) {
      await page.goto(at("evaluation_brief.html"), { timeout: 0 });
      const [a4, letter] = [await printed(page, "a4"), await printed(page, "letter")];
      assert.ok(a4.length <= 2 && letter.length <= 2, `${a4.length} pages of A4 and ${letter.length} of Letter`);
      await page.goto(at("evaluation.html"), { timeout: 0 });
      await checkReport(page, a4[0].words[0].bottom - a4[0].words[0].top);
    }
  });
}
