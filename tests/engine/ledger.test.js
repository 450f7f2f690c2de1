import assert from "node:assert/strict";
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { describe, test } from "node:test";
import { COMMAND, sample, started, workplace } from "./support.js";

const POLICY = { schema_version: "release-policy/v1", id: "study-1", enabled: true, require_privacy_audit: false };
const EVALUATE =
  "evaluate north.csv --target outcome --prediction-column risk --no-uncertainty --release-policy policy.json --ledger ledger.json";
const EARLIER = {
  policy_id: "earlier",
  evaluation_sha256: "0".repeat(64),
  released_at: "2025-01-01T00:00:00Z",
  review_reference: null,
};
const LEDGER = JSON.stringify({ schema_version: "release-ledger/v1", entries: [EARLIER] });
const BOTH = ["evaluation_receipt.shareable.json", "evaluation_receipt.shareable.md"];

function site(files = {}) {
  const place = workplace({
    "north.csv": readFileSync(sample("sites/north.csv")),
    "policy.json": POLICY,
    "ledger.json": LEDGER,
    ...files,
  });
  return {
    ...place,
    entries: () => place.json("ledger.json").entries,
    released: (folder = "out") =>
      BOTH.filter((name) => lstatSync(place.at(`${folder}/${name}`), { throwIfNoEntry: false })?.isFile()),
    async release(flags = "", folder = "out") {
      await place.wardcheck(0, `${EVALUATE} --output-dir ${folder} ${flags}`);
      return place.json(`${folder}/evaluation.json`).release;
    },
    /** Every file under the folder, with its text. */
    snapshot: () =>
      readdirSync(place.folder, { recursive: true })
        .sort()
        .map((name) => [name, lstatSync(place.at(name)).isFile() && place.text(name)]),
    stoppedAt(step, signal, call) {
      const args = [
        "--import",
        new URL("stop-at-step.js", import.meta.url).href,
        COMMAND,
        ...`${EVALUATE} --output-dir out --predictions-out scores/p.csv`.split(" "),
      ];
      const env = { ...process.env, STOP_STEP: step, STOP_SIGNAL: signal, STOP_CALL: call };
      return started(process.execPath, args, { cwd: place.folder, env }).ended;
    },
  };
}

describe("the ledger", { concurrency: 2 }, () => {
  test("lets the same content out again, and changed content only after a review", async () => {
    const place = site();
    for (let time = 0; time < 2; time++) assert.equal((await place.release()).decision, "allow");
    assert.deepEqual(place.released(), BOTH);
    const before = place.entries();
    assert.deepEqual((await place.release("--where sex=F")).reason_codes, ["changed_repeated_release_requires_review"]);
    assert.deepEqual([place.released(), place.entries()], [[], before]);
    place.write("policy.json", { ...POLICY, reviewed_repeat: true, review_reference: "IRB-7" });
    assert.equal((await place.release("--where sex=F")).decision, "allow");
    assert.deepEqual(place.entries().slice(0, -1), before);
    assert.equal(place.entries().at(-1).review_reference, "IRB-7");
  });

  for (const [name, text] of Object.entries({
    "cut off": LEDGER.slice(0, -9),
    empty: "",
    "another kind of file": "{}",
  })) {
    test(`releases nothing when it is ${name}, and is left as it was`, async () => {
      const place = site({ "ledger.json": text, [`out/${BOTH[0]}`]: "an earlier release" });
      const { decision, explanation } = await place.release();
      assert.deepEqual([decision, place.released(), place.text("ledger.json")], ["needs_review", [], text]);
      assert.match(explanation, /ledger/);
    });
  }

  test("releases nothing when it cannot be written", async () => {
    const place = site();
    rmSync(place.at("ledger.json"));
    place.write("ledger.json/a folder is in its place", "");
    assert.deepEqual([(await place.release()).decision, place.released()], ["needs_review", []]);
  });
  test("is kept where a link to it points", async () => {
    const place = site({ "drive/ledger.json": LEDGER });
    rmSync(place.at("ledger.json"));
    symlinkSync("drive/ledger.json", place.at("ledger.json"));
    await place.release();
    assert.equal(place.json("drive/ledger.json").entries.length, 2);
  });

  test("is not begun anew when a link to it points nowhere", async () => {
    const place = site();
    rmSync(place.at("ledger.json"));
    symlinkSync("unmounted/ledger.json", place.at("ledger.json"));
    assert.deepEqual([(await place.release()).decision, place.released()], ["needs_review", []]);
  });

  test("lets one of two different releases out when they run at once", async () => {
    const place = site();
    const both = await Promise.all(["F", "M"].map((sex) => place.release(`--where sex=${sex}`, sex)));
    assert.deepEqual(both.map(({ decision }) => decision).toSorted(), ["allow", "needs_review"]);
    assert.deepEqual([place.entries().length, place.released("F").length + place.released("M").length], [2, 2]);
  });
  test("is whole after a kill at any rename, and has every release that was written", async () => {
    const seen = new Set();
    for (let step = 1; !seen.has("2 entries, 2 files"); step++) {
      const place = site();
      assert.equal((await place.stoppedAt(step, "SIGKILL", "renameSync")).signal, "SIGKILL");
      assert.deepEqual(place.entries()[0], EARLIER);
      if (place.released().includes(BOTH[0])) await place.wardcheck(0, `verify out/${BOTH[0]}`);
      seen.add(`${place.entries().length} entries, ${place.released().length} files`);
    }
    assert.deepEqual(
      [...seen],
      ["1 entries, 0 files", "2 entries, 0 files", "2 entries, 1 files", "2 entries, 2 files"],
    );
  });

  test("stays locked by another machine, and says whose lock it is", async () => {
    const place = site({ "ledger.json.lock": "process 999999 on another-machine, since 2026-01-01T00:00:00Z" });
    const { decision, explanation } = await place.release();
    assert.deepEqual([decision, place.released()], ["needs_review", []]);
    assert.match(explanation, /ledger\.json\.lock \(process 999999 on another-machine.*delete the lock/);
    assert.ok(existsSync(place.at("ledger.json.lock")));
  });
});

describe("a fault loses nothing", { concurrency: 2 }, () => {
  const earlierRun = () =>
    site(
      Object.fromEntries(
        [...BOTH, "evaluation.json", "evaluation.html"].map((name) => [`out/${name}`, `earlier ${name}`]),
      ),
    );
  // Nine files are tried before the run. Then nine are drafted, the ledger first and the patients' scores last.
  const FAULTS = [
    ["Ctrl-C while the ledger is locked", 10, "SIGINT", "fsyncSync"],
    ["Ctrl-C while the patients' scores are written", 18, "SIGINT", "fsyncSync"],
    ["a closed terminal", 14, "SIGHUP", "fsyncSync"],
    ["a disk that is full at the ledger", 10, "ENOSPC", "fsyncSync"],
    ["a disk that is full at the last file", 18, "ENOSPC", "fsyncSync"],
    ["a disk too full for a copy of an earlier file", 3, "ENOSPC", "copyFileSync"],
    ["a report that another program has open", 5, "EBUSY", "renameSync"],
    ["a last file that cannot be put in place", 9, "EBUSY", "renameSync"],
  ];
  for (const [name, step, how, call] of FAULTS) {
    test(`after ${name}, every file is as it was`, async () => {
      const place = earlierRun();
      const before = place.snapshot();
      const { signal, code, stderr } = await place.stoppedAt(step, how, call);
      if (how.startsWith("SIG")) assert.equal(signal, how);
      else assert.match(`${code} ${stderr}`, /^2 .*could not be written: (the disk is full|another program)/s);
      assert.deepEqual(place.snapshot(), before);
    });
  }

  test("the next run clears the lock and the drafts that a kill left", async () => {
    const place = earlierRun();
    const leftovers = () => place.snapshot().flatMap(([name]) => (/\.(part|old|lock)/.test(name) ? [name] : []));
    await place.stoppedAt(1, "SIGKILL", "renameSync");
    assert.ok(leftovers().some((name) => name.includes("p.csv")) && leftovers().includes("ledger.json.lock"));
    assert.equal((await place.release("--predictions-out scores/p.csv")).decision, "allow");
    assert.deepEqual([leftovers(), place.entries().length], [[], 2]);
  });

  for (const flags of ["--output-dir policy.json/out", "--predictions-out policy.json/p.csv", "--output-dir blocked"]) {
    test(`${flags} is refused before the cohort is read`, async () => {
      const place = site({ "blocked/evaluation.html/a folder is in its place": "" });
      const before = place.snapshot();
      const { stderr } = await place.wardcheck(2, `${EVALUATE.replace("north.csv", "absent.csv")} ${flags}`);
      assert.match(stderr, /could not be written/);
      assert.deepEqual(place.snapshot(), before);
    });
  }
});

test("a mistyped ledger path is said to start a new ledger", async () => {
  const place = site();
  assert.doesNotMatch((await place.wardcheck(0, EVALUATE)).stderr, /new ledger/);
  assert.match(
    (await place.wardcheck(0, EVALUATE.replace("ledger.json", "legder.json"))).stderr,
    /new ledger, legder\.json/,
  );
});
