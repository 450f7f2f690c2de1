// Tables as databases, spreadsheets and data frames export them, and every problem of one at once.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { breastFiles, fixture, open, predictionsOf, refusalOf, runOn, workplace } from "./support.js";
import { excelWorkbook, workbook } from "./workbooks.js";

const study = await open();
const HEAD = "sample_id,target,prediction";
// The events beat the others in three of four pairs.
const ROWS = ["a,0,0.1", "b,1,0.4", "c,0,0.5", "d,1,0.9"];
const lines = (...all) => `${all.flat().join("\n")}\n`;
const withColumn = (name, cells) =>
  lines(
    `${HEAD},${name}`,
    ROWS.map((row, i) => `${row},${cells[i % cells.length]}`),
  );
const run = (content, input = {}, { files, ...settings } = {}) =>
  runOn(
    study,
    { [input.path ?? "c.csv"]: content, ...files },
    { input: { path: "c.csv", min_slice_size: 1, ...input }, ...settings },
  );
const assertClean = (report) =>
  assert.deepEqual([report.n_samples, report.models[0].metrics.auroc.estimate], [4, 0.75]);
const problemsOf = (promise) =>
  promise.then(
    () => assert.fail("It was not refused."),
    ({ problems }) => problems,
  );
const labelsOf = (report) => report.subgroups[0].labels;
const codesOf = (report) => report.notices.map(({ code }) => code);

const piped = (row) => `| ${row.replaceAll(",", " | ")} |`;
for (const [client, text] of Object.entries({
  "SQL Server": lines(
    HEAD,
    "---------,------,----------",
    ROWS,
    "",
    "(4 rows affected)",
    "",
    "Completion time: 2024-03-01T10:11:12",
  ),
  psql: lines(
    HEAD.replaceAll(",", " | "),
    "----------+--------+-----------",
    ROWS.map((row) => row.replaceAll(",", " | ")),
    "(4 rows)",
  ),
  MySQL: lines(
    "+---+---+---+",
    piped(HEAD),
    "+---+---+---+",
    ROWS.map(piped),
    "+---+---+---+",
    "4 rows in set (0.01 sec)",
  ),
  Oracle: lines(HEAD, ROWS, "", "4 rows selected."),
}))
  test(`what ${client} prints round a table is skipped, and its count is checked`, async () => {
    assertClean(await run(text));
    assert.match(
      await refusalOf(run(text.replace("4 rows", "1,240 rows"))),
      /has 4 rows, but its footer at line \d+ counts 1240/,
    );
  });

test("packed text, and text that is lined up with spaces, give the plain file's result", async () => {
  const packed = gzipSync(lines(HEAD, ROWS));
  assertClean(await run(packed, { path: "c.csv.gz" }));
  assert.match(await refusalOf(run(packed.subarray(0, -6), { path: "c.csv.gz" })), /cut off/);
  const spaced = lines(HEAD, ROWS).replaceAll(",", "   ");
  assert.deepEqual((await problemsOf(run(spaced)))[0].mends, [{ setting: "input.separator", value: "space" }]);
  assertClean(await run(spaced, { separator: "space" }));
});

test("units, a second header and totals are refused together, and skipping them is counted", async () => {
  const text = lines(HEAD, "id,yes/no,risk", ROWS.slice(0, 2), "Subtotal,,0.5", HEAD, ROWS.slice(2), "Total,2,1.9");
  const [{ mends }] = await problemsOf(run(text));
  assert.deepEqual(mends, [{ setting: "input.skip_lines", value: ["2", "5", "6", "9"] }]);
  const report = await run(text, { skip_lines: mends[0].value });
  assertClean(report);
  assert.deepEqual(report.exclusions, [{ reason: "a line that was skipped", n: 4 }]);
  assert.match(await refusalOf(run(lines(HEAD, ROWS), { skip_lines: 40 })), /nothing to skip/);
});

test("skipping a line of the cohort never drops a patient of the reference", async () => {
  const settings = {
    files: { "r.csv": lines(HEAD, ROWS).replace(/^[a-d],/gm, "r$&") },
    diagnostics: { reference_path: "r.csv" },
  };
  assert.equal((await run(lines(HEAD, "id,yes/no,risk", ROWS), { skip_lines: 2 }, settings)).reference_cohort.n, 4);
});

test("limits are read as values only on request", async () => {
  const text = withColumn("age", ["<5", "40", ">89", "90+"]);
  const [{ mends }] = await problemsOf(run(text, { slice_columns: "age:50" }));
  assert.deepEqual(mends, [{ setting: "input.limit_as_value", value: ["age"] }]);
  assert.equal((await run(text, { limit_as_value: "age", where: "age>=89" })).n_samples, 2);
});

test("dates are understood whole, or refused", async () => {
  const months = async (cells, input) =>
    labelsOf(await run(withColumn("seen", cells), { slice_columns: "seen:month", ...input }));
  assert.deepEqual(await months(["15-MAR-30", "15-MAR-29"]), ["1930-03", "2029-03"]);
  assert.deepEqual(await months(["43861.9", "43862"], { date_order: "excel" }), ["2020-01", "2020-02"]);
  assert.deepEqual(await months(["05MAR24:10:30:00", "2024-03-31T23:30:00-05:00", "5 March 2024 10.30 PM"]), [
    "2024-03",
  ]);
  assert.match(await refusalOf(months(["43861"])), /Excel's day numbers/);
  for (const cell of ["Tue Mar 05 10:30:00 2024", "10:30 05/03/2024", "2024-01-05 to 2024-02-01", "2024.5"])
    assert.match(await refusalOf(months([cell])), /must hold dates/, cell);
});

test("a label is one group however it is spelt", async () => {
  assert.deepEqual(labelsOf(await run(withColumn("ward", ["ICU", "ＩＣＵ"]), { slice_columns: "ward" })), ["ICU"]);
  for (const [now, then] of [
    [
      ["TRUE", "FALSE"],
      ["1", "0"],
    ],
    [
      ["3.0", "2.0"],
      ["3", "2"],
    ],
  ]) {
    const files = { "r.csv": withColumn("flag", then).replace(/^[a-d],/gm, "r$&") };
    const report = await run(
      withColumn("flag", now),
      { slice_columns: "flag" },
      { files, diagnostics: { reference_path: "r.csv", categorical_metadata: "flag" } },
    );
    assert.deepEqual(labelsOf(report), then.toSorted());
    assert.equal(report.models[0].degradation_summary.distributions.flag.total_variation_distance, 0);
  }
});

test("a subgroup that would list patients is refused", async () => {
  assert.match(await refusalOf(run(lines(HEAD, ROWS), { slice_columns: "sample_id" })), /is the ID column/);
  assert.match(
    await refusalOf(run(withColumn("name", ["Ann", "Bo", "Cy", "Di"]), { slice_columns: "name" })),
    /leaves 4 of the 4 rows/,
  );
});

test("a filter that lists labels is refused, with the filters that it meant", async () => {
  const [{ mends }] = await problemsOf(run(withColumn("ward", ["A", "B", "C", "C"]), { where: "ward!=A,B" }));
  assert.deepEqual(mends[0].value, ["ward!=A", "ward!=B"]);
});

test("one attempt shows every problem", async () => {
  const text = lines(`${HEAD},age`, "a,0,0.1,40", "b,,0.4,50", "c,0,n.d.,60", "c,1,0.9,elderly", "e,1,0.7,70");
  const problems = await problemsOf(run(text, { slice_columns: ["age:65", "wart"], where: "sex=F" }));
  assert.deepEqual(
    problems.map(({ code }) => code),
    ["missing_column", "repeated_id", "incomplete_rows", "bad_cell", "bad_cell", "missing_column"],
  );
});

test("outcomes are joined under another ID, from another sheet, and by kind", async () => {
  const scores = [
    ["sample_id", "prediction"],
    ["a", 0.1],
    ["b", 0.4],
    ["c", 0.5],
    ["d", 0.9],
  ];
  const events = [
    ["MRN", "kind", "target"],
    ["a", "Fall", 1],
    ["b", "Death", 1],
    ["d", "Death", 1],
  ];
  const book = workbook([
    { name: "Scores", rows: scores },
    { name: "Events", rows: events },
  ]);
  const input = { path: "c.xlsx", outcomes_sheet: "Events", absent_outcome: 0 };
  assert.deepEqual((await problemsOf(run(book, input)))[0].mends, [
    { setting: "input.outcomes_id_column", value: "MRN" },
  ]);
  const report = await run(book, { ...input, outcomes_id_column: "MRN", event_where: "kind=Death" });
  assertClean(report);
  assert.deepEqual(
    report.inputs.map(({ sheet }) => sheet),
    ["Scores", "Events"],
  );
});

test("a workbook as Excel saves it: shared strings, styles, 1904 dates, merged cells and hidden rows", async () => {
  const report = await run(excelWorkbook(), { path: "c.xlsx", slice_columns: ["ward", "admitted:month"] });
  assertClean(report);
  assert.deepEqual(
    report.subgroups.map(({ labels }) => labels),
    [
      ["ICU", "Ward & HDU"],
      ["2024-02", "2024-03"],
    ],
  );
  assert.ok(codesOf(report).includes("hidden_rows"));
  assert.match(await refusalOf(run(excelWorkbook(), { path: "c.xlsx", where: "stay>1" })), /"36:00:00"/);
  assert.match(
    await refusalOf(run(excelWorkbook(), { path: "c.xlsx", slice_columns: "bmi" })),
    /"bmi" has a formula that was never calculated/,
  );
});

test("Parquet keeps long IDs and pandas' range index, and refuses other types only when they are used", async () => {
  const read = (input) =>
    run(readFileSync(fixture("tables/awkward_types.parquet")), {
      path: "c.parquet",
      target_column: "outcome",
      prediction_column: "risk",
      ...input,
    });
  const idsBy = (column) =>
    read({ sample_id_column: column }).then(async () => (await predictionsOf(study)).map((row) => row.source_row_id));
  assert.deepEqual(await idsBy("patient"), ["1001", "1002", "1003", "1004"]);
  assert.equal((await idsBy("long_id"))[3], "100000000000000003");
  for (const [column, type] of Object.entries({ stay: "a duration", codes: "a list", vitals: "a nested record" }))
    assert.match(await refusalOf(read({ where: `${column}>=2` })), new RegExp(`"${column}" is ${type}`));
});

test("YAML keeps labels as they are spelt, takes yes and no for a switch, and merges keys", async () => {
  const read = (text) => study.setFile("s.yaml", new Blob([text])).then(() => study.readDocument("s.yaml"));
  const text =
    "input:\n  slice_groups: {icd: {4E1: [250.00, True]}}\nuncertainty:\n  <<: {enabled: no, resamples: 1.0e+2}\n";
  const { input, uncertainty } = await study.complete(await read(text));
  assert.deepEqual(
    [input.slice_groups, uncertainty.enabled, uncertainty.resamples],
    [{ icd: { "4E1": ["250.00", "True"] } }, false, 100],
  );
  assert.match(await refusalOf(read("input:\n\u00a0 path: c.csv\n")), /line 2 has a no-break space/);
});

test("a trust store may hold a key as its PEM file does", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  await run(lines(HEAD, ROWS));
  const receipt = { name: "r.json", text: await (await study.export("receipt")).text() };
  const text = await study.sign(receipt, {
    privatePem: privateKey.export({ type: "pkcs8", format: "pem" }),
    signer_id: "north",
    key_id: "k",
  });
  const keys = { k: { signer_id: "north", public_key: publicKey.export({ type: "spki", format: "pem" }) } };
  assert.equal(
    (await study.verify({ ...receipt, text }, { trust_store: { schema_version: "receipt-trust-store/v1", keys } }))
      .signature_valid,
    true,
  );
});

test("a saved study names the contract that it used", async () => {
  const place = workplace(breastFiles());
  await place.wardcheck(0, "evaluate cohort.csv --target malignant --model forest.onnx --output-dir .");
  assert.match(place.text("evaluation.yaml"), /contract: metadata.json/);
});

test("a large file's unused column is read whole as soon as a study names it", async () => {
  const note = "n".repeat(4000);
  const body = Array.from({ length: 5000 }, (_, i) => `p${i},${i % 2},0.${i % 10},${i < 4000 ? "A" : "B"},${note}`);
  await study.setFile("wide.csv", new Blob([lines(`${HEAD},unit,note`, body)]));
  const input = { path: "wide.csv" };
  assert.deepEqual(
    (await study.preview({ input })).tables.cohort.columns.map((column) => column.rows_read),
    [5000, 5000, 5000, 2000, 2000],
  );
  assert.equal((await study.preview({ input: { ...input, where: "unit=B" } })).outline.n, 1000);
});

test("the preview counts the rows that the report does", async () => {
  const report = await run(lines(HEAD, ROWS, "a,1,0.95"), { per_id: "max" });
  const { outline } = await study.preview({ input: { path: "c.csv", per_id: "max" } });
  assert.deepEqual([outline.n, outline.classes.map(({ n }) => n), outline.exclusions], [4, [1, 3], report.exclusions]);
});

test("a table of events needs no outcome column", async () => {
  const scores = lines(
    "sample_id,prediction",
    ROWS.map((row) => row.replace(/,[01],/, ",")),
  );
  const join = (events, input) => run(scores, { outcomes_path: "e.csv", ...input }, { files: { "e.csv": events } });
  const listed = { setting: "input.listed_are_events", value: true };
  const kinds = lines("sample_id,kind", "a,Fall", "b,Death", "d,Fall", "d,Death");
  assert.deepEqual((await problemsOf(join(kinds)))[0].mends, [listed]);
  assertClean(await join(lines("sample_id", "b", "d", "d"), { listed_are_events: true }));
  assertClean(await join(kinds, { listed_are_events: true, event_where: "kind=Death" }));
  assert.ok(codesOf(await join(kinds, { listed_are_events: true })).includes("events_of_several_kinds"));
  assert.deepEqual((await problemsOf(join(kinds, { target_column: "kind" })))[0].mends, [listed]);
  const deaths = lines("sample_id,kind", "b,Death", "d,Death");
  assert.deepEqual((await problemsOf(join(deaths, { target_column: "kind" })))[0].mends.at(-1), listed);
  assert.match(await refusalOf(join(deaths, { target_column: "kind", listed_are_events: true })), /would go unused/);
});

test("a stray word among the outcomes can be taken as missing", async () => {
  const text = lines(HEAD, ROWS, "e,UNK,0.3");
  for (const input of [{}, { task_type: "binary" }])
    assert.deepEqual((await problemsOf(run(text, input)))[0].mends, [
      { setting: "input.missing_outcomes", value: ["UNK"] },
    ]);
  assertClean(await run(text, { missing_outcomes: "UNK", exclude_incomplete: true }));
});

test("a code for an unknown outcome does not remove the patients who have that score", async () => {
  const text = lines("sample_id,target,prediction", "a,0,9", "b,1,40", "c,9,20", "d,0,12");
  const report = await run(text, { missing_outcomes: "9", exclude_incomplete: true });
  assert.deepEqual([report.n_samples, report.exclusions.map(({ n }) => n)], [3, [1]]);
});

test("IDs that have lost their zeros are joined on request, unless that would merge two patients", async () => {
  const events = { files: { "e.csv": lines("sample_id,target", "2,1", "4,1") } };
  const join = (ids, loose_ids) =>
    run(
      lines(
        "sample_id,prediction",
        ids.map((id, i) => `${id},0.${i + 1}`),
      ),
      { outcomes_path: "e.csv", absent_outcome: "0", loose_ids },
      events,
    );
  const IDS = ["001", "002", "003", "004"];
  assert.deepEqual((await problemsOf(join(IDS, false)))[0].mends, [{ setting: "input.loose_ids", value: true }]);
  assert.equal((await join(IDS, true)).models[0].metrics.auroc.estimate, 0.75);
  assert.match(await refusalOf(join([...IDS, "04"], true)), /"004" and "04"/);
});

test("with no outcome column chosen, the message asks for one", async () => {
  assert.match(await refusalOf(run(lines("sample_id,died,prediction", ROWS))), /^Choose the outcome column/);
});

test("naming a column finds the header below a title that fills its row", async () => {
  await study.setFile("t.csv", new Blob([lines("North,Sepsis audit,March", "who,died,risk", ROWS)]));
  await study.preview({ input: { path: "t.csv" } });
  const input = { path: "t.csv", target_column: "died", prediction_column: "risk" };
  assertClean(await runOn(study, {}, { input }));
});

test("a record past the size limit is called too long", async () => {
  const message = await refusalOf(run(lines(`${HEAD},note`, `a,0,0.1,${"n".repeat(17 * 2 ** 20)}`)));
  assert.match(message, /line 2 starts a record that is too long: .* Leave out the column/);
});

test("packed text in several members is read whole", async () => {
  const members = Buffer.concat([gzipSync(lines(HEAD, ROWS.slice(0, 2))), gzipSync(lines(ROWS.slice(2)))]);
  assertClean(await run(members, { path: "c.csv.gz" }));
});
