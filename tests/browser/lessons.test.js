import assert from "node:assert/strict";
import { after, test } from "node:test";
import { axeViolations, launch, open, overflowOf, pageUrl } from "./support.js";

const IDS =
  "auc calibration net-benefit precision f1 mean-error missing-lab noise walking r2 case-mix bootstrap small-cells after-onset crying-wolf censoring".split(
    " ",
  );
const browser = await launch();
after(() => browser.close());

const openLesson = (id, options) => open(browser, { url: `${pageUrl}#lessons/${id}`, ...options });

async function sentence(page) {
  await page.locator(".lesson-bench[data-settled=true]").waitFor();
  return (await page.locator(".lesson-result").textContent()).replace(/\s+/g, " ");
}

async function goTo(page, id) {
  await page.goto(`${pageUrl}#lessons/${id}`);
  await page.getByText(`Lesson ${IDS.indexOf(id) + 1} of ${IDS.length}`).waitFor();
  await sentence(page);
}

async function slide(page, label, ...keys) {
  for (const key of keys) await page.getByRole("slider", { name: label }).press(key);
  return sentence(page);
}

test("the index leads through all the lessons by keyboard, and each control moves its sentence and figures", async () => {
  const { page, requests, errors } = await openLesson("no-such-lesson");
  const links = page.locator(".lesson-index a");
  await links.first().waitFor();
  assert.deepEqual(
    await links.evaluateAll((all) => all.map(({ hash }) => hash)),
    IDS.map((id) => `#lessons/${id}`),
  );
  await links.first().press("Enter");
  for (const [place, id] of IDS.entries()) {
    await page.getByText(`Lesson ${place + 1} of ${IDS.length}`).waitFor();
    await sentence(page);
    assert.equal(await page.title(), `${await page.locator("h1").textContent()} · Wardcheck`);
    for (const slider of [0, 1]) {
      await page.keyboard.press("Tab");
      assert.ok(
        await page
          .getByRole("slider")
          .nth(slider)
          .evaluate((input) => input === document.activeElement),
        id,
      );
      const ends = [];
      for (const key of ["End", "Home", "ArrowRight"]) {
        await page.keyboard.press(key);
        ends.push([await sentence(page), await page.locator(".lesson-figures").innerHTML()]);
        assert.doesNotMatch(ends.at(-1).join(), /NaN|undefined|null/, id);
      }
      assert.notEqual(ends[0][0], ends[1][0], `${id}: the sentence`);
      assert.notEqual(ends[0][1], ends[1][1], `${id}: the figures`);
    }
    const answer = page.locator(".lesson-question details p");
    assert.ok(await answer.isHidden());
    await page.getByText("Show the answer").press("Enter");
    assert.ok(await answer.isVisible());
    if (place < IDS.length - 1) await page.getByRole("link", { name: /^Next/ }).press("Enter");
  }
  assert.deepEqual([requests, errors], [[], []]);
});

test("the sentences say what the answers promise", async () => {
  const { page } = await openLesson("auc");
  assert.match(await slide(page, "The score runs", "Home"), /gets 0 right, ties 100 and gets 0 wrong.* = 0\.500/);
  await goTo(page, "net-benefit");
  assert.match(await sentence(page), /worth 4 false alarms.*Using the model is best/);
  await slide(page, "odds", "End");
  assert.match(await slide(page, "Flag at", "End"), /no better than treating no one/);
  await goTo(page, "walking");
  assert.match(await slide(page, "Flag at", "End"), /Pair 1 never flips.* is 1\.000, and 100% never flip/);
  await goTo(page, "r2");
  assert.match(await slide(page, "no glucose", "End"), /0\.0% and 0\.0%/);
  await goTo(page, "case-mix");
  assert.match(await sentence(page), /total is steady.*ICU is worse/);
  await slide(page, "Errors in the ICU", "Home");
  assert.match(await slide(page, "Patients in the ICU", "End"), /total is worse.*ICU is steady.*ward is steady/);
  await goTo(page, "small-cells");
  assert.match(await sentence(page), /subtraction shows that 1 of 3 relapsed.*withhold all three/);
  assert.match(await slide(page, "Island clinic", "End"), /60 of 180 relapsed.*release each clinic’s results/);
});

test("a dragged slider keeps its figures, and ends on the answer for its last position", async () => {
  const { page } = await openLesson("bootstrap");
  await sentence(page);
  const figuresShown = await page.getByRole("slider", { name: "Patients in the study" }).evaluate(async (input) => {
    const counts = [];
    for (const position of [5, 0, 4, 1, 3, 2]) {
      input.value = position;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve));
      counts.push(document.querySelectorAll(".lesson-figures figure").length);
    }
    return counts;
  });
  assert.deepEqual(figuresShown, [2, 2, 2, 2, 2, 2]);
  assert.match(await sentence(page), /With 400 patients and 40 events/);
});

for (const [screen, options] of Object.entries({
  "a projector": { viewport: { width: 1280, height: 720 } },
  "a phone in dark mode": { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
})) {
  test(`every lesson is accessible and fits ${screen}`, async () => {
    const { page } = await openLesson("", options);
    await page.getByRole("heading", { level: 1, name: "Lessons" }).waitFor();
    assert.deepEqual(await axeViolations(page), []);
    for (const id of IDS) {
      await goTo(page, id);
      if (options.viewport.width > 1000) {
        const { y, height } = await page.locator(".lesson-bench").boundingBox();
        assert.ok(y + height <= 720, `${id}: the controls and figures need scrolling`);
      }
      await page.locator(".lessons details").evaluateAll((folds) => {
        for (const fold of folds) fold.open = true;
      });
      assert.deepEqual(await axeViolations(page), [], id);
      assert.equal(await overflowOf(page), 0, id);
    }
  });
}
