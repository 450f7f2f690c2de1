// A short run of tests/simulations/warnings.js. Unadjusted tests would warn in half of the first design's reports.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DESIGNS, simulate } from "../simulations/designs.js";
import { open } from "./support.js";

const study = await open();
const designs = Object.values(DESIGNS);

test("chance rarely speaks", async () => {
  const { any } = await simulate(study, designs[0], 40, 100);
  assert.ok(any <= 0.15, `${any} of the reports held a warning`);
});

test("a ward on which the model fails is found", async () => {
  const { subgroups } = await simulate(study, designs.at(-1), 20, 100);
  assert.ok(subgroups >= 0.7, `it was found in ${subgroups} of the reports`);
});
