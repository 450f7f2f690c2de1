import assert from "node:assert/strict";
import { createHash, createPublicKey, verify } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { describe, test } from "node:test";
import { assertNear, parseCsv, sample, workplace } from "./support.js";

const SITES = ["north", "south", "east"];
const POLICY = { schema_version: "release-policy/v1", id: "study-1", enabled: true, require_privacy_audit: false };
const shared = (site) => `${site}/evaluation_receipt.shareable.json`;

const place = workplace({ "policy.json": POLICY });
for (const site of SITES) {
  place.write(`${site}.csv`, readFileSync(sample(`sites/${site}.csv`)));
  await place.wardcheck(
    0,
    `evaluate ${site}.csv --target outcome --prediction-column risk --threshold 0.2 --resamples 100 --release-policy policy.json --output-dir ${site}`,
  );
}
const keys = JSON.parse((await place.wardcheck(0, "keygen --out keys/north")).stdout);
await place.wardcheck(0, "keygen --out keys/other");
const signing = (key, out) =>
  `sign ${shared("north")} --private-key keys/${key}.private.pem --signer-id north --key-id north --out ${out}`;
await place.wardcheck(0, signing("north", "signed.json"));
await place.wardcheck(0, signing("other", "forged.json"));
await place.wardcheck(0, signing("north", "second.json").replace(shared("north"), shared("east")));
place.write("other-policy.json", { ...POLICY, id: "study-2" });
await place.wardcheck(
  0,
  "evaluate north.csv --target outcome --prediction-column risk --threshold 0.2 --resamples 50 --release-policy other-policy.json --output-dir again",
);
for (const [name, change] of Object.entries({
  trust: {},
  pem: { public_key: place.text("keys/north.public.pem") },
  namesake: { signer_id: "elsewhere", public_key: place.text("keys/other.public.pem") },
  revoked: { revoked: true },
  expired: { expires_at: "2020-01-01" },
}))
  place.write(`${name}.json`, {
    schema_version: "receipt-trust-store/v1",
    keys: { north: { ...keys.north, ...change } },
  });

const altered = (text) => text.replace(/"n_samples": 1500/, '"n_samples": 1501');

/** As Python's json.dumps with sorted keys. Numbers keep their spelling, so they are held aside as text. */
function payloadOf(text) {
  const { integrity, ...rest } = JSON.parse(text.replace(/(: )(-?\d[\d.e+-]*)(,?)$/gm, '$1"number $2"$3'));
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify(rest, sorted).replace(/"number ([^"]+)"/g, "$1");
}

const digestOf = (text) => createHash("sha256").update(payloadOf(text)).digest("hex");
const signed = place.text("signed.json");
place.write("altered.json", altered(signed));
place.write("rehashed.json", altered(signed).replace(digestOf(signed), digestOf(altered(signed))));

describe("receipts", { concurrency: 2 }, () => {
  const VERDICTS = [
    ["north/evaluation_receipt.json", "unsigned", true, null],
    ["signed.json", "signature_not_checked", true, null],
    ["signed.json --trust-store trust.json --require-trusted-signer", "trusted_signer", true, true],
    ["altered.json", "hash_mismatch", false, null],
    ["rehashed.json --trust-store trust.json", "signature_invalid", false, false],
    ["forged.json --trust-store trust.json", "signature_invalid", false, false],
    ["signed.json --trust-store namesake.json --trust-store trust.json", "trusted_signer", true, true],
    ["signed.json --trust-store trust.json --trust-store revoked.json", "key_revoked", false, true],
    ["signed.json --trust-store namesake.json", "signature_invalid", false, false],
    ["signed.json --trust-store pem.json", "trusted_signer", true, true],
    ["signed.json --trust-store revoked.json", "key_revoked", false, true],
    ["signed.json --trust-store expired.json", "key_expired", false, true],
    [`${shared("north")} --trust-store trust.json --require-trusted-signer`, "trusted_signer_required", false, null],
  ];
  for (const [line, ...expected] of VERDICTS) {
    test(`verify ${line}: ${expected[0]}`, async () => {
      const verdict = JSON.parse((await place.wardcheck(expected[1] ? 0 : 1, `verify --json ${line}`)).stdout);
      assert.deepEqual([verdict.reason, verdict.valid, verdict.signature_valid], expected);
    });
  }

  test("another program can check the hash and the signature", () => {
    const { payload_sha256, signature } = JSON.parse(signed).integrity;
    assert.equal(payload_sha256, digestOf(signed));
    const key = createPublicKey(place.text("keys/north.public.pem"));
    assert.ok(verify(null, Buffer.from(payloadOf(signed)), key, Buffer.from(signature, "base64")));
  });

  test("an altered receipt cannot be signed", async () => {
    await place.wardcheck(2, signing("north", "no.json").replace(shared("north"), "altered.json"));
    assert.ok(!existsSync(place.at("no.json")));
  });

  test("a private key is closed to others, and neither it nor a receipt is written over", async () => {
    const texts = () => ["keys/north.private.pem", shared("north")].map(place.text);
    const before = texts();
    assert.equal(statSync(place.at("keys/north.private.pem")).mode & 0o077, 0);
    await place.wardcheck(2, "keygen --out keys/north");
    await place.wardcheck(2, signing("north", "keys/north.private.pem"));
    await place.wardcheck(
      2,
      `aggregate ${shared("north")} ${shared("south")} --assume-disjoint-sites --out ${shared("north")}`,
    );
    assert.deepEqual(texts(), before);
  });
});

describe("pooling", { concurrency: 2 }, () => {
  test("gives the Brier score of all the sites' patients together", async () => {
    const names = SITES.map((site) => `--site ${site}`).join(" ");
    await place.wardcheck(
      0,
      `aggregate ${SITES.map(shared).join(" ")} ${names} --expect-site west --assume-disjoint-sites --out pooled.json`,
    );
    const patients = SITES.flatMap((site) => parseCsv(place.text(`${site}.csv`)));
    const { n_sites, n_samples, absent_sites, pooled } = place.json("pooled.json");
    assert.deepEqual([n_sites, n_samples, absent_sites], [3, patients.length, ["west"]]);
    const brier = patients.reduce((sum, { risk, outcome }) => sum + (risk - outcome) ** 2, 0) / patients.length;
    assertNear(pooled.brier.estimate, brier, 1e-12);
    assert.ok(place.text("pooled.html").includes('class="whisker"'), "a forest plot");
  });

  test("prints a trend as each time's own result", async () => {
    const times = "--time 2026-01-01 2026-07-01";
    const { stdout } = await place.wardcheck(
      0,
      `aggregate ${shared("north")} ${shared("south")} --out trend.json ${times}`,
    );
    const [first, second] = ["north", "south"].map((site) =>
      place.json(shared(site)).shareable.evaluation.metrics.auroc.toFixed(3),
    );
    assert.match(stdout, /^Metric +2026-01-01 +2026-07-01$/m);
    assert.match(stdout, new RegExp(`^AUROC.* ${first} \\(.* ${second} \\(`, "m"));
  });

  test("names sites cleanly, and says who signed", async () => {
    place.write("north.signed (1).json", signed);
    await place.wardcheck(
      0,
      `aggregate ${shared("south")} --assume-disjoint-sites --trust-store trust.json --out named.json`,
      "north.signed (1).json",
    );
    assert.deepEqual(
      place.json("named.json").sites.map(({ name, signer_id }) => [name, signer_id]),
      [
        ["south", ""],
        ["north", "north"],
      ],
    );
    assert.match(place.text("named.html"), /not signed.*signed by north/s);
  });

  test("sorts a trend's times, however they are written", async () => {
    await place.wardcheck(
      0,
      `aggregate ${SITES.map(shared).join(" ")} --out sorted.json --time 2026-Q2 2026-03`,
      "15 Dec 2025",
    );
    assert.deepEqual(
      place.json("sorted.json").sites.map(({ name }) => name),
      ["15 Dec 2025", "2026-03", "2026-Q2"],
    );
  });

  const REFUSED = {
    [`${shared("north")} ${shared("again")} --assume-disjoint-sites`]: /same site: they have the same number/,
    "signed.json second.json --assume-disjoint-sites": /same site: "north" signed both/,
    [`${shared("north")} ${shared("south")} --time before after`]: /"before" is no date/,
    [`${shared("south")} altered.json --assume-disjoint-sites`]: /altered\.json.*hash/,
    [`${shared("south")} north/evaluation_receipt.json --assume-disjoint-sites`]: /local/,
    [`${shared("north")} signed.json --assume-disjoint-sites`]: /same|duplicate/,
    [`${shared("south")} signed.json --assume-disjoint-sites --trust-store revoked.json`]: /revoked/,
  };
  for (const [line, pattern] of Object.entries(REFUSED)) {
    test(`refuses ${line}`, async () => {
      assert.match((await place.wardcheck(2, `aggregate ${line}`)).stderr, pattern);
      assert.ok(!existsSync(place.at("aggregate.json")));
    });
  }
});

test("a study is not baked with a threshold that no risk could reach", async () => {
  const study = (more) => place.write("study.json", { schema_version: "wardcheck-study/v1", ...more });
  study({ evaluation: { threshold: 20 } });
  assert.match((await place.wardcheck(2, "page --study study.json")).stderr, /is 20, but risks lie between 0 and 1/);
  study({ evaluation: { threshold: 20 }, input: { task_type: "regression" } });
  await place.wardcheck(0, "page --study study.json");
});
