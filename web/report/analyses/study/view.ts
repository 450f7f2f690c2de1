// Shows the quality gate, and the other findings that are about the study as a whole.
import type { Report, StudyFinding } from "../../../../wasm/engine/types.ts";
import { brief, count, metricValue } from "../../format.ts";
import { nounOf } from "../../glossary.ts";
import { type Grid, verdictCell } from "../../grids/grid.ts";
import { type AnalysisView, LEADING } from "../view.ts";

function gateGrid({ quality_gate: gate }: Report): Grid {
  return {
    caption: `Quality gate: ${gate?.status}`,
    head: ["Rule", "Model", "Value", "Bound", "Result"],
    rows: (gate?.rules ?? []).map((rule) => [
      rule.rule,
      rule.model,
      { text: rule.metric ? metricValue("", rule.value) : count(rule.value), note: rule.note.replaceAll("_", " ") },
      brief(rule.bound),
      verdictCell(rule.status),
    ]),
  };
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
  checks: (report) => [gateGrid(report)],
};
