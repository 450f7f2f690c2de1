import type { ComponentChildren, JSX } from "preact";
import type { Report } from "../../../wasm/engine/types/report.ts";
import { QUESTIONS } from "../wording.ts";
import { Comparison } from "./comparison.tsx";
import { Drift } from "./drift.tsx";
import { Methods } from "./methods.tsx";
import { Performance } from "./performance.tsx";
import { Stress } from "./stress.tsx";
import { Summary } from "./summary.tsx";

export interface Section {
  id: string;
  title: string;
  /** For a tab. */
  short: string;
  View(props: { report: Report; children?: ComponentChildren }): JSX.Element;
}

/** The reader's questions, as far as this report can answer them. */
export function sectionsOf({ models, comparisons, reference_cohort }: Report): Section[] {
  const stressed = models.some(
    (model) => model.scan || Object.values(model.stress).some(({ status }) => status !== "not_run"),
  );
  const sections: [boolean, Section][] = [
    [true, { id: "summary", title: "Summary", short: "Summary", View: Summary }],
    [true, { id: "good", title: QUESTIONS.good, short: "How good?", View: Performance }],
    [stressed, { id: "holds", title: QUESTIONS.holds, short: "Holds up?", View: Stress }],
    [comparisons.length > 0, { id: "compare", title: QUESTIONS.compare, short: "Which is better?", View: Comparison }],
    [reference_cohort !== undefined, { id: "changed", title: QUESTIONS.changed, short: "Changed?", View: Drift }],
    [true, { id: "methods", title: "Methods", short: "Methods", View: Methods }],
  ];
  return sections.flatMap(([applies, section]) => (applies ? [section] : []));
}
