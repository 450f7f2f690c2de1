// Puts the rules of the quality gate into a committee's words.
import type { GateRule, GateStatus, ModelReport, Report, Tone } from "../../../../wasm/engine/types.ts";
import type { Marked } from "../../blocks.ts";
import {
  brief,
  count,
  counted,
  exact,
  isShare,
  marginWords,
  metricValue,
  someOf,
  statusWords,
  word,
} from "../../format.ts";
import { nounOf, term } from "../../glossary.ts";
import { asEstimate } from "../../grids/grid.ts";
import { restsOnDefault } from "../../metrics.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import type { Gist } from "../../topics.ts";
import { capitalised, levelOf, stayOf, unitOf } from "../../wording.ts";

const RESULTS: Record<GateStatus, { words: string; tone: Tone }> = {
  fail: { words: "not met", tone: "bad" },
  investigate: { words: "cannot be judged", tone: "unsure" },
  pass: { words: "met", tone: "good" },
};
const WORST_FIRST = Object.keys(RESULTS) as GateStatus[];

const isShaky = (rule: GateRule): boolean => rule.few_events || rule.is_close;

function demandOf({ scope, metric, bound, bound_is: kind }: GateRule, report: Report): string {
  if (scope === "cohort_size")
    return `at least ${counted(bound, report.cohort.timeline ? stayOf(report) : unitOf(report))}`;
  if (scope === "alarms") return bound === 0 ? "no alarm stands" : `at most ${counted(bound, "standing alarm")}`;
  if (scope === "degradation")
    return `${nounOf(metric)} is ${kind === "max" ? "no" : "not shown to be"} more than ${marginWords(metric, bound)} worse than on the reference`;
  const limit = `at ${kind.startsWith("min") ? "least" : "most"} ${isShare(metric) ? `${brief(100 * bound)}%` : exact(bound)}`;
  if (kind.includes("_ci_"))
    return `the ${kind.endsWith("lower") ? "lower" : "upper"} end of the ${levelOf(report)} interval for ${nounOf(metric)} is ${limit}`;
  return metric === "flag_rate" ? `flags ${limit} of ${unitOf(report)}s` : `${nounOf(metric)} is ${limit}`;
}

function criterionOf(rule: GateRule, report: Report): string {
  const places: Partial<Record<GateRule["scope"], string>> = {
    worst_slice: " in every subgroup",
    critical_slice: ` where ${rule.column} is ${rule.label}`,
  };
  const [shared, ...others] = new Set(report.models.flatMap(({ thresholds }) => thresholds));
  const isNamed =
    rule.scope === "metric" && term(rule.metric)?.uses_threshold && others.length === 0 && typeof shared === "number";
  const chosen = isNamed ? `, at a threshold of ${exact(shared)}` : "";
  const threshold = restsOnDefault(report, rule.metric) ? ", at the default threshold of 0.5" : chosen;
  return capitalised(`${demandOf(rule, report)}${places[rule.scope] ?? ""}${threshold}`);
}

function valueWords({ scope, metric, value, bound }: GateRule): string {
  if (!term(metric)) return count(value);
  if (scope === "degradation") {
    const size = word(metric, asEstimate(Math.abs(value ?? 0)), true).text.replace("+", "");
    return `${size} ${(value ?? 0) < 0 ? "better" : "worse"}`;
  }
  // 0.6998 must not read as 0.700 beside a bound of 0.7.
  if (value === null || value === bound || metricValue(metric, value) !== metricValue(metric, bound))
    return metricValue(metric, value);
  return isShare(metric) ? `${exact(Number((100 * value).toPrecision(7)))}%` : exact(Number(value.toPrecision(7)));
}

function reasonOf(rule: GateRule, report: Report): string {
  const where = rule.scope === "worst_slice" && rule.column ? ` where ${rule.column} is ${rule.label}` : "";
  if (rule.value === null) return `${statusWords(rule.reason)}${where}`;
  const others = rule.more_failing > 0 ? `, and it is not met in ${counted(rule.more_failing, "other subgroup")}` : "";
  const close = rule.is_close ? ", but its interval crosses the bound" : "";
  const doubt = rule.few_events
    ? `, but that group has too few ${OUTCOME_VIEWS[report.task].evidence} to judge`
    : close;
  return `${valueWords(rule)}${where}${doubt}${others}`;
}

/** There is a line for each criterion, with those that some model does not meet first. */
export function criteriaLines(report: Report): (Marked & { isMet: boolean })[] {
  const all = report.quality_gate?.rules ?? [];
  const lines = [...new Set(all.map(({ rule }) => rule))].map((path) => {
    const rules = all.filter(({ rule }) => rule === path);
    const statuses = WORST_FIRST.filter((status) => rules.some((rule) => rule.status === status));
    const results = statuses.map((status) => {
      const own = rules.filter((rule) => rule.status === status);
      if (report.models.length === 1)
        return `${RESULTS[status].words}${own[0]?.few_events && status !== "investigate" ? " on its estimate" : ""}, ${reasonOf(own[0] as GateRule, report)}`;
      const models = someOf(own.map((rule) => `${rule.model} (${reasonOf(rule, report)})`));
      return `${RESULTS[status].words} ${status === "investigate" ? "for" : "by"} ${models}`;
    });
    const [worst = "pass"] = statuses;

    const text = `${criterionOf(rules[0] as GateRule, report)}: ${results.join("; ")}.`;
    return {
      rank: WORST_FIRST.indexOf(worst),
      isMet: worst === "pass",
      tone: worst === "pass" && rules.some(isShaky) ? "unsure" : RESULTS[worst].tone,
      text,
    };
  });
  return lines.toSorted((a, b) => a.rank - b.rank);
}

export function criteriaGist({ name }: ModelReport, { quality_gate: gate }: Report): Gist | undefined {
  const rules = gate?.rules.filter(({ model }) => model === name) ?? [];
  const worst = WORST_FIRST.find((status) => rules.some((rule) => rule.status === status));
  if (!worst) return undefined;
  const words = `${count(rules.filter(({ status }) => status === worst).length)} of ${count(rules.length)} ${RESULTS[worst].words}`;
  return worst === "pass" && rules.some(isShaky)
    ? { tone: "unsure", words: `${words}, but not surely` }
    : { tone: RESULTS[worst].tone, words };
}

export function criteriaMet({ name }: ModelReport, { quality_gate: gate }: Report): string {
  const rules = gate?.rules.filter(({ model }) => model === name) ?? [];
  return `${count(rules.filter(({ status }) => status === "pass").length)} of ${count(rules.length)}`;
}
