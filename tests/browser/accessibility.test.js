import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  axeViolations,
  download,
  launch,
  open,
  overflowOf,
  pageUrl,
  press,
  resultsShown,
  sample,
  showTab,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const WIDE_LIGHT = {};
const NARROW_DARK = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
const ARRIVES_LATER = { "How good?": "text=Of 1,000 patients, ", Patients: "tbody tr", Share: "text=Build a policy" };

/** It runs in the page. A hash is longer than any word, and must break. */
function brokenWords() {
  const broken = [];
  for (const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
    const text = texts.currentNode;
    if (text.parentElement.closest("svg, pre, .unseen") || !text.parentElement.checkVisibility()) continue;
    for (const { 0: word, index } of text.data.matchAll(/\b\p{L}{2,20}\b/gu)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (range.getClientRects().length > 1) broken.push(word);
    }
  }
  return broken;
}

async function assertUsable(page, screen) {
  assert.deepEqual(await axeViolations(page), [], screen);
  assert.equal(await overflowOf(page), 0, `${screen} scrolls sideways`);
  assert.deepEqual(await page.evaluate(brokenWords), [], screen);
}

async function assertEveryTab(page) {
  for (const tab of await page.locator(".tabs a").allTextContents()) {
    await showTab(page, tab);
    await page.locator(".tabs [aria-current]", { hasText: tab }).waitFor();
    if (tab in ARRIVES_LATER && (tab !== "How good?" || (await page.getByLabel("Drag the threshold").count())))
      await page.locator(ARRIVES_LATER[tab]).first().waitFor();
    await assertUsable(page, tab);
  }
}

for (const [name, options] of Object.entries({ "wide and light": WIDE_LIGHT, "360 px and dark": NARROW_DARK })) {
  test(`checking a model has no axe violation, ${name}`, async () => {
    const { page, errors } = await open(browser, options);
    await assertUsable(page, "start");
    await press(page, "Try an example");
    await resultsShown(page);
    await page.getByRole("link", { name: "AUROC" }).first().click();
    await page.getByRole("dialog", { name: "AUROC" }).waitFor();
    await assertUsable(page, "a definition");
    await page.keyboard.press("Escape");
    await assertEveryTab(page);
    await press(page, "Build a policy");
    await press(page, "Start a new ledger");
    await page.getByText("4. Save the ledger").waitFor();
    await assertUsable(page, "sharing");
    const report = await download(page, "Download the report");

    await page.getByRole("link", { name: "Change the study" }).click();
    await page.locator(".outline").waitFor();
    await page.locator("details").evaluateAll((folds) => folds.map((fold) => fold.setAttribute("open", "")));
    await assertUsable(page, "the form");
    assert.deepEqual(errors, []);
    await assertUsable(
      (await open(browser, { ...options, url: pathToFileURL(report).href })).page,
      "the downloaded report",
    );
  });

  test(`pooling has no axe violation, ${name}`, async () => {
    const { page } = await open(browser, { ...options, url: `${pageUrl}#pool` });
    await page.locator("details").evaluateAll((folds) => folds.map((fold) => fold.setAttribute("open", "")));
    await assertUsable(page, "before");
    await press(page, "Try an example");
    await page.getByRole("heading", { name: "Where sex is F" }).waitFor();
    await assertUsable(page, "pooled");
  });
}

for (const example of ["Drift over two years", "Three classes", "Several labels", "A predicted number"]) {
  test(`the example "${example}" runs, and has no axe violation`, async () => {
    const { page, errors } = await open(browser, NARROW_DARK);
    await press(page, example);
    await resultsShown(page);
    await assertEveryTab(page);
    assert.deepEqual(errors, []);
  });
}

test("the whole job can be done by keyboard", async () => {
  const { page } = await open(browser);
  const tabTo = async (name) => {
    const focused = () =>
      page.evaluate(() =>
        (document.activeElement.labels?.[0] ?? document.activeElement).textContent.trim().slice(0, 40),
      );
    for (let presses = 0; presses < 80; presses++) {
      await page.keyboard.press("Tab");
      if (name.test(await focused())) return;
    }
    assert.fail(`Tab never reaches ${name}`);
  };
  const choosing = page.waitForEvent("filechooser");
  await tabTo(/^Choose files/);
  await page.keyboard.press("Space");
  await (await choosing).setFiles(sample("sites/north.csv"));
  await page.locator(".outline").waitFor();
  await tabTo(/^Decision threshold/);
  await page.keyboard.type("0.2");
  await tabTo(/^Run$/);
  await page.keyboard.press("Enter");
  await page.getByText("At a threshold of 0.2, finds").waitFor();
  await tabTo(/^Download the report/);
  const [saved] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  assert.equal(saved.suggestedFilename(), "evaluation.html");
});
