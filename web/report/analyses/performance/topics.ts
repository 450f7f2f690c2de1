import type { Finding, ModelReport, PerformanceFinding, Report } from "../../../../wasm/engine/types.ts";
import { count, exact, percent } from "../../format.ts";
import { directionOf, nounOf } from "../../glossary.ts";
import { type Gist, metricReading, shiftReading, type Topic, valueReading } from "../../topics.ts";
import { capitalised, doubtWords, personOf, scoresNoun, unitOf } from "../../wording.ts";
import { alternative, timesIn100 } from "./sentences.ts";

function primaryWords(f: Finding, { metrics }: ModelReport): string {
  if (f.subject === "auroc") return `Orders ${timesIn100(f)} pairs in 100 rightly`;
  const explained = metrics.r2?.estimate ?? null;
  return explained !== null && explained > 0
    ? `Explains ${percent(explained)} of the variance`
    : capitalised(directionOf(f.subject));
}

/** A report that has not judged some subgroups must not pass for one that found them sound. */
function noWorseSubgroup(_: ModelReport, { subgroups, findings }: Report): Gist | undefined {
  if (subgroups.length === 0 || !findings.some(({ question }) => question === "good")) return undefined;
  const unjudged = findings.find(({ code }) => code === "subgroups_not_judged")?.more;
  return unjudged
    ? { tone: "unsure", words: `None shown; ${count(unjudged)} not judged` }
    : { tone: "plain", words: "None shown to be" };
}

export const topics: Topic<PerformanceFinding>[] = [
  {
    question: ({ primary_metric }) =>
      primary_metric.includes("auroc") ? "Does it rank well?" : "How well does it predict?",
    inBrief: "performance",
    gists: {
      worse_than_chance: "Worse than chance",
      not_shown_above_chance: "Not shown to beat chance",
      no_primary_metric: "Cannot be measured",
      primary_metric: primaryWords,
      weakest_label: ({ detail }) => `Weakest for “${detail}”`,
    },
    reading: valueReading,
  },
  {
    question: (report) => `Are its ${scoresNoun(report)} right?`,
    inBrief: "performance",
    hasOffers: true,
    gists: {
      runs_backwards: "They run backwards",
      risks_too_high: "Too high",
      risks_too_low: "Too low",
      predictions_too_high: "Too high",
      predictions_too_low: "Too low",
      too_extreme: "Too spread out",
      too_timid: "Too close to the average",
      curve_is_bent: "Off for some risks",
      label_miscalibrated: ({ detail }) => `Off for “${detail}”`,
      average_near_target: "A little off on average",
      average_not_shown_off: (f) => (doubtWords(f) ? "Perhaps off, or it may be chance" : "Not shown to be off"),
    },
    reading: (f, model, report) => (f.subject ? valueReading(f, model, report) : undefined),
  },
  {
    question: "Is it worth acting on?",
    inBrief: "performance",
    gists: {
      net_benefit_worse: (f) => `Worse than ${alternative(f)}`,
      net_benefit_better: (f) => `Better than ${alternative(f)}`,
      net_benefit_inconclusive: (f) =>
        `${doubtWords(f) ? "Perhaps worse than" : "Not shown to beat"} ${alternative(f)}`,
    },
    reading: ({ value: estimate }) => ({ label: "Net benefit gain", metric: "", estimate, signed: true, target: 0 }),
  },
  {
    question: "What is the workload?",
    inBrief: "workload",
    gists: {
      at_threshold: (_, { at_threshold: at }, report) => {
        // For a log, the share of events that are caught is another number, which stands close by.
        const of = unitOf(report) === "score" ? " of scores with the outcome" : "";
        return `At a threshold of ${exact(at?.threshold)}${at?.sensitivity === null ? "" : `, finds ${percent(at?.sensitivity)}${of}`}`;
      },
    },
    reading: (_, { metrics }, report) => {
      const reading = metrics.flag_rate && metricReading("flag_rate", metrics.flag_rate, report);
      return reading && { ...reading, target: reading.target ?? report.study.evaluation?.capacity };
    },
  },
  {
    question: "Is any subgroup worse?",
    inBrief: "beyond",
    gists: {
      subgroup_worse: ({ subject, detail }) => `Worse where ${subject} is ${detail}`,
      subgroup_flags_differ: null,
      subgroups_not_judged: null,
    },
    reading: (f) => shiftReading(f, "Gap", "over the whole cohort's"),
    otherwise: noWorseSubgroup,
  },
  {
    question: "Enough patients?",
    inBrief: "limits",
    gists: {
      cohort_too_small: (f, { sample_size: size }, report) =>
        `A precise ${nounOf(f.subject)} needs ${count(size?.required ?? null)} ${personOf(report)}s`,
    },
  },
];
