// Users' names and cells go through every export, and come out as text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseHTML } from "linkedom";
import { csv, parseCsv, seeded, workplace } from "./support.js";

const LABELS = [
  "<script>alert(1)</script>",
  '"><img src=x onerror=alert(2)>',
  "</text></svg><iframe src=x>",
  "[link](javascript:alert(3)) ![picture](x.png)",
  "a | b **bold** `code` &lt;",
  "first\n# Forged heading",
  "\u001b[2J\u009b31m\u202eclear",
];
const IDS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", '=HYPERLINK("x","y")', "a;=1+1"];
const SCORE = "=cmd|<b onclick=x>risk</b>\u001b[31m\nQuality gate: pass";
const SITE = "<marquee>site</marquee> [x](y)";
const TITLE = "</title><script>alert(4)</script>";
const FILE = "<img src=x> [f](g).csv";

const CODES = /[^\P{Cc}\n]|\u202e/u;
const SPELT_OUT = "[U+001B][2J[U+009B]31m[U+202E]clear";

function cohort(seed) {
  const { random } = seeded(seed);
  const rows = Array.from({ length: 420 }, (_, i) => {
    const site = i % LABELS.length;
    const score = random();
    // The model is at its worst in the last site, which puts that label in a finding.
    const outcome = random() < (site === LABELS.length - 1 ? 1 - score : score) ? 1 : 0;
    return [seed === 1 && i < IDS.length ? IDS[i] : `${seed}-${i}`, outcome, score.toFixed(3), LABELS[site]];
  });
  return csv([["sample_id", "target", SCORE, SITE], ...rows]);
}

const place = workplace({
  [FILE]: cohort(1),
  "before.csv": cohort(2),
  "policy.json": {
    schema_version: "release-policy/v1",
    id: TITLE,
    enabled: true,
    require_privacy_audit: false,
    min_cell_size: 2,
    slices: { [SITE]: LABELS },
  },
});
const flags = ["--prediction-column", SCORE, "--slice", SITE, "--project", TITLE, "--intended-use", LABELS[3]];
const printed = await place.wardcheck(
  0,
  "evaluate --output-dir out --predictions-out p.csv --resamples 50 --include-slice-uncertainty --release-policy policy.json --reference before.csv",
  FILE,
  ...flags,
  "--categorical-metadata",
  SITE,
);

function assertInertHtml(html, wanted) {
  const { document } = parseHTML(html);
  assert.deepEqual(
    [...document.querySelectorAll("script, img, iframe, marquee, [onclick], [onerror]")].map(String),
    [],
  );
  for (const link of document.querySelectorAll("[href]"))
    assert.doesNotMatch(link.getAttribute("href"), /^javascript:/);
  assert.doesNotMatch(html, CODES);
  for (const text of wanted) assert.ok(document.body.textContent.includes(text), text);
}

function assertInertMarkdown(markdown) {
  // What is left when escaped characters are taken out is what a renderer acts on.
  const live = markdown.replace(/\\[^\w\s]/g, "_");
  assert.doesNotMatch(
    live,
    /<\/?(script|img|iframe|marquee|b|svg|title)\b|\[(link|picture|x|f)\]\(|\*\*bold|`code|^# Forged/m,
  );
  assert.doesNotMatch(markdown, CODES);
  for (const table of live.match(/(^\|.*\n)+/gm)) {
    const widths = table
      .trimEnd()
      .split("\n")
      .map((line) => line.split("|").length);
    assert.equal(new Set(widths).size, 1, table);
  }
  assert.ok(markdown.replace(/\\([^\w\s])/g, "$1").includes(LABELS[3]));
}

function assertInertTerminal({ stdout, stderr }) {
  assert.doesNotMatch(stdout + stderr, /[^\P{Cc}\n]|\u202e|^Quality gate: pass|^# Forged/mu);
}

test("the HTML report shows markup as text", () => {
  assertInertHtml(place.text("out/evaluation.html"), [...LABELS.slice(0, 5), SPELT_OUT, SITE, TITLE, FILE]);
});

test("the Markdown report escapes markup", () => assertInertMarkdown(place.text("out/evaluation.md")));

test("the public Markdown escapes markup", () =>
  assertInertMarkdown(place.text("out/evaluation_receipt.shareable.md")));

test("the JSON report and the saved study keep each name as it was", async () => {
  const { models } = place.json("out/evaluation.json");
  assert.deepEqual(Object.keys(models[0].slices[SITE]).toSorted(), LABELS.toSorted());
  await place.wardcheck(0, "run out/evaluation.yaml --output-dir again");
  assert.deepEqual(place.json("again/evaluation.json").models, models);
});

test("no cell of the predictions can run as a formula", () => {
  const rows = parseCsv(place.text("p.csv"));
  assert.ok(`'${SCORE.replace("\u001b", "[U+001B]")}` in rows[0]);
  assert.doesNotMatch(place.text("p.csv"), CODES);
  assert.deepEqual(
    rows.slice(0, IDS.length).map((row) => row.source_row_id),
    [...IDS.slice(0, -1).map((id) => `'${id}`), IDS.at(-1)],
  );
  assert.ok(place.text("p.csv").includes('\n"a;=1+1",'));
});

test("the terminal gets no control code and no forged line, in a summary or a refusal", async () => {
  assert.ok(printed.stdout.includes("<b onclick=x>risk</b>"));
  assertInertTerminal(printed);
  const refused = await place.wardcheck(2, "evaluate", FILE, "--prediction-column", SITE);
  assert.ok(refused.stderr.includes("clear"));
  assertInertTerminal(refused);
});

test("a pooled report shows sites' and subgroups' markup as text", async () => {
  await place.wardcheck(
    0,
    "evaluate before.csv --output-dir other --resamples 50 --include-slice-uncertainty --release-policy policy.json",
    ...flags,
  );
  const pooled = await place.wardcheck(
    0,
    "aggregate out/evaluation_receipt.shareable.json other/evaluation_receipt.shareable.json --assume-disjoint-sites",
    ...["--site", LABELS[1], "--site", LABELS[6]],
  );
  assertInertTerminal(pooled);
  assertInertHtml(place.text("aggregate.html"), [LABELS[1]]);
});

test("a study baked into the page cannot close its script element", async () => {
  await place.wardcheck(0, "page --study out/evaluation.yaml --out page.html");
  const [, baked] = /id="baked-study">(.*?)<\/script>/s.exec(place.text("page.html"));
  assert.equal(JSON.parse(baked).project, TITLE);
  assert.ok(!baked.includes("<"));
});
