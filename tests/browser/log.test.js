import assert from "node:assert/strict";
import { after, test } from "node:test";
import { logFiles } from "../engine/logs.js";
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

const [SCORES, EVENTS] = ["log/scores.csv", "log/events.csv"].map(sample);
const FLAGS =
  "--id-col stay_id --prediction-column risk --score-time scored_at --event-time recorded_at --event-where event=Sepsis --window 12h --min-lead 1h";
const byCommand = (threshold) =>
  commandReport("evaluate", SCORES, "--events", EVENTS, "--threshold", threshold, ...FLAGS.split(" "));

test("the two raw files lead to the command's numbers, and the explorer moves the alerts", async () => {
  const { page, errors, requests } = await open(browser);
  const field = (label) => page.getByLabel(label, { exact: true });
  await choose(page, [EVENTS, SCORES]);
  await page.locator(".window").waitFor();
  assert.equal(await page.getByLabel("What events.csv is").inputValue(), "input.events_path");
  assert.deepEqual(
    [await field("Time of each score").inputValue(), await field("Time of each event").inputValue()],
    ["scored_at", "recorded_at"],
  );
  for (const kind of [/Antibiotics/, /Fall/]) await page.getByLabel(kind).uncheck();
  await field("Window").fill("12");
  await page.getByRole("button", { name: "Window: 12h" }).first().click();
  await field("Least lead time").fill("1h");
  await field("Decision threshold").fill("0.15");

  const expected = byCommand("0.15");
  const { event, after_event } = expected.cohort.timeline.window.scores;
  await page.locator(".window .timely", { hasText: `13 hours to 1 hour before${event} scores` }).waitFor();
  assert.match(
    await page.locator(".window .late").innerText(),
    new RegExp(`${after_event.toLocaleString("en")} scores left out`),
  );
  assert.deepEqual(await axeViolations(page), []);
  await run(page);
  assert.deepEqual((await reportOf(page)).models, expected.models);

  await showTab(page, "Alerts");
  await page.getByRole("spinbutton", { name: "Threshold" }).fill("0.3");
  const { n, events_caught, events } = byCommand("0.3").models[0].alerts;
  await page
    .getByRole("status")
    .getByText(new RegExp(`0.3, .* caught ${events_caught} of ${events} events.* raised ${n} alerts`))
    .waitFor();
  assert.equal(await page.locator("figure.chart").count(), 3);
  assert.deepEqual(await axeViolations(page), []);
  assert.deepEqual([errors, requests], [[], []]);
});

test("a log alone is mended with one press, and takes its events later", async () => {
  const files = Object.entries(logFiles()).map(([name, text]) => fileOf(name, text.replace("stay", "stay_id")));
  const { page } = await open(browser);
  await choose(page, files.slice(0, 1));
  await page.getByRole("button", { name: "Time of each score: scored" }).first().click();
  await choose(page, files.slice(1));
  await page.locator(".outline", { hasText: "11 scores of 3 stays" }).waitFor();
});

test("the example says that it is made up, and fits a phone", async () => {
  const { page } = await open(browser, { viewport: { width: 375, height: 700 } });
  await press(page, "Alerts from a score log");
  await resultsShown(page);
  assert.match(await page.getByRole("heading", { level: 1 }).innerText(), /made-up/);
  await page.getByText(/finds [\d.]+% of scores with the outcome/).waitFor();
  await showTab(page, "Alerts");
  await page.locator("figure.chart").first().waitFor();
  assert.equal(await overflowOf(page), 0);
});
