// Cohorts whose outcomes are tossed from known risks, and the rates at which their reports may warn.
import { expit, runRows, withModel } from "../engine/made-up.js";
import { seeded } from "../engine/plain.js";

const FAMILIES = {
  subgroups: ({ code }) => code.startsWith("subgroup_"),
  "drift in subgroups": ({ code }) => /^(hidden_)?group_/.test(code),
  drift: ({ question }) => question === "changed",
  inputs: ({ question }) => question === "holds",
  equity: ({ question }) => question === "equity",
  calibration: () => true,
};
const familyOf = (finding) => Object.keys(FAMILIES).find((name) => FAMILIES[name](finding));

/** The predicted risk is right, unless `fault(row)` gives other true log odds. A fifth have the outcome. */
function cohort({ random, below }, n, columns, groups, fault = () => undefined) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: n }, () => {
    const x = 1.3 * normal() - 1.8;
    const row = { x, prediction: expit(x) };
    for (let i = 0; i < columns; i++)
      Object.assign(row, { [`ward${i}`]: `w${below(groups)}`, [`noise${i}`]: normal() });
    return { ...row, target: random() < expit(fault(row) ?? x) ? 1 : 0 };
  });
}

const names = (stem, count) => Array.from({ length: count }, (_, i) => stem + i);
const sliced = (columns, more) => ({ input: { slice_columns: names("ward", columns), ...more } });
const against = (reference) => ({ reference, diagnostics: { independent_cohorts: true } });
const FAMILY = [0, 0.05];
const ANY = [0, 0.1];
const FOUND = [0.8, 1];
const NOTHING_WRONG = {
  calibration: FAMILY,
  subgroups: FAMILY,
  drift: FAMILY,
  "drift in subgroups": FAMILY,
  equity: FAMILY,
  any: ANY,
};

// Each study is its rows and its settings.
export const DESIGNS = {
  "1,200 patients in 40 overlapping subgroups, against a like reference": {
    study: (draws) => [cohort(draws, 1200, 10, 4), { ...sliced(10), ...against(cohort(draws, 1200, 10, 4)) }],
    bounds: NOTHING_WRONG,
  },
  "4,000 patients on 40 wards, against a like reference": {
    study: (draws) => [cohort(draws, 4000, 1, 40), { ...sliced(1), ...against(cohort(draws, 4000, 1, 40)) }],
    bounds: NOTHING_WRONG,
  },
  "150 patients in 2 subgroups, against a like reference": {
    study: (draws) => [cohort(draws, 150, 1, 2), { ...sliced(1), ...against(cohort(draws, 150, 1, 2)) }],
    bounds: NOTHING_WRONG,
  },
  "600 patients, and a model with 12 inputs that say nothing": {
    study: (draws) => [
      cohort(draws, 600, 12, 1),
      {
        ...withModel({ x: 1, ...Object.fromEntries(names("noise", 12).map((name) => [name, 0.1])) }, { null_fill: 0 }),
        stress: { scan: true, jitter_iters: 0, flipper_pairs: 0 },
      },
    ],
    // Losing x is a real fault, and the scan names only the costliest input. Any other would be among the `more`.
    counts: ({ question, subject, more }) => question !== "holds" || subject !== "x" || more > 0,
    bounds: { inputs: FAMILY },
  },
  "One ward of ten, with about 60 events, has an AUROC 0.2 lower": {
    study: (draws) => [
      cohort(draws, 3000, 1, 10, ({ x, ward0 }) => (ward0 === "w0" ? 0.27 * (x + 1.8) - 1.42 : x)),
      sliced(1),
    ],
    counts: ({ detail, shift }) => detail === "w0" && shift?.metric === "auroc",
    bounds: { subgroups: FOUND },
  },
};

/** Gives the share of reports in which each family warns, and in which `any` does. */
export async function simulate(study, { study: draw, counts = () => true }, reports, resamples = 1000) {
  const warned = Object.fromEntries([...Object.keys(FAMILIES), "any"].map((name) => [name, 0]));
  for (let seed = 1; seed <= reports; seed++) {
    const [rows, settings] = draw(seeded(seed));
    const uncertainty = { include_slices: true, resamples, seed };
    const { findings } = await runRows(study, rows, { uncertainty, evaluation: { threshold: 0.2 }, ...settings });
    const families = findings.filter((finding) => finding.tone === "bad" && counts(finding)).map(familyOf);
    for (const name of new Set(families)) warned[name] += 1 / reports;
    if (families.length > 0) warned.any += 1 / reports;
  }
  return warned;
}
