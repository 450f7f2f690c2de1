import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import { ByteWriter, ParquetWriter, parquetWriteBuffer } from "hyparquet-writer";
import { breastFiles, csv, NO_INTERVALS, open, refusalOf, runOn, workplace } from "./support.js";
import { workbook } from "./workbooks.js";

const study = await open();
const SMALL = "target,prediction\n0,0.2\n1,0.7\n";
const run = (path, content, settings = {}) =>
  runOn(study, { [path]: content }, { ...settings, input: { path, ...settings.input } });
const refused = async (promise, pattern) => assert.match(await refusalOf(promise), pattern);

// The files are sparse, and all zeros after their first bytes: reading one would give another message.
test("a file past its size limit is refused before it is read", async () => {
  const { "forest.onnx": model } = breastFiles();
  const place = workplace({
    "small.csv": SMALL,
    "big.csv": SMALL,
    "huge.csv": SMALL,
    "big.onnx": model,
    "big.json": "{}",
  });
  truncateSync(place.at("big.csv"), 2 ** 30 + 1);
  truncateSync(place.at("huge.csv"), 2 ** 32 + SMALL.length);
  truncateSync(place.at("big.onnx"), 500 * 2 ** 20 + 1);
  truncateSync(place.at("big.json"), 64 * 2 ** 20 + 1);
  const onDisk = await open(place.folder);
  await refused(onDisk.run({ input: { path: "big.csv" } }), /^big\.csv has 1025 MB, and the limit is 1024 MB/);
  await refused(onDisk.run({ input: { path: "huge.csv" } }), /^huge\.csv has 4097 MB, and the limit is 1024 MB/);
  await refused(onDisk.run({ input: { path: "small.csv" }, models: ["big.onnx"] }), /501 MB, and the limit is 500 MB/);
  await refused(onDisk.readDocument("big.json"), /65 MB, and the limit is 64 MB/);
  assert.equal((await onDisk.run({ input: { path: "small.csv" }, ...NO_INTERVALS })).n_samples, 2);
});

test("5,000 columns are read, and 5,001 are not", async () => {
  const wide = (count) => {
    const spare = Array.from({ length: count - 2 }, (_, i) => `x${i}`);
    return csv([["target", "prediction", ...spare], ...[0, 1].map((y) => [y, 0.5, ...spare.map(() => 1)])]);
  };
  assert.equal((await run("wide.csv", wide(5000))).n_samples, 2);
  await refused(run("wide.csv", wide(5001)), /more than 5000 columns, which is the limit/);
});

test("a CSV is refused at its 2,000,001st row, and not read to its end", async () => {
  const rows = `target,prediction\n${"0,1\n".repeat(2_000_001)}a row, with, too, many, cells\n`;
  await refused(run("long.csv", rows), /more than 2000000 rows, which is the limit/);
});

/** A Parquet file whose footer claims a size that its pages do not have. */
function parquetClaiming({ rows, columns, bytes }) {
  const names = Array.from({ length: columns }, (_, i) => `x${i}`);
  const writer = new ParquetWriter({
    writer: new ByteWriter(),
    schema: [
      { name: "root", num_children: columns },
      ...names.map((name) => ({ name, type: "DOUBLE", repetition_type: "REQUIRED" })),
    ],
  });
  writer.write({ columnData: names.map((name) => ({ name, data: [1] })) });
  const [group] = writer.row_groups;
  group.num_rows = BigInt(rows);
  if (bytes) group.columns[0].meta_data.total_uncompressed_size = BigInt(bytes);
  writer.finish();
  return writer.writer.getBuffer();
}

test("a Parquet file past a limit is refused from its footer", async () => {
  await refused(run("t.parquet", parquetClaiming({ rows: 2_000_001, columns: 1 })), /more than 2000000 rows/);
  await refused(run("t.parquet", parquetClaiming({ rows: 1_000_000, columns: 51 })), /more than 50000000 cells/);
  await refused(run("t.parquet", parquetClaiming({ rows: 1, columns: 1, bytes: 2 ** 33 })), /unpacks to 8192 MB/);
});

test("a workbook past a limit is refused from its directory or its furthest cell", async () => {
  const reaching = (address) => workbook([{ name: "S", rows: [[{ address, xml: "<v>1</v>" }]] }]);
  await refused(run("t.xlsx", reaching("XFD1")), /more than 5000 columns/);
  await refused(run("t.xlsx", reaching("ZZ1000000")), /more than 50000000 cells/);
  const claiming = Buffer.from(workbook([{ name: "S", rows: [[1]] }], { level: 0 }));
  claiming.writeUInt32LE(2 ** 30, claiming.indexOf("PK\x01\x02") + 24);
  await refused(run("t.xlsx", claiming), /unpacks to 1024 MB, and the limit is 400 MB/);
});

test("a long text that is stored once and used in every row counts each time", async () => {
  const note = "x".repeat(2 ** 20);
  const book = workbook([{ name: "S", rows: Array(500).fill([{ attributes: 't="s"', xml: "<v>0</v>" }]) }], {
    sharedText: note,
  });
  await refused(run("t.xlsx", book), /unpacks to 500 MB, and the limit is 400 MB/);
  const columnData = [{ name: "note", type: "STRING", data: Array(1100).fill(note) }];
  await refused(run("t.parquet", parquetWriteBuffer({ columnData, statistics: false })), /unpacks to 1100 MB/);
});

test("1,000 groups are evaluated, and 1,001 are not", async () => {
  const grouped = (count) =>
    csv([["target", "prediction", "g"], ...Array.from({ length: 2 * count }, (_, i) => [i % 2, 0.5, `g${i % count}`])]);
  const settings = { input: { slice_columns: "g" } };
  assert.equal(Object.keys((await run("t.csv", grouped(1000), settings)).models[0].slices.g).length, 1000);
  await refused(run("t.csv", grouped(1001), settings), /more than 1000 groups, which is the limit/);
  await refused(
    run("t.csv", grouped(1000), {
      input: { slice_columns: "g" },
      uncertainty: { resamples: 100_000, include_slices: true },
    }),
    /would need about [\d.]+ GB of memory, and the limit is 3 GB/,
  );
});

test("resamples and generated rows are bounded", async () => {
  assert.equal((await study.complete({ uncertainty: { resamples: 100_000 } })).uncertainty.resamples, 100_000);
  await refused(run("t.csv", SMALL, { uncertainty: { resamples: 100_001 } }), /--resamples\) must be at most 100000/);
  const files = breastFiles();
  const [head, ...rows] = files["cohort.csv"].toString().trimEnd().split("\n");
  files["cohort.csv"] = [head, ...Array(80).fill(rows).flat()].join("\n");
  const stressed = (stress) =>
    runOn(study, files, {
      input: { path: "cohort.csv", target_column: "malignant" },
      models: ["logistic.onnx"],
      stress,
    });
  await refused(stressed({ feature: "radius", jitter_iters: 10_000 }), /would generate \d+ rows, and the limit is/);
  await refused(
    stressed({ feature: "radius", flipper_pairs: 1e6, flipper_steps: 1e4 }),
    /flipper paths would have more than/,
  );
});

test("deep or self-multiplying JSON and YAML are refused", async () => {
  const read = async (name, text) => study.setFile(name, new Blob([text])).then(() => study.readDocument(name));
  for (const name of ["deep.json", "deep.yaml"]) {
    for (const depth of [40, 20_000])
      await refused(read(name, "[".repeat(depth) + "]".repeat(depth)), /^deep\.\w+ .*(deep|nest)/);
  }
  const levels = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`);
  await refused(read("aliases.yaml", `a0: &a0 [x]\n${levels.join("\n")}`), /^aliases\.yaml .*alias/);
  await refused(read("loop.yaml", "a: &a [*a]"), /^loop\.yaml is not valid YAML/);
  assert.deepEqual(await read("fine.yaml", "a: &a [007, no]\nb: *a"), { a: ["007", "no"], b: ["007", "no"] });
});
