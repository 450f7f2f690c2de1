import type { Confusion, Handover, ModelReport, Report, Update, UpdateFinding } from "../../../../wasm/engine/types.ts";
import { brief, count, counted, exact, percent, pValue, statusWords, withInterval } from "../../format.ts";
import { estimateCell, type Grid, termCell } from "../../grids/grid.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import { SANDWICH_TESTS } from "../../outcomes/view.ts";
import { aboutIfExpected, personOf, unitOf } from "../../wording.ts";
import type { Sentence } from "../view.ts";

/** The core gives an update with every one of its findings. */
const updateOf = ({ update }: ModelReport): Update => update as Update;

export const METHOD_NAMES: Record<Update["method"], string> = {
  none: "As it is",
  intercept: "New intercept",
  logistic: "New intercept and slope",
};

const p = (value: number | null): string => `p ${pValue(value).startsWith("<") ? "" : "= "}${pValue(value)}`;

function changedRisks({ test_values: values, scale, from_survival }: Handover): string {
  const oldRisk = (score: number): number => (from_survival ? 1 - score / scale : score / scale);
  const [low, high] = [values[1], values[3]].map(
    (one) => one && `${brief(100 * oldRisk(one.old_score))}% becomes ${percent(one.new_risk)}`,
  );
  return `a risk of ${low}, and ${high}`;
}

const flags = ({ tp, fp }: Confusion, report: Report): string =>
  `${count(tp + fp)} (${aboutIfExpected(report)}${count(tp)} with the outcome)`;

export const sentences: Record<UpdateFinding, Sentence> = {
  update_impossible: ({ value: { status } }) =>
    status === "not_a_probability"
      ? "It gives points or ranks, and only risks can be updated. For a risk at each number of points, update a formula such as logistic(points - 3) with a new intercept and slope."
      : `It cannot be updated: ${statusWords(status)}.`,
  update_not_needed: (_, model) =>
    `It is kept as it is, since a new intercept and slope are not shown to fit better (${p(updateOf(model).p_against_none)}). The fewer the events, the larger the fault that this test can miss.`,
  update_made: (_, model) => {
    const { method, handover } = updateOf(model);
    return `With a ${METHOD_NAMES[method].toLowerCase()}, ${changedRisks(handover as Handover)}. The ranking is unchanged, and so is AUROC.`;
  },
  update_gain: (f, model, report) => {
    const { method, cross_validated: held } = updateOf(model);
    const [before, after] = [held.none, held[method]].map((one) => brief(one?.brier));
    const verdict = f.tone === "good" ? "improves its risks" : "is not shown to improve its risks";
    return `On ${personOf(report)}s left out of the fit, the update ${verdict}: the Brier score goes from ${before} to ${after}, a change of ${withInterval("brier", f.value, true)}.`;
  },
  update_threshold: (_, model, report) => {
    const { same_decisions: same, handover } = updateOf(model);
    if (!same || !handover) return "";
    const inUnits =
      handover.scale === 1 ? "" : ` (${brief(same.threshold * handover.scale)} in the column's own units)`;
    const own = handover.from_survival
      ? ` (a chance of survival of ${exact(Number(((1 - same.threshold) * handover.scale).toPrecision(12)))} or less)`
      : inUnits;
    return `To flag at an updated risk of ${exact(model.thresholds[0])} without changing the model, set its threshold to ${exact(same.threshold)}${own}. Of the ${counted(report.n_samples, unitOf(report))} it then flags ${flags(same.after, report)}, where now it flags ${flags(same.before, report)}.`;
  },
  update_few_events: (f, _, report) =>
    `The update rests on only ${counted(f.value.estimate ?? 0, personOf(report))} with the rarer outcome, where 100 is the usual least. Check it on later patients before using it.`,
};

export function heldOutGrid({ name, threshold_is_default }: ModelReport, { method, cross_validated }: Update): Grid {
  const metrics = (["brier", "log_loss", "net_benefit"] as const).filter(
    (metric) => metric !== "net_benefit" || !threshold_is_default,
  );
  const methods = Object.keys(METHOD_NAMES) as Update["method"][];
  return {
    caption: `${name}: on rows left out of the fit`,
    head: ["Update", ...metrics.map(termCell)],
    rows: methods.flatMap((one) => {
      const held = cross_validated[one];

      return held
        ? [
            [
              { text: METHOD_NAMES[one], note: one === method ? "chosen" : "" },
              ...metrics.map((metric) => brief(held[metric])),
            ],
          ]
        : [];
    }),
    footnote:
      "Cross-validation in up to ten folds. It says how each update does in patients like these, and not at another site or time.",
  };
}

export function fitGrid({ name }: ModelReport, update: Update): Grid {
  return {
    caption: `${name}: the fit`,
    head: ["Part", "Value"],
    rows: [
      ["Intercept", estimateCell("", update.intercept)],
      ["Slope", update.method === "logistic" ? estimateCell("", update.slope) : "1, kept"],
      ["A new intercept and slope, against no update", p(update.p_against_none)],
      ["The same, against a new intercept alone", p(update.p_against_intercept)],
    ],
  };
}

const LINK_WORDS: Record<Handover["link"], { to: string; from: string }> = {
  logit: { to: "ln(p / (1 − p))", from: "1 / (1 + exp(−z))" },
  cloglog: { to: "ln(−ln(1 − p))", from: "1 − exp(−exp(z))" },
};

export function equationWords({ intercept, slope, scale, link, from_survival }: Handover): string {
  const score = scale === 1 ? "the old score" : `the old score divided by ${exact(scale)}`;
  const ofRisk = scale === 1 ? "Take the old risk p" : `Divide the old score by ${exact(scale)} to give a risk p`;
  const first = from_survival ? `Take p, which is one minus ${score}` : ofRisk;
  const times = slope === 1 ? "" : `multiply that by ${exact(slope)}, `;
  const { to, from } = LINK_WORDS[link];
  return `${first}, work out ${to}, ${times}and ${intercept < 0 ? "subtract" : "add"} ${exact(Math.abs(intercept))}. Call the result z. The new risk is ${from}.`;
}

export const testGrid = ({ name }: ModelReport, { test_values }: Handover): Grid => ({
  caption: `${name}: values to test with`,
  head: ["Old score", "New risk"],
  rows: test_values.map(({ old_score, new_risk }) => [exact(old_score), new_risk.toFixed(6)]),
  footnote: "These are made up, and no patient's.",
});

export function methods(report: Report): string[] {
  const asked = report.study.update?.method;
  if (!asked) return [];
  const { scale, tests } = OUTCOME_VIEWS[report.task].updating ?? {
    scale: "the log odds",
    tests: report.cohort.clusters === null ? "likelihood ratio tests" : SANDWICH_TESTS,
  };
  const how =
    asked === "auto"
      ? `by the closed test of Vergouwe and colleagues (2017), with ${tests} at 5%`
      : `with a new intercept${asked === "logistic" ? " and slope" : ""}`;
  return [
    `Updates were made on ${scale} ${how}, and judged by cross-validation in up to ten folds${report.cohort.clusters === null ? "" : ` of whole ${personOf(report)}s`}.`,
  ];
}
