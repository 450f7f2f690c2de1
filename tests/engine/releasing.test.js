// What a site meets between proposing a release and saving it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { patients, runRows } from "./made-up.js";
import { open } from "./support.js";

const study = await open();
const release = { schema_version: "release-policy/v1", id: "p", enabled: true, require_privacy_audit: false };
const propose = async (rows, settings) =>
  study.proposeRelease((await runRows(study, rows, { release, ...settings })).study);

test("asking again gives the same noise, even under a policy that releases fewer metrics", async () => {
  const report = await runRows(study, patients(200), { release, privacy: { epsilon: 1 } });
  const metricsUnder = async (more) =>
    JSON.parse((await study.proposeRelease({ ...report.study, ...more })).evaluation).metrics;
  const first = await metricsUnder();
  const fewer = await metricsUnder({ release: { ...release, min_cell_size: 60 } });
  assert.notEqual(first.auroc, report.models[0].metrics.auroc.estimate);
  assert.deepEqual(await metricsUnder(), first);
  assert.deepEqual([fewer.brier, fewer.oe_ratio], [undefined, first.oe_ratio]);
  assert.notEqual((await metricsUnder({ privacy: { epsilon: 2 } })).auroc, first.auroc);
});

test("a release with no metric in it is not allowed", async () => {
  const rows = patients(200).map((row, i) => ({ ...row, prediction: i < 2 ? 0.9 : 0.3 }));
  const { decision, evaluation } = await propose(rows);
  assert.deepEqual([decision.decision, evaluation], ["needs_review", ""]);
  assert.match(decision.explanation, /^No metric is left/);
});

test("a ledger's objection clears with another ledger, but not with an older copy of the one just saved", async () => {
  await propose(patients(200), { release: { ...release, id: "earlier" } });
  const older = (await study.recordRelease(null)).ledger;
  await propose(patients(200));
  const saved = (await study.recordRelease(older)).ledger;
  await propose(patients(220));
  assert.match((await study.recordRelease(saved, saved)).decision.explanation, /different release/);
  assert.match((await study.recordRelease(older, saved)).decision.explanation, /older than the one/);
  assert.equal((await study.recordRelease(older)).decision.decision, "allow");
});
