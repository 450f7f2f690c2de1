import { type OutcomeView, RISK_WORDS } from "./view.ts";

export const multiclass: OutcomeView = {
  ...RISK_WORDS,
  scoreAxis: "Top score",
  flipperAxis: "Lead of the far end's class",
  describe: ({ labels }) => `${labels.length} classes`,
  summaryCharts: () => null,
};
