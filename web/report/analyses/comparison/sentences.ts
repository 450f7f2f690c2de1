import type { ComparisonFinding, Finding, Report } from "../../../../wasm/engine/types.ts";
import { exact, isRatio, listed, marginWords, withInterval } from "../../format.ts";
import { nounOf, term } from "../../glossary.ts";
import { type Topic, valueReading } from "../../topics.ts";
import { doubtWords, isNegative, turnedUp, unsigned } from "../../wording.ts";
import type { Sentence } from "../view.ts";

/** Names the models' thresholds, if the metric rests on them and they differ. */
export function thresholdWords({ models }: Report, metric: string, names: string[]): string {
  const own = names.map((name) =>
    models
      .find((model) => model.name === name)
      ?.thresholds.map(exact)
      .join(", "),
  );
  const differ = term(metric)?.uses_threshold && new Set(own).size > 1;
  return differ
    ? ` Their thresholds differ, which alone can cause that: ${listed(names.map((name, i) => `${own[i]} for ${name}`))}.`
    : "";
}

const lead = (f: Finding, report: Report): string =>
  f.value.estimate === 0
    ? `they have the same ${nounOf(f.subject)}.`
    : `${isNegative(f) ? f.detail : f.model} leads on ${nounOf(f.subject)} by ${unsigned(f)}.${thresholdWords(report, f.subject, [f.model, f.detail])}`;

function beyondMargin(f: Finding, { study }: Report): string {
  const margin = study.evaluation?.practical_threshold;
  return margin ? ` by more than the margin of ${marginWords(f.subject, margin)}` : "";
}

const allowance = (f: Finding, { study }: Report): string =>
  `the non-inferiority margin of ${marginWords(f.subject, study.evaluation?.noninferiority_margin ?? 0)}`;

// An update keeps the ranking, but can tie two risks that differed only in their last digit.
const ROUNDING = 0.0001;
const ranksAlike = ({ subject, value: { estimate, lower, upper } }: Finding): boolean =>
  subject === "auroc" &&
  estimate !== null &&
  (estimate === 0 || [estimate, lower, upper].every((end) => Math.abs(end ?? 0) < ROUNDING));

export const sentences: Record<ComparisonFinding, Sentence> = {
  a_better: (f, _, report) => `${f.model} is better than ${f.detail}${beyondMargin(f, report)}: ${lead(f, report)}`,
  b_better: (f, _, report) => `${f.detail} is better than ${f.model}${beyondMargin(f, report)}: ${lead(f, report)}`,
  inconclusive: (f, _, report) =>
    ranksAlike(f)
      ? `${f.model} and ${f.detail} have the same AUROC${f.value.estimate === 0 ? "" : ` (to within ${ROUNDING})`}, which judges only the ranking. Their risks may still differ, so compare them on the other measures.`
      : `Neither ${f.model} nor ${f.detail} is shown to be better${beyondMargin(f, report)}: ${lead(f, report)}${doubtWords(f)}`,
  noninferior: (f, _, report) => `${f.model} is no worse than ${f.detail}, to within ${allowance(f, report)}.`,
  not_shown_noninferior: (f, _, report) =>
    `${f.model} is not shown to be as good as ${f.detail}, to within ${allowance(f, report)}.`,
  leads_several: (f, _, report) => {
    const { judged = [] } = f;
    const rest =
      judged.length > 0
        ? `It is not shown to be better than ${listed(judged)}`
        : "It is shown to be better than each of the others";
    return `Of the ${report.models.length} models, ${f.model} has the best ${nounOf(f.subject)} here: ${withInterval(f.subject, f.value)}. ${rest}${beyondMargin(f, report)}.${thresholdWords(
      report,
      f.subject,
      report.models.map(({ name }) => name),
    )}`;
  },
};

export const topic: Topic<ComparisonFinding> = {
  question: "Which is better?",
  inBrief: "performance",
  isJoint: true,
  gists: {
    leads_several: ({ model, subject, judged = [] }) =>
      `Judged by ${nounOf(subject)} alone, ${judged.length > 0 ? "none is clearly best" : model}`,
    a_better: (f) => `Judged by ${nounOf(f.subject)} alone, ${f.model}`,
    b_better: (f) => `Judged by ${nounOf(f.subject)} alone, ${f.detail}`,
    inconclusive: (f) => `Neither is shown to be, on ${nounOf(f.subject)}`,
  },
  reading: (f, model, report) =>
    f.code === "leads_several"
      ? { ...valueReading(f, model, report), label: `The best is ${f.model}, at` }
      : {
          label: `Lead of ${isNegative(f) ? f.detail : f.model}`,
          metric: f.subject,
          estimate: turnedUp(f),
          signed: true,
          target: isRatio(f.subject) ? 1 : 0,
        },
};
