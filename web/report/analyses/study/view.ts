// Shows the quality gate, and the other findings that are about the study as a whole.

import { listAt } from "../../../../wasm/engine/settings.ts";
import type { Report, StudyFinding } from "../../../../wasm/engine/types.ts";
import { layout } from "../../blocks.ts";
import { count, exact, listed, metricValue } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { type Grid, verdictCell } from "../../grids/grid.ts";
import { windowWords } from "../alerts/window.tsx";
import { type AnalysisView, LEADING } from "../view.ts";
import { criteriaGist, criteriaLines } from "./criteria.ts";

function gateGrid({ quality_gate: gate }: Report): Grid {
  return {
    caption: `Quality gate: ${gate?.status}`,
    head: ["Rule", "Model", "Value", "Bound", "Result"],
    rows: (gate?.rules ?? []).map((rule) => [
      rule.rule,
      rule.model,
      { text: rule.metric ? metricValue("", rule.value) : count(rule.value), note: rule.note.replaceAll("_", " ") },
      exact(rule.bound),
      verdictCell(rule.status),
    ]),
  };
}

function pickWords({ study, cohort }: Report): string {
  const rule = study.input?.per_id;
  if (!cohort.timeline || !rule) return "";
  return rule === "max"
    ? "Each ID was judged by its highest score among those with the outcome, or among all if none had it."
    : `Each ID was judged by its ${rule} kept score.`;
}

function derivedWords({ study }: Report): string {
  const items = listAt(study, "input.derive");
  return items.length > 0 ? `Columns were first derived as follows: ${items.join("; ")}.` : "";
}

/** Says where the outcome and the scores came from, since two runs that differ in that would otherwise read alike. */
function methods(report: Report): string[] {
  const { study, inputs, cohort } = report;
  const {
    listed_are_events: listedOnly,
    absent_outcome: absent,
    score_scale: scale = 1,
    loose_ids: loose,
  } = study.input ?? {};
  const columns = listAt(study, "input.target_column");
  const filters = listAt(study, "input.event_where");
  const file = inputs.find(({ role }) => role === "outcomes")?.name;
  const source =
    file &&
    `${file}, joined by ID${loose ? " despite leading zeros and case" : ""}${filters.length > 0 ? ` and kept to rows where ${listed(filters)}` : ""}`;
  const scaled = scale === 1 ? "" : `Columns of scores were divided by ${exact(scale)}.`;
  if (cohort.timeline?.window) {
    const own = `the cohort's own table${filters.length > 0 ? `, in rows where ${listed(filters)}` : ""}`;
    return [
      `Events were timed by ${study.input?.event_time} in ${source || own}${cohort.timeline.window.events.untimed > 0 ? "; a row with no time counted as no event" : ""}.`,
      windowWords(cohort.timeline.window),
      pickWords(report),
      scaled,
    ];
  }
  return [
    listedOnly ? `Anyone listed in ${source}, at any date, had the outcome, and no one else did.` : "",
    !listedOnly && columns.length > 0
      ? `The outcome was read from ${listed(columns)}${source ? ` in ${source}` : ""}.`
      : "",
    !listedOnly && absent !== undefined ? `Patients who were not listed there were given the outcome ${absent}.` : "",
    pickWords(report),
    scaled,
  ];
}

export const study: AnalysisView<StudyFinding> = {
  sentences: {
    gate_pass: () => "The quality gate passed.",
    gate_fail: () => "The quality gate failed.",
    gate_investigate: () => "The quality gate needs investigation: the evidence for a rule is missing.",
    primary_needs_threshold: (f) =>
      `The primary metric, ${nounOf(f.subject)}, depends on a decision threshold. Set one to get findings.`,
  },
  facts: { gate_pass: LEADING, gate_fail: LEADING, gate_investigate: LEADING, primary_needs_threshold: LEADING },
  topics: [
    {
      question: "Are your criteria met?",
      inBrief: "nowhere",
      gists: {},
      otherwise: criteriaGist,
      blocks: (report) => [layout("criteria", [{ kind: "marked", lines: criteriaLines(report) }])],
    },
    {
      question: "Can it be judged?",
      inBrief: "checks",
      isJoint: true,
      gists: { primary_needs_threshold: "Not without a threshold" },
    },
  ],
  methods: (report) => [derivedWords(report), ...methods(report)],
  checks: (report) => [gateGrid(report)],
};
