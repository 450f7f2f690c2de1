// Several parts of the report share these words.
import type { Finding, Notice, NoticeCode, OperatingPoint, Report, Shift } from "../../wasm/engine/types.ts";
import {
  brief,
  count,
  counted,
  inReadingUnits,
  isRatio,
  isShare,
  listed,
  metricValue,
  withInterval,
} from "./format.ts";
import { nounOf } from "./glossary.ts";
import { OUTCOME_VIEWS } from "./outcomes/index.ts";

export const LOCAL_ONLY = "For use inside this hospital: it has not been checked for small counts.";

export const primaryNoun = (report: Report): string => nounOf(report.primary_metric);
export const scoresNoun = (report: Report): string => OUTCOME_VIEWS[report.task].scores;

export const isNegative = (f: Finding): boolean => (f.value.estimate ?? 0) < 0;

/** A finding's difference, taken the way round that is not negative. */
export function turnedUp(f: Finding): Finding["value"] {
  const { estimate, lower, upper } = f.value;
  const turn = (bound: number | null): number | null => bound && -bound;
  return isNegative(f) ? { ...f.value, estimate: turn(estimate), lower: turn(upper), upper: turn(lower) } : f.value;
}

/** Writes a difference without its sign, for a sentence that says in words which way it goes. */
export function unsigned(f: Finding): string {
  return withInterval(f.subject, turnedUp(f), true).replaceAll("+", "");
}

/** Says what a count counts: with clusters, one patient may have many rows. */
export function unitOf({ cohort: { timeline, clusters } }: Report): string {
  if (timeline) return timeline.unit === "score" ? "score" : timeline.id_names;
  return clusters === null ? "patient" : "row";
}

/** Names what one ID of a log stands for. */
export const stayOf = ({ cohort }: Report): string => cohort.timeline?.id_names ?? "patient";

/** Names what is independent, and so resampled whole. */
export const personOf = (report: Report): string =>
  report.study.uncertainty?.cluster_column ? "patient" : stayOf(report);

export const overScoresWords = (report: Report): string =>
  unitOf(report) === "score"
    ? "Every measure is over scores, and not patients: sensitivity is the share of scores with the outcome that are flagged."
    : "";

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const anyUnknown = (report: Report): boolean => (report.follow_up?.censored_early ?? 0) > 0;

export const aboutIfExpected = (report: Report): string => (anyUnknown(report) ? "about " : "");

export const seenWithOutcome = (events: number, report: Report): string =>
  `${count(events)} ${anyUnknown(report) ? "known to have" : "with"} the outcome`;

export const expectedCountsWords = (report: Report): string =>
  anyUnknown(report)
    ? "Some outcomes are not known, so these are expected counts, from the observed risk among the flagged and among the others."
    : "";

export function workloadWords({ workload: { base, flagged, found, missed } }: OperatingPoint, report: Report): string {
  return `of ${counted(base, unitOf(report))} it flags ${count(flagged)}, ${aboutIfExpected(report)}${count(found)} of them rightly, and misses ${aboutIfExpected(report)}${count(missed)}`;
}

/** Writes a shift's change, as in "a change of −5.0 points (−8.1 to −1.9)". */
export function changeWords({ metric, change }: Shift, noun = "change"): string {
  return isRatio(metric)
    ? `a ratio of ${withInterval("", change)}`
    : `a ${noun} of ${withInterval(metric, change, true)}`;
}

/** Writes a whole shift, as in "AUROC went from 0.780 to 0.700, a change of −0.080 (−0.110 to −0.050)". */
export function shiftWords(shift: Shift, verb: string): string {
  const { metric, from, to } = shift;
  return `${nounOf(metric)} ${verb} from ${metricValue(metric, from)} to ${metricValue(metric, to)}, ${changeWords(shift)}`;
}

export function leastWords({ metric, least }: Shift): string {
  if (isRatio(metric)) return `a factor of ${brief(least)}`;
  return isShare(metric) ? `${brief(inReadingUnits(metric, least ?? 0))} points` : brief(least);
}

/** The core gives a shift with every finding of the codes whose sentences call this. */
export const shiftOf = (f: Finding): Shift => f.shift as Shift;

/** Says why a difference whose interval leaves out "none" is no warning. */
export function doubtWords(f: Finding): string {
  if (f.standing === "may_be_chance") return " With so much looked at, that may be chance.";
  if (f.standing !== "too_small") return "";
  const { metric, change, least } = shiftOf(f);
  // A change of 0.0198 is shown as 0.020.
  const size = (value: number | null): number => Math.abs(isRatio(metric) ? Math.log(value ?? 1) : (value ?? 0));
  return ` That is ${size(change.estimate) > 0.95 * size(least) ? "just " : ""}too small for a warning, which needs ${leastWords(shiftOf(f))}.`;
}

export const moreWords = ({ more }: Finding, noun: string): string =>
  more ? ` The same holds, by less, for ${count(more)} more ${noun}${more === 1 ? "" : "s"}.` : "";

/** For a fault with two directions, where the others need not share this one's. */
export const eitherWayWords = ({ more }: Finding, noun: string): string =>
  more ? ` There is a smaller shift, up or down, for ${counted(more, `more ${noun}`)}.` : "";

/** Says that a view shows only the worst, or nothing if it shows all. */
export const worstOfWords = (shown: number, all: number): string =>
  all > shown ? ` The worst ${count(shown)} are shown, worst first; the table has the ${count(all - shown)} more.` : "";

export function unjudgedWords(f: Finding, report: Report): string {
  const why =
    f.detail === "disabled"
      ? "the study did not ask for “Intervals for subgroups”"
      : `${f.more === 1 ? "it has" : "they have"} too few ${OUTCOME_VIEWS[report.task].evidence}`;
  return `${counted(f.more ?? 0, "subgroup")}, since ${why}`;
}

const ROUTINE = new Set<NoticeCode>([
  "task_inferred",
  "default_threshold",
  "scan_sampled",
  "risks_clipped",
  "no_cutoff",
  "parity_mismatch",
  "category_respelt",
  "highest_is_no_risk",
  "held_in_range",
  "threshold_from_capacity",
]);

/** The sentence about alerts repeats these, so other warnings come first. */
const isRepeated = ({ code }: Notice): boolean => code === "events_without_stay" || code === "events_before_scores";

/** A warning says that a result could be wrong. Other notices only record what was done. */
export const isWarning = ({ code }: Notice): boolean => !ROUTINE.has(code);

export const warningsOf = ({ notices }: Report): Notice[] =>
  notices.filter(isWarning).toSorted((a, b) => Number(isRepeated(a)) - Number(isRepeated(b)));

export function cohortLine(report: Report): string {
  const { cohort, task } = report;
  const rule = cohort.timeline && report.study.input?.per_id;
  const picked = rule ? `, each by its ${rule === "max" ? "highest" : rule} score,` : "";
  const stays = cohort.timeline?.unit === "score" ? ` of ${counted(cohort.timeline.stays, stayOf(report))}` : picked;
  const hasPatients = cohort.clusters !== null && (!cohort.timeline || personOf(report) !== stayOf(report));
  const size = `${counted(cohort.n, unitOf(report))}${stays}${hasPatients ? ` from ${counted(cohort.clusters ?? 0, "patient")}` : ""}`;
  const leftOut = cohort.exclusions.reduce((sum, { n }) => sum + n, 0);
  return `${size} in ${cohort.file}, ${OUTCOME_VIEWS[task].describe(report)}${leftOut > 0 ? `; ${counted(leftOut, cohort.timeline ? "score" : "row")} left out` : ""}`;
}

export const titleOf = ({ study, models }: Report): string =>
  study.project ??
  `Validation of ${models.length > 3 ? `${models.length} models` : listed(models.map(({ name }) => name))}`;

export const levelOf = ({ study }: Report): string => `${brief(100 * (study.uncertainty?.confidence_level ?? 0.95))}%`;

const NOT_SHOWN =
  "These numbers describe this cohort and the stresses that were declared. They do not show how a model does at another site or time, that its outcome was recorded fairly, or that using it helps patients.";

export const limitsWords = (report: Report): string =>
  [OUTCOME_VIEWS[report.task].assumption, NOT_SHOWN].filter(Boolean).join(" ");
