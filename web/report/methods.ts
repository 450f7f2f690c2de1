// A methods paragraph, made from the study's settings.

import { listAt } from "../../wasm/engine/settings.ts";
import type { Report } from "../../wasm/engine/types/report.ts";
import { outcomes } from "./codes.ts";
import { brief, count, counted, listed, percent } from "./format.ts";
import { nounOf } from "./glossary.ts";
import { cohortLine, levelOf } from "./wording.ts";

function measures({ task, models, primary_metric }: Report): string[] {
  const thresholds = [...new Set(models.flatMap((model) => model.thresholds.filter((one) => one !== null).map(brief)))];
  const risks = outcomes[task].predicts_risks && models.some((model) => model.probabilities);
  return [
    `The primary metric was ${nounOf(primary_metric)}.`,
    risks
      ? "Calibration was assessed by the ratio of observed to expected events, the intercept and slope of a logistic fit on the log odds, and a restricted cubic spline; clinical utility by net benefit."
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
  if (cluster) return [`${start} of whole clusters by ${cluster}; the calibration fits use sandwich errors.`];
  return [
    stratified
      ? `${start}, drawn within outcome classes for AUROC, accuracy, F1 and log loss, which holds the event rate fixed, and from all rows otherwise.`
      : `${start} of rows.`,
    outcomes[report.task].predicts_risks
      ? "Proportions have Wilson intervals, and O/E (on the log scale), calibration slope and intercept have Wald intervals."
      : "",
  ];
}

function stresses({ study, stressed }: Report): string[] {
  const companions = listAt(study, "stress.blackout_companions");
  const { blackout_rate: rate, flipper_steps: steps } = study.stress ?? {};
  return [
    study.bundle?.root ? "The perturbed rows came from a bundle." : "",
    stressed.feature
      ? `${listed([stressed.feature, ...companions])} was set to missing for a random ${percent(rate)} of patients, and for all.`
      : "",
    stressed.jitter_sd === null
      ? ""
      : `Gaussian noise with a standard deviation of ${brief(stressed.jitter_sd)} was added to it in ${counted(stressed.jitter_draws, "draw")}.`,
    stressed.scan_rows > 0
      ? `Every input was in turn set to missing and jittered, in ${counted(stressed.scan_rows, "patient")}.`
      : "",
    stressed.flipper_pairs > 0
      ? `Decisions were traced along ${count(stressed.flipper_pairs)} straight paths${study.bundle?.root ? "" : ` of ${steps} steps`} between patients with different outcomes.`
      : "",
  ];
}

function contrasts(report: Report): string[] {
  const { comparisons, subgroups, reference_cohort: reference, models } = report;
  const tests = new Set(comparisons.flatMap(({ metrics }) => Object.values(metrics).map(({ test }) => test)));
  const named = [
    ...(tests.has("delong") ? ["DeLong's paired test"] : []),
    ...(tests.has("permutation") ? ["a paired permutation test"] : []),
  ];
  return [
    comparisons.length > 0
      ? `Models were compared on the same resamples${named.length > 0 ? `, with p-values from ${listed(named)}${comparisons.length > 1 ? " and Holm's adjustment" : ""}` : ""}.`
      : "",
    subgroups.length > 0
      ? `Subgroups by ${listed(subgroups.map(({ column }) => column))} are exploratory, with no adjustment for their number.`
      : "",
    reference ? `Changes are against ${counted(reference.n, "row")} of ${reference.file}.` : "",
    models[0]?.joint_intervals ? "Patients in both cohorts were resampled jointly." : "",
  ];
}

export function methodsParagraph(report: Report): string {
  const exclusions = report.exclusions.map(({ reason, n }) => `${count(n)}: ${reason}`);
  const opening = `We evaluated ${listed(report.models.map(({ name }) => name))} on ${cohortLine(report)}${exclusions.length > 0 ? ` (${exclusions.join("; ")})` : ""}.`;
  return [
    opening,
    ...measures(report),
    ...intervals(report),
    ...stresses(report),
    ...contrasts(report),
    `The analysis used Wardcheck ${report.version}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function ownWords({ study: { about } }: Report): [string, string][] {
  const entries: [string, string | undefined][] = [
    ["Intended use", about?.intended_use],
    ["Setting", about?.setting],
    ["Outcome", about?.outcome],
  ];
  return entries.filter((entry): entry is [string, string] => Boolean(entry[1]));
}
