import { CalibrationChart, curvesOf, DecisionChart, RiskChart, RocChart } from "../analyses/performance/charts.tsx";
import { count, percent } from "../format.ts";
import { onDefaultThreshold } from "../metrics.ts";
import { type OutcomeView, RISK_WORDS } from "./view.ts";

export const binary: OutcomeView = {
  ...RISK_WORDS,
  scoreAxis: "Risk",
  flipperAxis: "Risk",
  describe({ cohort }) {
    const events = cohort.classes[1]?.n ?? 0;
    const which = cohort.timeline?.unit === "score" ? " of the scores" : "";
    return `${count(events)} (${percent(events / cohort.n)})${which} with the outcome`;
  },
  summaryCharts(report) {
    const lines = curvesOf(report, 0);
    return (
      <>
        <RocChart lines={lines} />
        <CalibrationChart lines={lines} />
        <DecisionChart lines={lines} threshold={onDefaultThreshold(report) ? null : report.models[0]?.thresholds[0]} />
        {!report.models.some((model) => model.probabilities) &&
          lines.slice(0, 2).map((line) => <RiskChart key={line.name} line={line} />)}
      </>
    );
  },
};
