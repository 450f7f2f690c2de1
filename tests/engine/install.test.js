// The package as its users get it, run outside the checkout. Installing from git runs a whole build.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertNear, breastFiles, bruteAuroc, exits, parseCsv, root, started, workplace } from "./support.js";

const CONSUMER = `
import { openStudy, Refusal, type Report, type StudySettings, version } from "wardcheck";

// Every type that has been released stays exported.
import type {
  Aggregate, BandPoint, Bundle, ByMetricAndSlice, ByName, Change, CohortTable, ColumnPreview, ColumnSummary, Comparison,
  DegradationSummary, Difference, Distribution, Drift, Effect, Estimate, Exclusion, ExportKind, Feed, FileKind, Finding,
  FlipperPath, Histogram, JudgedChange, KeyPair, Level, ModelReport, NamedText, Notice, OpenStudy, OperatingPoint, Overlay,
  Patient, PatientOrder, Performance, Point, PooledEstimate, PooledGroup, Pooling, Preview, Progress, Proposal,
  PublicEvaluation, PublicMetrics, PublicReceipt, QualityGate, Queries, Question, Release, ReleaseDecision, RiskCurves,
  ScannedInput, Signer, SiteResult, Slice, SliceChange, Spread, StudyOutline, Subgrouping, Sweep, TablePreview, Task, Trust,
  Value, Verdict, Verification, WorkOptions,
} from "wardcheck";
const settings: StudySettings = { input: { path: "cohort.csv", target_column: "malignant" }, models: ["forest.onnx"] };
const study = await openStudy(".");
const report: Report = await study.run(settings);
const auroc: number | null = report.models[0].metrics.auroc.estimate;
// @ts-expect-error The types are real ones, and not any.
const refused = await study.run({ input: { pathh: "cohort.csv" } }).catch((error) => error instanceof Refusal);
// @ts-expect-error
report.no_such_field;
console.log(JSON.stringify({ version, auroc, refused }));
await study.close();
`;

const toolchain = process.env.WARDCHECK_TOOLCHAIN ?? join(root, ".toolchain");
const run = (cwd, program, args, env = {}) =>
  exits(0, started(program, args, { cwd, env: { ...process.env, ...env } }));
const INSTALL = ["install", "--no-audit", "--no-fund", "--prefer-offline"];
const project = () => workplace({ ...breastFiles(), "package.json": { private: true }, "consumer.mts": CONSUMER });

// A user's PATH has no toolchain. Its Node is the machine's own if that is new enough, which tries a second version.
const usersPath = process.env.PATH.split(delimiter).filter(
  (folder) => !folder.startsWith(toolchain) && !folder.startsWith(root),
);
const ownNode = usersPath.map((folder) => join(folder, "node")).find(existsSync);
const ownVersion = ownNode && Number.parseInt((await run(root, ownNode, ["-p", "process.versions.node"])).stdout, 10);
const USER = { PATH: (ownVersion >= 20 ? usersPath : [dirname(process.execPath), ...usersPath]).join(delimiter) };

async function assertWorks(place) {
  const wardcheck = (line) => run(place.folder, place.at("node_modules/.bin/wardcheck"), line.split(" "), USER);
  await wardcheck("evaluate cohort.csv --target malignant --model forest.onnx --predictions-out p.csv");
  const rows = parseCsv(place.text("p.csv")).filter((row) => row.variant_name === "clean");
  const auroc = bruteAuroc(
    rows.map((row) => row.label),
    rows.map((row) => row.forest),
  );
  assertNear(place.json("reports/evaluation/evaluation.json").models[0].metrics.auroc.estimate, auroc, 1e-12);

  await wardcheck("page --out page.html");
  assert.match(place.text("page.html"), /^<!doctype html>.*id="part-core"/s);
  for (const file of ["LICENSE", "NOTICE", "dist/THIRD-PARTY-LICENCES.txt"])
    assert.ok(existsSync(place.at(`node_modules/wardcheck/${file}`)), file);

  await run(
    place.folder,
    join(root, "node_modules/.bin/tsc"),
    "--strict --skipLibCheck false --module nodenext --target es2022 consumer.mts".split(" "),
  );
  const printed = JSON.parse((await run(place.folder, "node", ["consumer.mjs"], USER)).stdout);
  assert.deepEqual(
    [printed.version, printed.refused],
    [JSON.parse(readFileSync(join(root, "package.json"))).version, true],
  );
  assertNear(printed.auroc, auroc, 1e-12);
}

describe("the package", () => {
  test("from npm pack installs with no toolchain, no network and nothing else", async () => {
    const place = project();
    // Some versions of npm run "prepare" despite --ignore-scripts, and that would rebuild dist/ under the other tests.
    const { stdout } = await run(root, "npm", [
      "pack",
      "--json",
      "--script-shell=true",
      "--pack-destination",
      place.folder,
    ]);
    const [{ filename, files }] = JSON.parse(stdout);
    assert.deepEqual(
      files.filter(({ path }) => !/^(dist\/(?!site)|docs\/|[^/]+$)/.test(path)),
      [],
    );
    const env = { ...USER, WARDCHECK_TOOLCHAIN: place.at("no-toolchain") };
    await run(place.folder, "npm", [...INSTALL, "--offline", `./${filename}`], env);
    assert.deepEqual(Object.keys(place.json("package-lock.json").packages), ["", "node_modules/wardcheck"]);
    assert.ok(!existsSync(env.WARDCHECK_TOOLCHAIN));
    await assertWorks(place);
  });

  test("from a git URL builds itself", async () => {
    const place = project();
    // A repository of the working tree as it is now, committed or not.
    const repository = workplace().at("wardcheck.git");
    await run(root, "git", ["init", "--quiet", "--bare", repository]);
    const git = (...args) => run(root, "git", ["--git-dir", repository, "--work-tree", root, ...args]);
    await git("add", "--all");
    await git(
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.org",
      "-c",
      "commit.gpgsign=false",
      "commit",
      "--quiet",
      "--no-verify",
      "-m",
      "Test",
    );
    await run(place.folder, "npm", [...INSTALL, `git+${pathToFileURL(repository)}`], {
      ...USER,
      WARDCHECK_TOOLCHAIN: toolchain,
    });
    await assertWorks(place);
  });
});
