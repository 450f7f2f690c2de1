// The HTML and the Markdown are two renderings of the same sections.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseHTML } from "linkedom";
import { csv, parseCsv, sample, workplace } from "./support.js";

const patients = parseCsv(readFileSync(sample("diabetes/cohort.csv"), "utf8")).map((row, i) => ({
  ...row,
  split: i % 4 === 0 ? "train" : "test",
  admitted: `2024-0${1 + (i % 6)}-15`,
  guess: (row.bmi / 50).toFixed(3),
}));
const table = (rows) => csv([Object.keys(rows[0]), ...rows.map(Object.values)]);
const place = workplace({ "now.csv": table(patients.slice(0, 130)), "then.csv": table(patients.slice(130)) });

const study = (input, more) => ({
  input: { path: "now.csv", sample_id_column: "patient_id", slice_columns: "sex", ...input },
  uncertainty: { resamples: 40 },
  diagnostics: { reference_path: "then.csv", independent_cohorts: true },
  quality_gate: { schema_version: "quality-policy/v1", min_samples: 20 },
  ...more,
});
const stressed = (name) => ({
  models: [sample(`diabetes/${name}.onnx`), { path: sample(`diabetes/${name}.onnx`), name: "again", null_fill: 0 }],
  stress: { feature: "bmi", scan: true, sweep: true, flipper_pairs: 10 },
});
const STUDIES = {
  binary: study({ target_column: "fast_progression", prediction_column: ["guess", "bmi"], split_column: "split" }),
  multiclass: study({ target_column: "band" }, stressed("multiclass")),
  multilabel: study(
    { target_column: ["fast_progression", "high_glucose", "high_triglycerides"] },
    stressed("multilabel"),
  ),
  regression: study({ target_column: "progression" }, stressed("regression")),
};

async function viewsOf(name, settings) {
  place.write(`${name}.yaml`, settings);
  await place.wardcheck(0, `run ${name}.yaml --output-dir ${name}`);
  const { document } = parseHTML(place.text(`${name}/evaluation.html`));
  const markdown = place
    .text(`${name}/evaluation.md`)
    .replace(/\\([^a-z\d\s])/gi, "$1")
    .replace(/&(lt|gt|amp);/g, (_, entity) => ({ lt: "<", gt: ">", amp: "&" })[entity]);
  return {
    inHtml: (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent),
    inMarkdown: (pattern) => [...markdown.matchAll(pattern)].map(([, text]) => text),
    report: place.json(`${name}/evaluation.json`),
  };
}

const CAPTION = /^#+ (.*)\n\n\|/gm;

const views = new Map();
for (const [name, settings] of Object.entries(STUDIES)) views.set(name, await viewsOf(name, settings));

for (const [name, { inHtml, inMarkdown, report }] of views) {
  test(`a ${name} report has the same sections and tables in HTML and Markdown`, () => {
    assert.deepEqual(inMarkdown(/^## (.*)/gm), inHtml("section h2"));
    // The table under a chart lists that chart's points, so it is a part of the chart.
    assert.deepEqual(inMarkdown(CAPTION), inHtml(":not(.values) > .grid caption"));
  });

  test(`a ${name} report's Markdown states each finding and each notice once`, () => {
    const bullets = inMarkdown(/^- (.*)/gm);
    for (const { message } of report.notices) assert.ok(bullets.includes(message), message);
    for (const sentence of inHtml(":not(.criteria) > .findings li > :last-child"))
      assert.ok(
        bullets.some((bullet) => bullet.endsWith(sentence)),
        sentence,
      );
    assert.equal(bullets.length, report.findings.length + report.notices.length + inHtml("dt").length);
  });
}

test("Markdown has a table of the changes over time, which the HTML draws as a chart", async () => {
  const { input } = STUDIES.binary;
  const { inHtml, inMarkdown } = await viewsOf("trend", study({ ...input, slice_columns: "admitted:quarter" }));
  assert.deepEqual(
    inMarkdown(CAPTION).filter((caption) => !inHtml("caption").includes(caption)),
    ["guess: AUROC by admitted:quarter", "bmi: AUROC by admitted:quarter"],
  );
});
