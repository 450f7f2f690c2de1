// Made-up months of patients, for monitoring. Nothing changes in them unless a `fault` says so.
import { runOn, seeded } from "../engine/plain.js";

const expit = (logit) => 1 / (1 + Math.exp(-logit));
export const monthLabel = (month) => `${2023 + Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, "0")}`;

/**
 * `fault(row, month)` gives changes to a row, once its true risk is drawn: its `truth`, its `x` as the model sees it, or any
 * column. A `stay` above 1 gives patients that many rows on average, which share most of what they have.
 */
export function months(
  seed,
  { count = 24, size = 500, logit = -2.3, wards = [1, 1, 1, 1], skew = 0.4, stay = 1, fault } = {},
) {
  const { random, below } = seeded(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const lots = wards.flatMap((weight, ward) => Array(weight).fill(`w${ward}`));
  const rows = [];
  for (let month = 0; month < count; month++) {
    for (let left = size; left > 0; ) {
      const length = stay > 1 ? 1 + Math.floor(-(stay - 0.5) * Math.log(1 - random())) : 1;
      const [patient, ward, own, lab, untested, luck] = [
        `p${rows.length}`,
        lots[below(lots.length)],
        normal(),
        normal(),
        random(),
        random(),
      ];
      for (let i = 0; i < length; i++, left--) {
        const x = length > 1 ? 0.9 * own + 0.44 * normal() : own;
        const row = {
          ...{
            date: `${monthLabel(month)}-${String(1 + below(28)).padStart(2, "0")}`,
            patient,
            ward,
            x,
            truth: expit(logit + x),
          },
          lab: untested < 0.05 ? "" : Math.exp(skew * lab).toFixed(3),
          route: ["walk-in", "walk-in", "ambulance", untested > 0.9 ? "transfer" : "ambulance"][below(4)],
        };
        Object.assign(row, fault?.(row, month));
        rows.push({
          ...row,
          x: row.x.toFixed(3),
          prediction: expit(logit + row.x).toFixed(4),
          target: row.target ?? Number(luck < row.truth),
        });
      }
    }
  }
  return rows;
}

/** The first year is the baseline, unless the settings say otherwise. */
export function runMonths(study, rows, { input, monitor, diagnostics, files, ...settings } = {}) {
  const names = Object.keys(rows[0]).filter((name) => name !== "truth");
  const text = [names, ...rows.map((row) => names.map((name) => row[name]))].join("\n");
  return runOn(
    study,
    { "months.csv": text, ...files },
    {
      evaluation: { threshold: 0.2 },
      ...settings,
      input: { path: "months.csv", slice_columns: ["ward"], ...input },
      monitor: { by: "date:month", baseline_until: "2023-12-31", ...monitor },
      diagnostics: { numeric_metadata: ["x", "lab"], categorical_metadata: ["route"], ...diagnostics },
    },
  );
}

const skewedErrors = { skew: 1, fault: (row) => ({ target: (row.truth + Number(row.lab || 1)).toFixed(3) }) };
const watching = (primary_metric) => ({ evaluation: { threshold: 0.2, primary_metric } });
const CLUSTERED = { uncertainty: { enabled: false, cluster_column: "patient" } };
const ANY_SIZE = { least_oe_change: 0, least_primary_change: 0, least_share_change: 0, least_mean_change: 0 };

/** Each is what `months` takes, and the study's settings. */
export const STEADY = {
  "12% events": [{}],
  "The same, with no least size": [{}, { monitor: ANY_SIZE }],
  "1.5% events": [{ logit: -4.7 }],
  "A lab with a log SD of 2": [{ skew: 2 }],
  "Six wards of 10 a month": [{ wards: [44, 1, 1, 1, 1, 1, 1] }],
  "Patients with 6 rows on average": [{ stay: 6 }, CLUSTERED],
  "A measurement with skewed errors": [skewedErrors],
  "By week": [{}, { monitor: { by: "date:week" } }],
  "A baseline of 3 months": [{ count: 15 }, { monitor: { baseline_until: "2023-03-31" } }],
  "Average precision as the primary metric": [{}, watching("average_precision")],
  "The same, with 1.5% events": [{ logit: -4.7 }, watching("average_precision")],
  "F1, with 6 rows a patient": [{ stay: 6 }, { ...CLUSTERED, ...watching("f1") }],
  "The calibration slope": [{}, watching("calibration_slope")],
  "The scaled Brier score": [{}, watching("scaled_brier")],
  "R², with skewed errors": [skewedErrors, watching("r2")],
};

const after = (change) => (row, month) => month >= 12 && change(row);
const scaled = (factor) => after((row) => ({ truth: row.truth * factor }));
const inOneWard = (shift) => after((row) => row.ward === "w0" && { x: row.x + shift });

/** Each is a fault from the thirteenth month, and the measure that should show it. */
export const FAULTS = {
  "O/E falls by a third": [scaled(2 / 3), "oe_ratio"],
  "O/E falls by 20%": [scaled(0.8), "oe_ratio"],
  "AUROC falls by about 0.08": [after((row) => ({ truth: expit(-2.11 + 0.64 * row.x) })), "auroc"],
  "An input rises by 0.5 SD on one ward": [inOneWard(0.5), "mean"],
  "An input rises by 0.25 SD on one ward": [inOneWard(0.25), "mean"],
  "A lab's missing share rises by 5 points": [
    after((row) => Number(row.patient.slice(1)) % 19 === 0 && { lab: "" }),
    "missing_share",
  ],
};
