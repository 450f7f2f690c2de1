// Sites make keys and sign in the page, each in its own browser, and a coordinator pools what they send.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { inFirefox } from "./firefox.js";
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
  sample,
  scratch,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const POOL = `${pageUrl}#pool`;
const NAME = "evaluation_receipt.shareable.signed.json";
const policy = fileOf(
  "policy.json",
  JSON.stringify({ schema_version: "release-policy/v1", id: "p", enabled: true, require_privacy_audit: false }),
);

function releaseOf(site) {
  const folder = scratch();
  const flags = "--target outcome --prediction-column risk --threshold 0.2 --resamples 100".split(" ");
  command("evaluate", sample(`sites/${site}.csv`), ...flags, "--release-policy", policy, "--output-dir", folder);
  return join(folder, "evaluation_receipt.shareable.json");
}

// Every site gives its key the same name, as sites that do not confer will.
async function makeKey(page, signer) {
  await page.getByText("Make a key, or sign a release").click();
  await page.getByLabel("Signer", { exact: true }).fill(signer);
  await page.getByLabel("Key name").fill("key-1");
  await press(page, "Make a key pair");
  return { key: await download(page, "Save the private key"), store: await download(page, "Save a trust store") };
}

async function signInChromium(site) {
  const { page } = await open(browser, { url: POOL });
  const { key, store } = await makeKey(page, site);
  await page.getByLabel("Choose the receipt").setInputFiles(releaseOf(site));
  await page.getByLabel("Choose the private key").setInputFiles(key);
  return [await download(page, "Sign and save"), store];
}

const signInFirefox = (t, site) =>
  inFirefox(t, POOL, async ({ click, fill, choose, download }) => {
    await click("summary", "Make a key");
    await fill("Signer", site);
    await fill("Key name", "key-1");
    await click("button", "Make a key pair");
    const [key, store] = [
      await download("Save the private key", "key.pem"),
      await download("Save a trust store", "key-1.trust-store.json"),
    ];
    await choose("Choose the receipt", releaseOf(site));
    await choose("Choose the private key", key);
    return [await download("Sign and save", NAME), store];
  });

test("releases signed in Chromium and in Firefox are pooled in both, with each signer shown", async (t) => {
  const sent = [await signInChromium("north"), await signInFirefox(t, "south"), await signInChromium("east")];
  const out = fileOf("pooled.json", "");
  const stores = sent.flatMap(([, store]) => ["--trust-store", store]);
  command(
    "aggregate",
    ...sent.map(([receipt]) => receipt),
    ...stores,
    "--require-trusted-signer",
    "--assume-disjoint-sites",
    "--out",
    out,
  );
  const SIGNERS = /north\s*1,500\s*signed by north\s*south.*signed by south\s*east.*signed by east/s;

  const { page, errors } = await open(browser, { url: POOL });
  await choose(page, sent.flat());
  await page.getByText("The signer is east.").waitFor();
  await page.getByLabel("No patient is counted at two sites").check();
  await page.getByLabel("Require a trusted signer").check();
  await press(page, /^Pool$/);
  assert.match(await page.getByRole("table", { name: "The releases" }).innerText(), SIGNERS);
  assert.deepEqual([readJson(await download(page, "As JSON")).pooled, errors], [readJson(out).pooled, []]);

  const saved = await inFirefox(t, POOL, async ({ choose, click, textOf, download }) => {
    await choose("Choose files", ...sent.flat());
    await textOf(".verdict", "The signer is east.");
    for (const label of ["No patient is counted", "Require a trusted signer"]) await click("label", label);
    await click("button.primary", "Pool");
    assert.match(await textOf("table", "The releases"), SIGNERS);
    return download("As JSON", "aggregate.json");
  });
  assert.deepEqual(readJson(saved).pooled, readJson(out).pooled);
});

test("a key pair and the study form outlast a visit elsewhere, and a second pair is asked about", async () => {
  const { page } = await open(browser, { url: POOL });
  const { store } = await makeKey(page, "north");
  await page.getByText("Write one study for every site").click();
  await page.getByLabel("Subgroups to share").fill("sex");
  await page.getByLabel("Its approved labels").fill("F, M");
  await page.getByLabel("Decision threshold").fill("20");
  for (const name of ["Lessons", "Pool sites"]) await page.getByRole("link", { name }).click();
  assert.deepEqual(
    await page
      .locator(".chips li")
      .allInnerTexts()
      .then((chips) => chips.map((chip) => chip[0])),
    ["F", "M"],
  );
  await press(page, "Save this page with the study inside");
  await page.getByRole("alert").filter({ hasText: "is 20, but risks lie between 0 and 1" }).waitFor();
  await press(page, "Make a key pair");
  await press(page, "Keep this pair");
  assert.deepEqual(readJson(await download(page, "Save a trust store")), readJson(store));
});

test("a browser without Ed25519 says so, and calls no receipt forged", async () => {
  const sent = await signInChromium("north");
  const { page } = await open(browser, { url: POOL });
  await choose(page, [sent[0]]);
  await page.getByText("was not checked").waitFor();
  for (const worker of page.workers())
    await worker.evaluate(() => {
      crypto.subtle.importKey = () => Promise.reject(new DOMException("Unrecognized name", "NotSupportedError"));
    });
  await choose(page, [sent[1]]);
  await page.getByRole("alert").filter({ hasText: "lacks Ed25519" }).waitFor();
  assert.equal(await page.getByText("Not valid.").count(), 0);
});
