import { outcomes } from "../../../../build/generated/catalogue.ts";
import type { Report } from "../../../../wasm/engine/types.ts";
import { counted, exact, listed } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import { levelOf, stayOf } from "../../wording.ts";

function measures(report: Report): string[] {
  const { task, models, primary_metric } = report;
  const view = OUTCOME_VIEWS[task];
  const fit = view.calibrationFit?.(report) ?? "the intercept and slope of a logistic fit on the log odds";
  const thresholds = [...new Set(models.flatMap((model) => model.thresholds.filter((one) => one !== null).map(exact)))];
  const risks = outcomes[task].predicts_risks && models.some((model) => model.probabilities);
  return [
    ...(view.measured?.(report) ?? []),
    `The primary metric was ${nounOf(primary_metric)}.`,
    risks
      ? `Calibration was assessed by the ratio of observed to expected events, ${fit}, and a restricted cubic spline; clinical utility by net benefit.`
      : "",
    thresholds.length > 0
      ? `A score at or above ${listed(thresholds)} counted as a flag${models.some((model) => model.threshold_is_default) ? "; 0.5 is a default, and not a clinical choice" : ""}.`
      : "",
  ];
}

function intervals(report: Report): string[] {
  const { enabled, resamples = 0, seed, cluster_column: cluster, sampling } = report.study.uncertainty ?? {};
  if (!enabled) return ["No confidence intervals were computed."];
  const stratified = sampling === "stratified" && outcomes[report.task].has_strata;
  const start = `Intervals are ${levelOf(report)} percentile intervals from ${counted(resamples, "bootstrap resample")} (seed ${seed})`;
  if (report.cohort.clusters !== null)
    return [
      `${start} of whole ${cluster ? `clusters by ${cluster}` : `${stayOf(report)}s`}; the calibration fits use sandwich errors.`,
    ];
  return [
    stratified
      ? `${start}, drawn within outcome classes for AUROC, accuracy, F1 and log loss, which holds the event rate fixed, and from all rows otherwise.`
      : `${start} of rows.`,
    outcomes[report.task].predicts_risks
      ? (OUTCOME_VIEWS[report.task].formulaIntervals ??
        "Proportions have Wilson intervals, and O/E (on the log scale), calibration slope and intercept have Wald intervals.")
      : "",
  ];
}

function fewEvents({ models, task }: Report): string {
  const methods = models.flatMap(({ metrics, per_label = {}, slices }) =>
    [
      metrics,
      ...Object.values(per_label),
      ...Object.values(slices).flatMap((column) => Object.values(column).map((slice) => slice.metrics)),
    ].flatMap((estimates) => Object.values(estimates).map(({ method }) => method)),
  );
  return [
    methods.some((method) => method.endsWith("bootstrap_t"))
      ? `With under 100 events or non-events, ${OUTCOME_VIEWS[task].studentised ?? "AUROC, average precision, the Brier scores and net benefit"} have Student's intervals from the resamples' standard error, on the logit or log scale where they are bounded.`
      : "",
    methods.includes("newcombe") ? "An AUROC that the resamples cannot vary has Newcombe's score interval." : "",
  ]
    .join(" ")
    .trim();
}

const WARNINGS =
  "A warning needs a size that matters, and a test with Holm's adjustment for all the metrics, groups, inputs and models looked at. The intervals and verdicts in tables are not adjusted.";

export const methods = (report: Report): string[] => [
  ...measures(report),
  ...intervals(report),
  fewEvents(report),
  report.study.uncertainty?.enabled ? WARNINGS : "",
];
