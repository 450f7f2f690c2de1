// Several parts of the report share these words.
import type { Finding, Notice, NoticeCode, Report } from "../../wasm/engine/types.ts";
import { brief, counted, listed, withInterval } from "./format.ts";
import { nounOf } from "./glossary.ts";
import { OUTCOME_VIEWS } from "./outcomes/index.ts";

export const LOCAL_ONLY = "Local aggregates: not approved for release.";

export const primaryNoun = (report: Report): string => nounOf(report.primary_metric);
export const scoresNoun = (report: Report): string => OUTCOME_VIEWS[report.task].scores;

export const isNegative = (f: Finding): boolean => (f.value.estimate ?? 0) < 0;

/** Writes a difference without its sign, for a sentence that says in words which way it goes. */
export function unsigned(f: Finding): string {
  const { estimate, lower, upper } = f.value;
  const turn = (bound: number | null): number | null => bound && -bound;
  const turned = { ...f.value, estimate: turn(estimate), lower: turn(upper), upper: turn(lower) };
  return withInterval(f.subject, isNegative(f) ? turned : f.value);
}

const ROUTINE = new Set<NoticeCode>([
  "task_inferred",
  "default_threshold",
  "scan_sampled",
  "risks_clipped",
  "no_cutoff",
  "parity_mismatch",
  "category_respelt",
]);

/** A warning says that a result could be wrong. Other notices only record what was done. */
export const isWarning = ({ code }: Notice): boolean => !ROUTINE.has(code);

export function cohortLine(report: Report): string {
  const { cohort, task } = report;
  const size =
    cohort.clusters === null
      ? counted(cohort.n, "patient")
      : `${counted(cohort.n, "row")} from ${counted(cohort.clusters, "patient")}`;
  const leftOut = cohort.exclusions.reduce((sum, { n }) => sum + n, 0);
  return `${size} in ${cohort.file}, ${OUTCOME_VIEWS[task].describe(report)}${leftOut > 0 ? `; ${counted(leftOut, "row")} left out` : ""}`;
}

export const titleOf = ({ study, models }: Report): string =>
  study.project ??
  `Validation of ${models.length > 3 ? `${models.length} models` : listed(models.map(({ name }) => name))}`;

export const levelOf = ({ study }: Report): string => `${brief(100 * (study.uncertainty?.confidence_level ?? 0.95))}%`;

export const NOT_SHOWN =
  "These numbers describe this cohort and the stresses that were declared. They do not show how a model does at another site or time, that its outcome was recorded fairly, or that using it helps patients.";
