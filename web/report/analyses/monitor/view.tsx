// Shows whether a deployed model is still working.
import type {
  Finding,
  ModelReport,
  Monitor,
  MonitorFinding,
  Report,
  WatchedSeries,
} from "../../../../wasm/engine/types.ts";
import { type Block, charts, figures, part, tables, when } from "../../blocks.ts";
import { brief, count, counted, listed } from "../../format.ts";
import { unitOf } from "../../wording.ts";
import { type AnalysisView, LEADING, type Sentence, STANDS_ALONE } from "../view.ts";
import { ControlChart, Overview } from "./charts.tsx";
import {
  alarmsGrid,
  episodeWords,
  goneWords,
  partialWords,
  periodsWith,
  periodWords,
  placeWords,
  quietWords,
  reachGrid,
} from "./words.ts";

const MOST_CHARTS = 12;

/** Puts first the series that the findings name, then any other with an alarm, and then the whole cohort's. */
export function inOrderOfInterest({ series, episodes }: Monitor): WatchedSeries[] {
  const named = [...new Set(episodes.flatMap(({ changes }) => changes.map((change) => change.series)))];
  const rank = (one: WatchedSeries, at: number): number =>
    named.includes(at)
      ? named.indexOf(at)
      : named.length + (one.spells.length > 0 ? 0 : 2) + (one.column === null ? 0 : 1);
  return series
    .map((one, at) => ({ one, rank: rank(one, at) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ one }) => one);
}

function modelBlocks({ name, monitor }: ModelReport): Block[] {
  if (!monitor) return [];
  const drawn = inOrderOfInterest(monitor)
    .filter(({ column, spells }) => column === null || spells.length > 0)
    .slice(0, MOST_CHARTS);
  const caption = `${count(drawn.length)} of the ${count(monitor.series.length)} series, those with an alarm first.`;
  return [
    figures(<Overview monitor={monitor} name={name} />),
    ...when(
      drawn.length > 0,
      part(`${name}: control charts`, [
        figures(<p class="footnote">{caption}</p>),
        charts(drawn.map((series, i) => <ControlChart key={i} series={series} periods={monitor.periods} />)),
      ]),
    ),
    ...tables(alarmsGrid(monitor, name), reachGrid(monitor, name)),
  ];
}

const about =
  (words: (monitor: Monitor, finding: Finding, report: Report) => string): Sentence =>
  (finding, { monitor }, report) =>
    monitor ? words(monitor, finding, report) : "";

function methods(report: Report): string[] {
  const monitor = report.models[0]?.monitor;
  if (!monitor) return [];
  const { baseline, period, false_alarm_rate: rate, data_end: end } = monitor;
  const source = baseline.until === null ? "of the reference" : `up to ${baseline.until}`;
  return [
    `Monitoring went by ${report.study.monitor?.by} to ${end}, against a baseline of the ${counted(baseline.n, unitOf(report))} ${source}.`,
    `In each ${period}, the last ${listed(monitor.spans.map(String))} were tested against it, with a Bonferroni limit that keeps the chance of any false alarm in a year under ${brief(100 * rate)}%. An alarm also needed a size that matters.`,
  ];
}

export const monitor: AnalysisView<MonitorFinding> = {
  sentences: {
    monitor_alarm: about((own, finding, { findings }) => {
      const episode =
        own.episodes[
          findings.filter(({ code, model }) => code === finding.code && model === finding.model).indexOf(finding)
        ];
      return episode ? episodeWords(episode, own) : "";
    }),
    monitor_quiet: about(quietWords),
    nothing_monitored: about((own, _, report) =>
      periodsWith(own, "judged", "outcomes_awaited").length === 0
        ? `Nothing has been judged yet: the data end on ${own.data_end}, with no ${own.period} after the baseline to judge by.`
        : `Nothing is judged, because the baseline of ${counted(own.baseline.n, unitOf(report))} is too small. Make it longer.`,
    ),
    periods_empty: about(
      (own) =>
        `There are no scored rows in ${periodWords(own, "empty")}. Check that the feed was running, and that the last date, ${own.data_end}, is right.`,
    ),
    period_partial: about(partialWords),
    groups_gone: about(
      (own) =>
        `There have been no rows for ${goneWords(own)}. That raises no alarm: check that it has not been renamed, or dropped from the feed.`,
    ),
    outcomes_awaited: about(
      (own) =>
        `Outcomes are not all in for ${periodWords(own, "outcomes_awaited")}, so only inputs and scores are judged there.`,
    ),
    groups_new: about(
      (own) =>
        `The baseline has no one in ${placeWords(own, "not_in_baseline")}, so those rows count only towards the whole cohort.`,
    ),
    baseline_too_small: about((own) => {
      const [unwatched, partly] = ["baseline_too_small", "outcomes_too_few"].map((status) => placeWords(own, status));
      return [
        unwatched && `The baseline is too small to judge ${unwatched} by.`,
        partly && `The baseline has too few outcomes in ${partly}, so only inputs and scores are judged there.`,
      ]
        .filter(Boolean)
        .join(" ");
    }),
  },
  facts: {
    monitor_quiet: LEADING,
    nothing_monitored: STANDS_ALONE,
    periods_empty: STANDS_ALONE,
    period_partial: STANDS_ALONE,
    outcomes_awaited: STANDS_ALONE,
    groups_new: STANDS_ALONE,
    groups_gone: STANDS_ALONE,
    baseline_too_small: STANDS_ALONE,
  },
  topics: [
    {
      question: "Is it still working?",
      inBrief: "beyond",
      gists: {
        monitor_alarm: about(
          ({ episodes }) =>
            `${counted(episodes.length, "episode")} of alarm, ${count(episodes.filter(({ stands }) => stands).length)} still standing`,
        ),
        periods_empty: about((own) => `No rows in ${periodWords(own, "empty")}`),
        nothing_monitored: "Not yet judged",
        monitor_quiet: "No alarm",
      },
    },
  ],
  section: {
    id: "working",
    title: "Is it still working?",
    short: "Still working?",
    applies: ({ models }) => models.some((model) => model.monitor),
    blocks: ({ models }) => [...models.flatMap(modelBlocks), { kind: "slot", name: "any series" }],
  },
  methods,
};
