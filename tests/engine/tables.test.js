import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { expit, patients, runRows } from "./made-up.js";
import {
  assertNear,
  bruteAuroc,
  fixture,
  open,
  parseCsv,
  predictionsOf,
  readJson,
  refusalOf,
  runOn,
  seeded,
} from "./support.js";
import { workbook } from "./workbooks.js";

const DAMAGED = "It may be cut off or damaged: copy or export it again.";
const REFUSALS = {
  "table.pkl":
    "table.pkl is a Python pickle or joblib file, which only Python can run. Ask its author for an ONNX export (skl2onnx, onnxmltools or torch.onnx), or for a column of its scores.",
  "lfs_pointer.csv": 'lfs_pointer.csv is a Git LFS pointer, not the file itself. Run "git lfs pull" to fetch it.',
  "cut_off.parquet": `cut_off.parquet cannot be read as Parquet (parquet file invalid (footer != PAR1)). ${DAMAGED}`,
  "cut_off.xlsx": `cut_off.xlsx cannot be read as a workbook (invalid zip data). ${DAMAGED}`,
};

const study = await open();
const bytesOf = (file) => readFileSync(fixture(`tables/${file}`));
const clean = parseCsv(bytesOf("clean.csv").toString());
const ROLES = { sample_id_column: "id", target_column: "outcome", prediction_column: "risk" };
const run = (path, content, input = {}) => runOn(study, { [path]: content }, { input: { path, ...ROLES, ...input } });
const sizesOf = (slices) => Object.fromEntries(Object.entries(slices).map(([label, { n }]) => [label, n]));

function tally(labelOf) {
  const counts = {};
  for (const row of clean) counts[labelOf(row)] = (counts[labelOf(row)] ?? 0) + 1;
  return counts;
}

async function assertReadsAsClean(path, content, input = {}) {
  const [model] = (await run(path, content, { slice_columns: ["site", "age:40,60,80", "admitted:month"], ...input }))
    .models;
  const rows = await predictionsOf(study);
  assert.deepEqual(
    rows.map((row) => [row.source_row_id, row.label]),
    clean.map((row) => [row.id, row.outcome]),
  );
  for (const [i, row] of rows.entries()) assert.equal(Number(row.risk), Number(clean[i].risk));
  const column = (name) => clean.map((row) => row[name]);
  assertNear(model.metrics.auroc.estimate, bruteAuroc(column("outcome"), column("risk")), 1e-12);
  assert.deepEqual(
    sizesOf(model.slices.site),
    tally((row) => row.site),
  );
  assert.deepEqual(
    sizesOf(model.slices["age:40,60,80"]),
    tally(({ age }) =>
      age ? ["<40", "40 to <60", "60 to <80", ">=80"][Math.max(0, Math.floor(age / 20) - 1)] : "(missing)",
    ),
  );
  assert.deepEqual(
    sizesOf(model.slices["admitted:month"]),
    tally((row) => row.admitted.slice(0, 7)),
  );
}

for (const { file, about, sheet, refusal } of [
  { file: "clean.csv", about: "itself" },
  ...readJson(fixture("tables/index.json")),
]) {
  if (refusal)
    test(`${file} is refused as ${refusal}`, async () => {
      assert.equal(await refusalOf(run(file, bytesOf(file))), REFUSALS[file]);
    });
  else test(`${file} is the clean table: ${about}`, () => assertReadsAsClean(file, bytesOf(file), { sheet }));
}

for (const file of ["snappy.parquet", "zstd.parquet", "gzip.parquet", "plain.xlsx"]) {
  test(`${file}, cut off or with a stretch overwritten, is refused, and the study then reads it whole`, async () => {
    const whole = bytesOf(file);
    const { below } = seeded(1);
    for (let i = 0; i < 12; i++) {
      const cut = whole.subarray(0, 4 + below(whole.length - 30));
      assert.ok((await refusalOf(run(file, cut))).endsWith(DAMAGED), `${cut.length} bytes`);
    }
    for (const fill of [0, 0xff]) {
      const damaged = Buffer.from(whole).fill(fill, 700, 1900);
      assert.ok((await refusalOf(run(file, damaged))).startsWith(`${file} `));
    }
    await assertReadsAsClean(file, whole);
  });
}

const HEAD = ["id", "outcome", "risk", "extra"];
const withExtra = (...cells) => [HEAD, ...cells.map((cell, i) => [`p${i}`, i % 2, 0.5, cell])];

test("a digit changed inside a workbook is caught by its checksum", async () => {
  const stored = Buffer.from(
    workbook([{ name: "Cohort", rows: [HEAD, ["a", 1, 0.875], ["b", 0, 0.25]] }], { level: 0 }),
  );
  stored.write("0.125", stored.indexOf("0.875"));
  assert.ok((await refusalOf(run("changed.xlsx", stored))).endsWith(DAMAGED));
});

test("a workbook's first sheet is the first that Excel shows", async () => {
  const book = workbook([
    { name: "Last year", state: "hidden", rows: withExtra(1, 2) },
    { name: "This year", rows: withExtra(1, 2, 3) },
  ]);
  assert.equal((await run("book.xlsx", book)).n_samples, 3);
  assert.equal((await run("book.xlsx", book, { sheet: "last year" })).n_samples, 2);
  assert.equal(
    await refusalOf(run("book.xlsx", book, { sheet: "Next year" })),
    'book.xlsx has no sheet "Next year" (--sheet). Its sheets are "Last year", "This year".',
  );
});

test("dates from 1904 are right however the workbook spells it", async () => {
  // 43,830 days after 1 January 1904 is 1 January 2024.
  const rows = withExtra(...[43830, 43831, 43830, 43831].map((day) => ({ attributes: 's="1"', xml: `<v>${day}</v>` })));
  for (const spelling of ["1", "true"]) {
    const book = workbook([{ name: "Cohort", rows }], { properties: `date1904="${spelling}"` });
    const { slices } = (await run("book.xlsx", book, { slice_columns: "extra" })).models[0];
    assert.deepEqual(Object.keys(slices.extra), ["2024-01-01", "2024-01-02"]);
  }
});

test("an error cell, or a formula that was never calculated, does not pass for a missing number", async () => {
  const filtered = (cell) =>
    run("book.xlsx", workbook([{ name: "S", rows: withExtra(1, 2, cell) }]), { where: "extra>0" });
  assert.match(
    await refusalOf(filtered({ attributes: 't="e"', xml: "<f>1/0</f><v>#DIV/0!</v>" })),
    /"#DIV\/0!" \(1 time\), first at row 4/,
  );
  for (const xml of ["<f>1+2</f>", "<f>1+2</f><v/>", "<f>1+2</f><v></v>", '<f t="shared" si="0"/>'])
    assert.match(await refusalOf(filtered({ xml })), /formula that was never calculated, first at row 4/);
  assert.equal((await filtered({ xml: "<f>1+2</f><v>3</v>" })).n_samples, 3);
  assert.equal((await filtered({ attributes: 't="str"', xml: '<f>""</f><v></v>' })).n_samples, 2);
});

test("text is UTF-8 unless the encoding is given", async () => {
  const text = "id,outcome,risk,band\n1,0,0.2,18\x9664\n2,1,0.7,\x80\xe9\n3,1,0.6,\x80\xe9\n";
  const windows = Buffer.from(text, "latin1");
  assert.match(await refusalOf(run("t.csv", windows)), /^t\.csv is not valid utf-8 text\. .*--encoding/);
  const { slices } = (await run("t.csv", windows, { encoding: "windows-1252", slice_columns: "band" })).models[0];
  assert.deepEqual(sizesOf(slices.band), { "18–64": 1, "€é": 2 });
  await assertReadsAsClean("t.csv", Buffer.from(`\ufeff${bytesOf("clean.csv")}`, "utf16le"), { encoding: "utf-16le" });
  assert.match(
    await refusalOf(run("t.csv", Buffer.from("id,outcome,risk,x\n1,0,0.2,\xc3", "latin1"))),
    /not valid utf-8/,
  );
});

test("a character that straddles two pieces of a long file stays whole", async () => {
  // Three-byte characters fill the rows, so one of three paddings must split one.
  for (const padding of ["", " ", "  "]) {
    const label = "€".repeat(200);
    const rows = Array.from({ length: 2000 }, (_, i) => `${i},${i % 2},0.5,${label}\n`);
    const report = await run("long.csv", `id${padding},outcome,risk,band\n${rows.join("")}`, { slice_columns: "band" });
    assert.deepEqual(sizesOf(report.models[0].slices.band), { [label]: 2000 });
  }
});

test("a date that is listed as missing joins no period, and does not settle the order of day and month", async () => {
  const rows = (gap) => patients(40, expit, (_, i) => ({ day: i < 10 ? gap : "03/04/2024" }));
  const input = (gap, more) => ({ input: { slice_columns: ["day:year"], missing_values: [gap], ...more } });
  const own = await open();
  const report = await runRows(own, rows("01/01/1900"), input("01/01/1900", { date_order: "day-first" }));
  assert.deepEqual(report.subgroups[0].labels, ["2024", "(missing)"]);
  assert.match(await refusalOf(runRows(own, rows("31/12/1899"), input("31/12/1899"))), /is ambiguous/);
});
