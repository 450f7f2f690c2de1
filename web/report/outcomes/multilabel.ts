import { type OutcomeView, RISK_WORDS } from "./view.ts";

export const multilabel: OutcomeView = {
  ...RISK_WORDS,
  scoreAxis: "Top score",
  flipperAxis: "Score of the pair's label",
  describe: ({ labels }) => `${labels.length} labels`,
  summaryCharts: () => null,
};
