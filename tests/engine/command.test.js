import assert from "node:assert/strict";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { parquetReadObjects } from "hyparquet";
import { assertNear, breastFiles, bruteAuroc, csv, parseCsv, readJson, root, workplace } from "./support.js";

// Of the six pairs, five are in order.
const SCORES = "sample_id,target,prediction\na,0,0.1\nb,0,0.4\nc,1,0.35\nd,1,0.8\ne,1,0.9\n";
const REPORT = "reports/evaluation/evaluation.json";
const BREAST = "--id-col patient_id --target malignant";
const gate = (bounds) => ({ schema_version: "quality-policy/v1", metric: { auroc: bounds } });
const numbersOf = ({ models, comparisons, exclusions, inputs }) => ({ models, comparisons, exclusions, inputs });
const readParquet = (path) => parquetReadObjects({ file: new Uint8Array(readFileSync(path)).buffer });

describe("a study", { concurrency: 2 }, () => {
  test("prints a summary, gives notices on standard error, and writes six files", async () => {
    const place = workplace({ "scores.csv": `${SCORES}f,,0.5\n` });
    const { stdout, stderr } = await place.wardcheck(0, "evaluate scores.csv --exclude-incomplete");
    assert.match(stdout, /^AUROC \(higher is better\) +0\.833/m);
    assert.match(stdout, /^- 1 left out: missing outcome/m);
    assert.match(stderr, /^notice: The task is taken to be binary/);
    assert.deepEqual(readdirSync(place.at("reports/evaluation")).toSorted(), [
      "evaluation.html",
      "evaluation.json",
      "evaluation.md",
      "evaluation.yaml",
      "evaluation_brief.html",
      "evaluation_receipt.json",
    ]);
    assertNear(place.json(REPORT).models[0].metrics.auroc.estimate, 5 / 6, 1e-15);
  });

  test("exits 0, 1 or 2 as its gate passes, fails or lacks evidence, and names the rule", async () => {
    const place = workplace({
      "scores.csv": SCORES,
      "pass.json": gate({ min: 0.8 }),
      "fail.json": gate({ min: 0.9 }),
      "unsure.json": gate({ min_ci_lower: 0.5 }),
    });
    const judged = async (code, policy) =>
      (await place.wardcheck(code, `evaluate scores.csv --quality-policy ${policy}.json`)).stdout;
    assert.match(await judged(0, "pass"), /^Quality gate: pass$/m);
    assert.match(await judged(1, "fail"), /^Quality gate: fail\n- fail: .*auroc.*0\.833333, and the bound is 0\.9$/m);
    assert.match(await judged(2, "unsure"), /^Quality gate: investigate\n- investigate: .*auroc/m);
    assert.equal(place.json(REPORT).quality_gate.status, "investigate");
  });

  test("compares two tables, naming the models after the files", async () => {
    const place = workplace({ "old.csv": SCORES, "new.csv": SCORES.replace("0.35", "0.45") });
    await place.wardcheck(0, "compare old.csv new.csv");
    const [{ a, b, metrics }] = place.json(REPORT).comparisons;
    assert.deepEqual([a, b], ["old", "new"]);
    assertNear(metrics.auroc.estimate, -1 / 6, 1e-12);
  });

  test("gives the same numbers from flags, from init and run after a move, and from its saved study", async () => {
    const files = Object.entries(breastFiles()).map(([name, content]) => [`first/${name}`, content]);
    const place = workplace({ ...Object.fromEntries(files), "gate.json": gate({ min: 0.5 }) });
    const flags = `first/cohort.csv ${BREAST} --model first/forest.onnx --model first/logistic.onnx --feature radius --null-fill -1 --slice texture:20 --where area>300 --threshold 0.3 --resamples 50 --seed 7 --quality-policy gate.json`;
    await place.wardcheck(0, `evaluate ${flags} --output-dir direct`);
    const direct = place.json("direct/evaluation.json");
    const saved = place.text("direct/evaluation.yaml");
    await place.wardcheck(0, "run direct/evaluation.yaml --output-dir direct");
    assert.deepEqual(numbersOf(place.json("direct/evaluation.json")), numbersOf(direct));
    assert.equal(place.text("direct/evaluation.yaml"), saved);

    await place.wardcheck(0, `init ${flags} --out first/studies/study.yaml`);
    renameSync(place.at("first"), place.at("second"));
    await place.wardcheck(0, "run second/studies/study.yaml");
    assert.deepEqual(numbersOf(place.json(REPORT)), numbersOf(direct));
    assert.deepEqual(place.json(REPORT).quality_gate, direct.quality_gate);
  });

  test("runs again from its saved study when the report's folder is a link", async () => {
    const place = workplace({ "scores.csv": SCORES });
    mkdirSync(place.at("deep/down"), { recursive: true });
    symlinkSync(place.at("deep/down"), place.at("link"));
    await place.wardcheck(0, "evaluate scores.csv --output-dir link");
    for (const folder of ["link", "deep/down"]) await place.wardcheck(0, `run ${folder}/evaluation.yaml`);
  });

  test("writes the same predictions as CSV and as Parquet", async () => {
    const place = workplace(breastFiles());
    for (const file of ["p.csv", "p.parquet"])
      await place.wardcheck(
        0,
        `evaluate cohort.csv ${BREAST} --model forest.onnx --no-uncertainty --predictions-out ${file}`,
      );
    const stored = await readParquet(place.at("p.parquet"));
    const asText = stored.map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, String(cell)])),
    );
    assert.deepEqual(asText, parseCsv(place.text("p.csv")));
    const clean = stored.filter((row) => row.variant_name === "clean");
    assert.equal(clean.length, 285);
    const auroc = bruteAuroc(
      clean.map((row) => row.label),
      clean.map((row) => row.forest),
    );
    assertNear(place.json(REPORT).models[0].metrics.auroc.estimate, auroc, 1e-12);
  });
});

describe("a mistake exits 2, says the way out, and writes nothing", { concurrency: 2 }, () => {
  const MISTAKES = {
    "": /Usage: wardcheck/,
    "evaluate absent.csv": /There is no file "absent\.csv"/,
    "evaluate scores.csv --target died": /no column "died".* Name it with --target \(input\.target_column in/,
    "evaluate scores.csv --treshold 0.2": /Did you mean --threshold/,
    "evaluate scores.csv --threshold 0,2": /--threshold\) must be a number with a decimal point, not "0,2"/,
    "evaluate scores.csv --threshold=": /--threshold was given an empty value/,
    "evaluate scores.csv --threshold 0.1 --threshold 0.2": /--threshold takes one value/,
    "evaluate scores.csv --slice ward sex": /Repeat a flag for each value/,
    "evaluate --features age sex scores.csv": /--features takes every word up to the next flag/,
    "evaluate scores.csv --predictions-out p.xlsx": /ends in \.csv or \.parquet/,
    "evaluate scores.csv --output-dir scores.csv": /could not be written: a file is in the way of its folder/,
    "evaluate blackout": /give its folder \(--sim-root\)/,
    "compare scores.csv": /compare takes two tables/,
    "init scores.csv --slice ward": /no column "ward"/,
    "run misspelt.yaml": /unknown key "input\.target_colum"\. The nearest keys are "input\.target_column"/,
  };
  for (const [line, pattern] of Object.entries(MISTAKES)) {
    test(`wardcheck ${line}`, async () => {
      const place = workplace({ "scores.csv": SCORES, "misspelt.yaml": "input: {path: scores.csv, target_colum: y}" });
      const { stdout, stderr } = await place.wardcheck(2, line);
      assert.match(stderr, pattern);
      assert.deepEqual([stdout, readdirSync(place.folder).toSorted()], ["", ["misspelt.yaml", "scores.csv"]]);
    });
  }
});

describe("no input is written over", { concurrency: 2 }, () => {
  const files = {
    ...breastFiles(),
    "scores.csv": SCORES,
    "out/evaluation.md": SCORES,
    "out/evaluation.json": JSON.stringify(gate({ min: 0.5 })),
    "study.yaml": "input: {path: scores.csv}",
  };
  const LINES = [
    "evaluate scores.csv --predictions-out ./scores.csv",
    "evaluate scores.csv --predictions-out hard-link.csv",
    "evaluate soft-link.csv --predictions-out scores.csv",
    "evaluate out/evaluation.md --output-dir out",
    "evaluate scores.csv --quality-policy out/evaluation.json --output-dir out",
    "evaluate scores.csv --ledger scores.csv",
    "run study.yaml --ledger study.yaml",
    `init cohort.csv ${BREAST} --model forest.onnx --out metadata.json`,
    "page --study study.yaml --out study.yaml",
  ];
  for (const line of LINES) {
    test(`wardcheck ${line}`, async () => {
      const place = workplace(files);
      linkSync(place.at("scores.csv"), place.at("hard-link.csv"));
      symlinkSync("scores.csv", place.at("soft-link.csv"));
      assert.match((await place.wardcheck(2, line)).stderr, /is one of the inputs/);
      for (const [name, content] of Object.entries(files)) assert.equal(place.text(name), content.toString());
    });
  }
});

test("a report that cannot be written whole leaves the last one as it was", async () => {
  const place = workplace({ "scores.csv": SCORES, "out/evaluation.json": "earlier", "out/evaluation.md/blocked": "" });
  assert.match(
    (await place.wardcheck(2, "evaluate scores.csv --output-dir out")).stderr,
    /evaluation\.md could not be written: it is a folder/,
  );
  assert.equal(place.text("out/evaluation.json"), "earlier");
  assert.deepEqual(readdirSync(place.at("out")).toSorted(), ["evaluation.json", "evaluation.md"]);
});

describe("a bundle", { concurrency: 2 }, async () => {
  const place = workplace(breastFiles());
  const STRESS = "--feature radius --blackout-rate 0.5 --flipper-pairs 20";
  await place.wardcheck(0, `simulate --input cohort.csv --output bundle ${BREAST} ${STRESS} --jitter-iters 5`);
  await place.wardcheck(0, `simulate --input cohort.csv --output bundle ${BREAST} ${STRESS}`);
  await place.wardcheck(0, `evaluate cohort.csv ${BREAST} ${STRESS} --model logistic.onnx --no-uncertainty`);
  const [direct] = place.json(REPORT).models;
  const scored = async (line) => JSON.parse((await place.wardcheck(0, `${line} --sim-root bundle`)).stdout);

  test("keeps no draw of an earlier one", () => {
    assert.equal(readdirSync(place.at("bundle/jitter")).length, 3);
  });

  const SCORE_OF = {
    blackout: ["resiliency", ({ metric_based }) => metric_based.roc_auc.resiliency],
    jitter: ["jitter_stability", ({ metric_invariant }) => metric_invariant.jitter_stability],
    flipper: ["flipper_stability", ({ metric_invariant }) => metric_invariant.flipper_stability],
  };
  for (const [type, [name, scoreOf]] of Object.entries(SCORE_OF)) {
    test(`gives the ${type} score of the direct study`, async () => {
      const { baselines, evaluations } = await scored(`evaluate ${type} --model logistic.onnx`);
      assertNear(baselines.roc_auc, direct.metrics.auroc.estimate, 1e-12);
      assertNear(scoreOf(evaluations), direct.stress[name].estimate, 1e-12);
    });
  }

  test("compares models, and their exported predictions stand in for them", async () => {
    await place.wardcheck(
      0,
      "compare blackout --sim-root bundle --model forest.onnx --model logistic.onnx --predictions-out both.parquet -o both.json",
    );
    const brief = ({ evaluations }) =>
      evaluations.map(({ model_label, evaluation }) => [model_label, evaluation.baselines, evaluation.evaluations]);
    const supplied = await scored(
      "compare blackout --predictions forest=both.parquet --predictions logistic=both.parquet",
    );
    assert.deepEqual(brief(supplied), brief(place.json("both.json")));
    assert.deepEqual(
      brief(supplied).map(([label]) => label),
      ["forest", "logistic"],
    );
  });

  test("is scored by a model outside ONNX, which must give every row", async () => {
    const outcomes = parseCsv(place.text("cohort.csv")).map((row) => row.malignant);
    const rows = [];
    const aurocs = [];
    for (const variant of ["clean", "blackout"]) {
      const patients = await readParquet(place.at(`bundle/${variant}/${variant}.parquet`));
      const risks = patients.map(({ radius }) => (radius ?? 10) / 30);
      rows.push(...patients.map((patient, i) => [variant, patient.source_row_id, risks[i]]));
      aurocs.push(bruteAuroc(outcomes, risks));
    }
    const head = ["variant_name", "source_row_id", "rule"];
    place.write("rule.csv", csv([head, ...rows.toReversed()]));
    const { evaluations } = await scored("evaluate blackout --predictions rule.csv");
    assertNear(evaluations.metric_based.roc_auc.resiliency, aurocs[1] / aurocs[0], 1e-12);
    place.write("short.csv", csv([head, ...rows.slice(1)]));
    assert.match(
      (await place.wardcheck(2, "evaluate blackout --sim-root bundle --predictions short.csv")).stderr,
      /B003/,
    );
  });
});

describe("the command", { concurrency: 2 }, () => {
  test("writes the built page, and bakes a study in without its folders", async () => {
    const place = workplace({ "study.yaml": "input: {path: secret/folder/cohort.csv}\nevaluation: {threshold: 0.2}" });
    await place.wardcheck(0, "page --out plain.html");
    assert.ok(place.text("plain.html") === readFileSync(join(root, "dist/wardcheck.html"), "utf8"));
    await place.wardcheck(0, "page --study study.yaml --out baked.html");
    const [, baked] = /id="baked-study">(.*?)<\/script>/s.exec(place.text("baked.html"));
    assert.deepEqual([JSON.parse(baked).input.path, JSON.parse(baked).evaluation.threshold], ["cohort.csv", 0.2]);
    assert.ok(place.text("baked.html").replace(baked, "null") === place.text("plain.html"));
    assert.ok(!existsSync(place.at("reports")));
  });

  test("gives its version, and help that says what each flag is", async () => {
    const place = workplace();
    assert.equal((await place.wardcheck(0, "--version")).stdout.trim(), readJson(join(root, "package.json")).version);
    assert.match((await place.wardcheck(0, "evaluate --help")).stdout, /--feature <column> +Input to stress\./);
  });
});
