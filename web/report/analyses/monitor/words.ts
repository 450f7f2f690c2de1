import type { Episode, Monitor, PeriodStatus, SpellOf, WatchedSeries } from "../../../../wasm/engine/types.ts";
import { brief, count, counted, listed, metricValue, percent, someOf } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import type { Grid } from "../../grids/grid.ts";
import { capitalised } from "../../wording.ts";

type Place = Pick<WatchedSeries, "column" | "group">;
type Watched = Pick<WatchedSeries, "measure" | "input" | "category">;

export const placeName = ({ column, group }: Place): string =>
  column === null ? "Whole cohort" : `${column}: ${group}`;
const where = ({ column, group }: Place): string =>
  column === null ? "in the whole cohort" : `where ${column} is ${group}`;
const isSamePlace = (a: Place, b: Place): boolean => a.column === b.column && a.group === b.group;

export function watchedName({ measure, input, category }: Watched): string {
  if (measure === "missing_share") return `the share with ${input} missing`;
  if (measure === "unscored_share") return "the share of rows with no score";
  if (measure === "categories") return `the share whose ${input} is ${category}`;
  if (measure === "mean") return `mean ${input}`;
  return `${measure === "mean_score" ? "the mean score" : nounOf(measure)}${category === null ? "" : ` for “${category}”`}`;
}

export const isShareWatched = ({ measure }: Watched): boolean =>
  ["unscored_share", "missing_share", "categories", "flag_rate"].includes(measure);

export function watchedValue(watched: Watched, value: number | null): string {
  if (isShareWatched(watched)) return percent(value);
  return watched.measure === "mean" ? brief(value) : metricValue(watched.measure, value);
}

export const periodsWith = ({ periods }: Monitor, ...statuses: PeriodStatus[]): string[] =>
  periods.filter(({ status }) => statuses.includes(status)).map(({ label }) => label);
export const periodWords = (monitor: Monitor, status: PeriodStatus): string => someOf(periodsWith(monitor, status));
export const placeWords = ({ overview }: Monitor, status: string): string =>
  someOf(
    overview
      .filter((place) => place.status === status)
      .map(({ column, group }) => (column === null ? "the whole cohort" : `${column} ${group}`)),
  );

const MOST_INPUTS_NAMED = 2;
const NO_INPUTS = "No input is watched.";
const watchesInputs = ({ series }: Monitor): boolean => series.some(({ input }) => input !== null);

export function episodeWords(episode: Episode, monitor: Monitor): string {
  const label = (period: number): string => monitor.periods[period]?.label ?? "";
  const change = ({ series: at, spell: which }: SpellOf) => {
    const series = monitor.series[at] as WatchedSeries;
    const { since, last, stands, value, raised } = series.spells[which] as WatchedSeries["spells"][number];
    const ended = since === last ? `in ${label(since)}` : `from ${label(since)} to ${label(last)}`;
    return {
      isInput: series.input !== null,
      raised,
      what: `${watchedName(series)}${isSamePlace(series, episode) ? "" : ` ${where(series)}`}`,
      when: stands ? `since ${label(since)}` : ended,
      moved: `from ${watchedValue(series, series.baseline)} to ${watchedValue(series, value)}`,
    };
  };
  const [lead, ...rest] = episode.changes.map(change);
  if (!lead) return "";
  const inputs = rest.filter(({ isInput }) => isInput);
  const named = inputs
    .slice(0, MOST_INPUTS_NAMED)
    .map(({ what, moved, when }) => `${what} went ${moved}${when === lead.when ? "" : ` ${when}`}`);
  const others = [...rest.filter(({ isInput }) => !isInput), ...inputs.slice(MOST_INPUTS_NAMED)].map(
    ({ what }) => what,
  );
  const hasAlarm = (fits: (series: WatchedSeries) => boolean): boolean =>
    monitor.series.some(
      (series, at) =>
        fits(series) &&
        (episode.column === null || isSamePlace(series, episode) || episode.changes.some((one) => one.series === at)) &&
        series.spells.some(({ since, last }) => since <= episode.last && episode.since <= last),
    );
  return [
    `${capitalised(where(episode))}, ${lead.what} went ${lead.moved} ${lead.when}${named.length > 0 ? `, while ${listed(named)}` : ""}.`,
    others.length > 0 && `${capitalised(someOf(others))} moved too.`,
    !hasAlarm(({ input }) => input === null) && "The model's own measures have no alarm there.",
    !hasAlarm(({ input }) => input !== null) &&
      (watchesInputs(monitor) ? "No input that is watched raised an alarm with it." : NO_INPUTS),
    `The first alarm came in ${label(Math.min(lead.raised, ...rest.map(({ raised }) => raised)))}, and ${episode.stands ? "it has not ended" : "it has since ended"}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const seenWords = (series: WatchedSeries): string =>
  series.would_see.map((value) => watchedValue(series, value)).join(" or ");

export function quietWords(monitor: Monitor): string {
  const { series, period } = monitor;
  const judged = periodsWith(monitor, "judged", "outcomes_awaited").length;
  const [first, ...others] = series.filter(
    ({ column, category, would_see }) => column === null && category === null && would_see.length > 0,
  );
  const shown = first ? [first, ...others.filter(({ within }) => within === first.within).slice(0, 1)] : [];
  const sizes = shown.map(
    (one) => `${watchedName(one)} had gone from ${watchedValue(one, one.baseline)} to ${seenWords(one)}`,
  );
  const seen = first
    ? ` An alarm would have been likely (about 80%) if, for ${counted(first.within, period)}, ${sizes.join(", or ")}. A smaller change could pass unseen.`
    : "";
  return `No alarm in ${counted(judged, period)} after the baseline, over ${count(series.length)} series.${seen}${watchesInputs(monitor) ? "" : ` ${NO_INPUTS}`}`;
}

export function alarmsGrid({ series, periods }: Monitor, name: string): Grid {
  const spells = series.flatMap((one) => one.spells.map((spell) => ({ one, ...spell })));
  return {
    caption: `${name}: every alarm`,
    head: ["What", "Where", "Since", "Raised in", "Baseline", "Since then", "Now"],
    rows: spells
      .toSorted((a, b) => a.raised - b.raised)
      .map(({ one, since, raised, last, stands, value }) => [
        capitalised(watchedName(one)),
        placeName(one),
        periods[since]?.label ?? "",
        periods[raised]?.label ?? "",
        watchedValue(one, one.baseline),
        watchedValue(one, value),
        stands ? { text: "stands", tone: "bad" } : { text: `last stood in ${periods[last]?.label}`, muted: true },
      ]),
    footnote:
      "“Since” is the likeliest start, and may be a few periods out. A change that only just raised an alarm tends to look larger than it is.",
    wordy: true,
  };
}

export function reachGrid({ series, period }: Monitor, name: string): Grid {
  return {
    caption: `${name}: what would be seen in the whole cohort`,
    head: ["What", "Baseline", "A change to", "Lasting"],
    rows: series
      .filter(({ column, would_see }) => column === null && would_see.length > 0)
      .map((one) => [
        capitalised(watchedName(one)),
        watchedValue(one, one.baseline),
        seenWords(one),
        counted(one.within, period),
      ]),
    footnote: "Each would raise an alarm about four times in five. A subgroup needs a larger change.",
    wordy: true,
  };
}

export const goneWords = ({ overview, periods }: Monitor): string =>
  someOf(
    overview.flatMap(({ column, group, gone_since: since }) =>
      since === null ? [] : `${column} ${group} since ${periods[since]?.label}`,
    ),
  );

export function partialWords({ periods, data_end: end, baseline }: Monitor): string {
  const reason = (label: string): string =>
    label === periods.at(-1)?.label
      ? `is in the data, which end on ${end}`
      : `follows the baseline, which ends on ${baseline.until}`;
  return periods
    .filter(({ status }) => status === "partial")
    .map(({ label }) => `Too little of ${label} ${reason(label)}, so it is not judged by itself.`)
    .join(" ");
}
