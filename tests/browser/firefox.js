// Drives the page in Firefox. Under WebDriver it cannot save a download, so a download's content is read in the page.
import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";
import { fileOf, programOnPath } from "./support.js";

// Under WebDriver, and only there, Firefox 153 now and then never returns from `new Worker` inside a worker. A page of
// three lines shows it. So a visit that stalls is made again; one that gives a wrong number or a message is not.
const VISITS = 6;
class Stalled extends Error {}

function actionsOn(page) {
  const find = (selector, text) =>
    [...document.querySelectorAll(selector)].find((node) => node.textContent.includes(text) && !node.disabled);
  const on = async (selector, text, action) => {
    const found = `(${find})(${JSON.stringify(selector)}, ${JSON.stringify(text)})`;
    for (let tries = 0; tries < 300; tries++) {
      if (await page.evaluate(`Boolean(${found})`)) return page.evaluateHandle(`(${action})(${found})`);
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
    assert.equal(await page.evaluate(() => document.querySelector(".problem")?.textContent), undefined);
    throw new Stalled(`${selector} ${text} never came.`);
  };
  const type = (text) =>
    `(label) => { label.control.value = ${JSON.stringify(text)}; label.control.dispatchEvent(new Event("input")); }`;
  const save = (button) =>
    new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = () => {};
      URL.createObjectURL = (blob) => resolve(blob.text());
      button.click();
    });
  return {
    textOf: async (selector, text = "") => (await on(selector, text, (node) => node.textContent)).jsonValue(),
    click: (selector, text = "") => on(selector, text, (node) => node.click()),
    fill: (label, text) => on("label", label, type(text)),
    choose: async (label, ...files) => (await on("label", label, (node) => node.control)).uploadFile(...files),
    download: async (button, name) => fileOf(name, await (await on("button", button, save)).jsonValue()),
  };
}

export const launchFirefox = () =>
  puppeteer.launch({
    browser: "firefox",
    executablePath: programOnPath("firefox-esr", "firefox"),
    // Automation turns this off, and a user's Firefox has it on.
    extraPrefsFirefox: { "security.fileuri.strict_origin_policy": true },
    timeout: 120_000,
  });

/** Gives what `task` gives. It is handed a few actions on the page at `url`. */
export async function inFirefox(t, url, task) {
  for (let visit = 1; ; visit++) {
    const browser = await launchFirefox();
    try {
      const page = await browser.newPage();
      await page.goto(url, { timeout: 120_000 });
      return await task(actionsOn(page));
    } catch (error) {
      if (!(error instanceof Stalled) || visit === VISITS) throw error;
      t.diagnostic(`Visit ${visit} stalled: ${error.message}`);
    } finally {
      await browser.close();
    }
  }
}
