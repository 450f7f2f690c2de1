// Formats numbers and statuses for the reader.
import { catalogue } from "../../build/generated/catalogue.ts";
import type { ByName, Estimate, Value } from "../../wasm/engine/types.ts";

export const NO_VALUE = "–";
const SHARES = new Set(
  [...catalogue.metrics, ...catalogue.scores].flatMap(({ name, is_share }) => (is_share ? [name] : [])),
);

const RATIOS = new Set(catalogue.metrics.flatMap(({ name, better }) => (better === "ratio_near_one" ? [name] : [])));

export const isShare = (metric: string): boolean => SHARES.has(metric);
export const isRatio = (metric: string): boolean => RATIOS.has(metric);

/** Ignores inherited properties, because keys come from users' files and one could be "constructor". */
export function own<T>(record: ByName<T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

const formats = new Map<number, Intl.NumberFormat>();

function fixed(value: number, decimals: number): string {
  const format =
    formats.get(decimals) ??
    new Intl.NumberFormat("en", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
      signDisplay: "negative",
    });
  formats.set(decimals, format);
  return format.format(value).replace("-", "−");
}

const MOST_DECIMALS = 6;
const SMALLEST_SHOWN = 10 ** -MOST_DECIMALS;

/** Chooses enough decimals for three or four figures, and more if a small number would otherwise read as 0. */
function decimalsFor(value: number): number {
  const size = Math.abs(value);
  if (size < SMALLEST_SHOWN) return 3;
  return size < 1 ? Math.max(3, -Math.floor(Math.log10(size))) : Math.max(0, 3 - Math.floor(Math.log10(size)));
}

export const count = (value: Value): string => (value === null ? NO_VALUE : fixed(value, 0));
export const decimal = (value: Value | undefined): string =>
  typeof value === "number" ? fixed(value, decimalsFor(value)) : NO_VALUE;
export const counted = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Drops trailing zeros, so that a setting reads as the user typed it: 0.15, not 0.150. */
export const brief = (value: Value | undefined): string =>
  typeof value === "number"
    ? Number(value.toPrecision(4)).toLocaleString("en", { maximumSignificantDigits: 4 }).replace("-", "−")
    : NO_VALUE;

/** Keeps every digit, for a threshold or a margin, which must give the same result when it is typed elsewhere. */
export const exact = (value: Value | undefined): string =>
  typeof value === "number"
    ? value.toLocaleString("en", { maximumSignificantDigits: 21, useGrouping: false }).replace("-", "−")
    : NO_VALUE;

/** Writes a length of time in the unit that a ward would use for it. */
export function duration(hours: number): string {
  const [size, unit] =
    hours > 72 ? [hours / 24, "day"] : hours < 1 && hours > 0 ? [60 * hours, "minute"] : [hours, "hour"];
  const shown = size.toLocaleString("en", { maximumFractionDigits: 1 });
  return `${shown} ${unit}${shown === "1" ? "" : "s"}`;
}

/** Labels a place on an axis, briefly enough that neighbours do not meet. */
export const tick = (value: number): string =>
  value
    .toLocaleString("en", { maximumSignificantDigits: 5, notation: Math.abs(value) >= 10_000 ? "compact" : "standard" })
    .replace("-", "−");

export function percent(share: Value | undefined): string {
  if (typeof share !== "number") return NO_VALUE;
  const nearEnd = Math.min(Math.abs(share), Math.abs(1 - share));
  return `${fixed(100 * share, nearEnd > 1e-9 && nearEnd < 0.0005 ? 3 : 1)}%`;
}

export function pValue(p: Value): string {
  if (p === null) return NO_VALUE;
  return p < 0.001 ? "< 0.001" : fixed(p, 3);
}

export function metricValue(metric: string, value: Value | undefined): string {
  return SHARES.has(metric) ? percent(value) : decimal(value);
}

const STATUSES: ByName<string> = {
  not_run: "not run",
  one_class: "only one outcome",
  not_a_probability: "needs a probability",
  no_events: "no events",
  no_non_events: "everyone has the event",
  none_flagged: "no one is flagged",
  all_flagged: "everyone is flagged",
  no_usable_threshold: "no threshold applies",
  no_threshold: "needs a cutoff",
  constant_prediction: "all scores are equal",
  constant_target: "the outcome does not vary",
  constant_feature: "the input does not vary",
  separation: "outcomes are perfectly separated",
  slope_not_positive: "its risks do not rise with the outcome, so an update would reverse or erase its ranking",
  too_few_clusters: "there are too few independent patients for a test",
  follow_up_ends_early: "no one was followed to the horizon",
  no_comparable_pairs: "no event has anyone to be compared with",
  not_converged: "the fit did not converge",
  no_skill_to_lose: "no skill to lose",
  text_feature: "text cannot be jittered",
  too_few_draws: "needs two draws",
  cannot_be_missing: "no score if missing",
  skipped_min_slice_size: "too few patients",
  skipped_min_samples: "too few patients for an interval",
  insufficient_valid_resamples: "too few usable resamples",
  independence_not_declared: "the cohorts were not declared independent",
  overlapping_cohorts_not_supported: "the cohorts share patients",
  undefined_point_estimate: "there is no estimate",
  thresholds_differ: "the thresholds differ",
  no_variation: "every resample gave the same value",
  disabled: "intervals are off",
  zero_in_reference: "it is 0 in the reference group",
  too_few_counts: "too few to give an interval",
  not_measured: "this study does not measure it",
  new_slice: "new since the reference",
  missing_slice: "only in the reference",
};

export const statusWords = (status: string): string => own(STATUSES, status) ?? status.replaceAll("_", " ");

export interface Worded {
  text: string;
  interval: string;
}

type Bounded = Pick<Estimate, "estimate" | "lower" | "upper" | "status">;

/** Puts a difference into the units that it is read in: points for a share, and a ratio for what the core took logs of. */
export function inReadingUnits(metric: string, difference: number): number {
  if (isRatio(metric)) return Math.exp(difference);
  return isShare(metric) ? 100 * difference : difference;
}

/** Adds decimals until the two ends differ, so that a narrow interval is not shown as having no width. */
function decimalsBetween(lower: number, upper: number, least: number): number {
  let decimals = least;
  while (decimals < MOST_DECIMALS && upper - lower > SMALLEST_SHOWN && upper - lower < 4 * 10 ** -decimals) decimals++;
  return decimals;
}

/** Writes an estimate and its interval to the same decimals. A `signed` one is a difference, as in `inReadingUnits`. */
export function word(metric: string, { estimate, lower, upper, status }: Bounded, signed = false): Worded {
  if (estimate === null) return { text: statusWords(status), interval: "" };
  const bounded = lower !== null && upper !== null;
  const shown = (value: number): number => (signed ? inReadingUnits(metric, value) : value);
  const [low, high] = bounded ? [shown(lower), shown(upper)] : [shown(estimate), shown(estimate)];
  const least = isShare(metric) ? 1 : decimalsFor(Math.max(Math.abs(low), Math.abs(high)));
  const write = (value: number): string => {
    if (isShare(metric) && !signed) return percent(value);
    const text = fixed(shown(value), decimalsBetween(low, high, least));
    return signed && !isRatio(metric) && value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
  };
  const text = write(estimate);
  return {
    text: signed ? `${isRatio(metric) ? "×" : ""}${text}${isShare(metric) ? " points" : ""}` : text,
    interval: bounded ? `${write(lower)} to ${write(upper)}` : "",
  };
}

/** Writes a margin as the user gave it, and in the units of the differences beside it if those are others. */
export function marginWords(metric: string, margin: number): string {
  if (isRatio(metric)) return `${exact(margin)} on the log scale (×${decimal(inReadingUnits(metric, margin))})`;
  return isShare(metric)
    ? `${exact(margin)} (${brief(inReadingUnits(metric, margin))} point${margin === 0.01 ? "" : "s"})`
    : exact(margin);
}

/** Spells out each code that a terminal would obey, or that turns the text after it round. Tabs and line breaks stay. */
export const visible = (text: string): string =>
  text.replace(
    /[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/gu,
    (code) => `[U+${code.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}]`,
  );

export function withInterval(metric: string, estimate: Estimate, signed = false): string {
  const { text, interval } = word(metric, estimate, signed);
  return interval ? `${text} (${interval})` : text;
}

/** Removes the flags and keys that the core's messages name, because they mean nothing to a user of the page. */
export const withoutFlags = (message: string): string => message.replace(/ \((?:--[a-z-]+|key )[^)]*\)/g, "");

export const listed = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);

export const someOf = (items: string[], most = 4): string =>
  listed(items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items);
