import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  choose,
  command,
  download,
  fileOf,
  launch,
  open,
  pageUrl,
  press,
  readJson,
  run,
  sample,
  showTab,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const openPool = () => open(browser, { url: `${pageUrl}#pool` });

async function checkAt(site, url) {
  const { page } = await open(browser, { url });
  await choose(page, [sample(`sites/${site}.csv`)]);
  await page.locator(".outline").waitFor();
  await run(page);
  await showTab(page, "Share");
  return page;
}

async function release(page) {
  await press(page, "Start a new ledger");
  assert.ok(await page.getByRole("button", { name: "Save the release" }).isDisabled());
  const ledger = await download(page, "Save the ledger");
  return { ledger, receipt: await download(page, "Save the release") };
}

test("a coordinator's study goes to three sites, and their releases to a forest plot", async () => {
  const { page, requests, errors } = await openPool();
  await page.getByText("Write one study for every site").click();
  await page.getByLabel("Decision threshold").fill("0.2");
  const url = pathToFileURL(await download(page, "Save this page with the study inside")).href;

  const files = [];
  for (const site of ["north", "east", "south"]) {
    const text = readFileSync((await release(await checkAt(site, url))).receipt, "utf8");
    assert.doesNotMatch(text, new RegExp(`${site}|patient_id`));
    files.push(fileOf(`${site}.json`, text));
  }
  await choose(page, files);
  await page.getByText("Valid.").nth(2).waitFor();
  await press(page, /^Pool$/);
  await page.getByRole("alert").filter({ hasText: "share no patients" }).waitFor();
  await page.getByLabel("No patient is counted at two sites").check();
  await press(page, /^Pool$/);
  const forest = page.locator(".forest", { hasText: "AUROC" }).first();
  await forest.waitFor();

  const out = fileOf("pooled.json", "");
  command("aggregate", ...files, "--assume-disjoint-sites", "--out", out);
  const { pooled } = readJson(out);
  assert.deepEqual(readJson(await download(page, "As JSON")).pooled, pooled);
  assert.match(
    await forest.innerText(),
    new RegExp(`north.*east.*south.*Pooled\\s+${pooled.auroc.estimate.toFixed(3)}`, "s"),
  );
  assert.deepEqual([requests, errors], [[], []]);
});

test("a changed result, or a corrupt ledger, releases nothing", async () => {
  const first = await checkAt("north", pageUrl);
  await press(first, "Build a policy");
  const { ledger } = await release(first);

  const second = await checkAt("east", pageUrl);
  await press(second, "Build a policy");
  for (const file of [fileOf("ledger.json", "{ cut"), ledger]) {
    await second.getByLabel("Choose your ledger").setInputFiles(file);
    await second
      .locator(".problem", {
        hasText: file === ledger ? /Nothing leaves.*review/ : /Nothing leaves.*Restore it/,
      })
      .waitFor();
    assert.equal(await second.getByRole("button", { name: "Save the release" }).count(), 0);
  }
  await second.getByLabel("Smallest cohort").fill("100000");
  await second.getByText("3. Record it in your ledger").waitFor({ state: "detached" });
});

test("a release signed in the page verifies in the command, and an altered one fails in the page", async () => {
  const site = await checkAt("west", pageUrl);
  await press(site, "Build a policy");
  const { receipt } = await release(site);

  const { page } = await openPool();
  await page.getByText("Make a key, or sign a release").click();
  await page.getByLabel("Signer", { exact: true }).fill("West");
  await page.getByLabel("Key name").fill("west-1");
  await press(page, "Make a key pair");
  const [key, store] = [await download(page, "Save the private key"), await download(page, "Save a trust store")];
  await page.getByLabel("Choose the receipt").setInputFiles(receipt);
  await page.getByLabel("Choose the private key").setInputFiles(key);
  const signed = await download(page, "Sign and save");
  assert.equal(
    JSON.parse(command("verify", signed, "--trust-store", store, "--require-trusted-signer", "--json")).signature_valid,
    true,
  );

  const altered = fileOf("altered.json", readFileSync(signed, "utf8").replace(/("n_samples":\s*)/, "$19"));
  await choose(page, [signed, altered, store]);
  await page.locator("li", { hasText: "signed.json" }).getByText("Valid.", { exact: true }).waitFor();
  await page.locator("li", { hasText: "altered.json" }).getByText("Not valid.").waitFor();
});
