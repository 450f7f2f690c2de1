import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { commandReport, pageUrl, programOnPath, sample } from "./support.js";

const [cohort, forest, contract] = ["cohort.csv", "forest.onnx", "metadata.json"].map((name) =>
  sample(`breast/${name}`),
);

// Under WebDriver, and only there, Firefox 153 now and then never returns from `new Worker` inside a worker. A page of
// three lines shows it. So a visit that stalls is made again; one that gives a wrong number or a message is not.
const VISITS = 6;
class Stalled extends Error {}

async function reportFromFirefox(t) {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: programOnPath("firefox-esr", "firefox"),
    // Automation turns this off, and a user's Firefox has it on.
    extraPrefsFirefox: { "security.fileuri.strict_origin_policy": true },
    timeout: 120_000,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pageUrl, { timeout: 120_000 });
  const shown = async (selector) => {
    for (let tries = 0; tries < 300; tries++) {
      if (await page.evaluate((wanted) => document.querySelector(wanted) !== null, selector)) return;
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
    assert.equal(await page.evaluate(() => document.querySelector(".problem")?.textContent), undefined);
    throw new Stalled(`${selector} never came.`);
  };
  const click = async (selector) => {
    await shown(selector);
    await page.evaluate((wanted) => document.querySelector(wanted).click(), selector);
  };

  await (await page.evaluateHandle(() => document.querySelector("input[type=file]"))).uploadFile(
    cohort,
    forest,
    contract,
  );
  await shown(".outline");
  await click(".run-bar .primary");
  await click('a[href="#downloads"]');
  await shown("section .download");
  return page.evaluate(
    () =>
      new Promise((resolve) => {
        URL.createObjectURL = (blob) => {
          resolve(blob.text());
          return "#downloads";
        };
        [...document.querySelectorAll("button")]
          .find(({ textContent }) => textContent.includes("Report as JSON"))
          .click();
      }),
  );
}

test("Firefox does the main job from a file, with the command's numbers", async (t) => {
  let saved;
  for (let visit = 1; saved === undefined; visit++) {
    saved = await reportFromFirefox(t).catch((error) => {
      if (!(error instanceof Stalled) || visit === VISITS) throw error;
      t.diagnostic(`Visit ${visit} stalled: ${error.message}`);
    });
  }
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
  assert.deepEqual(JSON.parse(saved).models, expected.models);
});
