import { ValueCharts } from "../analyses/performance/charts.tsx";
import type { OutcomeView } from "./view.ts";

export const regression: OutcomeView = {
  scores: "predictions",
  evidence: "patients",
  thresholdHelp: "Optional: the predicted value at which you would act.",
  scoreAxis: "Prediction",
  flipperAxis: "Prediction",
  describe: ({ labels }) => `predicting ${labels[0]}`,
  summaryCharts: (report) => <ValueCharts report={report} />,
};
