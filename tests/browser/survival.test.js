import assert from "node:assert/strict";
import { after, test } from "node:test";
import { followed, table } from "../engine/made-up.js";
import {
  axeViolations,
  choose,
  commandReport,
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

const [COHORT, MODEL] = ["kidney/cohort.csv", "kidney/kidney-failure.yaml"].map(sample);

test("follow-up is proposed, its endings are shown before the run, and the numbers are the command's", async () => {
  const { page, errors, requests } = await open(browser);
  const field = (label) => page.getByLabel(label, { exact: true });
  await choose(page, [COHORT, MODEL]);
  await page.getByRole("button", { name: "The event is “kidney failure”, and “died” competes" }).first().click();
  assert.deepEqual(
    [await field("Follow-up column").inputValue(), await field("Follow-up is in").inputValue()],
    ["follow_up_days", "days"],
  );
  await field("The model gives the risk by").fill("5 years");
  const flags =
    "--id-col patient_id --target status --time follow_up_days --time-unit days --horizon 5y --scan --class-labels alive";
  const expected = commandReport("evaluate", COHORT, "--model", MODEL, ...flags.split(" "), "kidney failure", "died");
  await page.locator(".endings", { hasText: `Censored early: ${expected.follow_up.censored_early} (` }).waitFor();
  assert.deepEqual(await axeViolations(page), []);
  await run(page);
  assert.deepEqual((await reportOf(page)).models, expected.models);
  await showTab(page, "How good?");
  await page.getByText("these are expected counts").first().waitFor();
  assert.match(await page.locator("figure.chart", { hasText: "Risk over time" }).innerText(), /Numbers at risk/);
  assert.deepEqual(await axeViolations(page), []);
  assert.deepEqual([errors, requests], [[], []]);
});

test("two values can mean censored, and a choice that is half made cannot be run", async () => {
  const rows = followed(400, undefined, ({ target }, i) => ({
    target: (target ? ["CV death", "Other death"] : ["Alive", "Lost"])[i % 2],
  }));
  const { page } = await open(browser);
  await choose(page, [fileOf("cohort.csv", table(rows))]);
  await page.getByLabel("The model gives the risk by").fill("10");
  const mean = (value, meaning) =>
    page
      .locator(".statuses")
      .getByLabel(new RegExp(`^${value}`))
      .selectOption(meaning);
  for (const [value, meaning] of [
    ["Lost", "censored"],
    ["Other death", "competing"],
    ["Alive", "censored"],
    ["CV death", "event"],
  ])
    await mean(value, meaning);
  const left = rows.filter(({ target, time }) => time < 10 && !target.endsWith("death")).length;
  await page.locator(".endings:not(.stale)", { hasText: `Censored early: ${left} (` }).waitFor();
  await mean("CV death", "competing");
  await page.locator(".run-bar .problem").waitFor();
});

test("proposed follow-up can be turned down, and the page then says what that risks", async () => {
  const { page } = await open(browser);
  await choose(page, [fileOf("cohort.csv", table(followed(200)))]);
  await press(page, /do not use follow-up/);
  await page.locator(".outline", { hasText: "as a binary task" }).waitFor();
  await page.getByText(/seems to have follow-up in column "time"/).waitFor();
});

test("the example says that it is made up, and fits a phone", async () => {
  const { page } = await open(browser, { viewport: { width: 375, height: 700 } });
  await press(page, "Risk by five years");
  await resultsShown(page);
  assert.match(await page.getByRole("heading", { level: 1 }).innerText(), /made-up/);
  await page.getByText(/Censoring is taken to be unrelated to risk/).waitFor();
  assert.equal(await overflowOf(page), 0);
});
