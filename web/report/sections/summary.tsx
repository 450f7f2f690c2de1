// What fits one printed page.

import type { JSX } from "preact";
import type { Finding, Question, Report } from "../../../wasm/engine/types/report.ts";
import { metricsGrid } from "../grids/performance.ts";
import { keyMetrics, onDefaultThreshold } from "../metrics.ts";
import { OUTCOME_VIEWS } from "../outcomes/index.ts";
import { Findings, findingsOn, Notices } from "../parts/findings.tsx";
import { Table } from "../parts/table.tsx";
import { isWarning, NOT_SHOWN, QUESTIONS } from "../wording.ts";

const ROOM_FOR_FINDINGS = 15;
const ROOM_FOR_WARNINGS = 2;
const LEADING = /^(primary_metric|no_primary|not_shown_above|worse_than|drift_|gate_|parity_|membership|primary_needs)/;

/** Each question's first answers, then the concerns, then the rest. A lesser point is made of every model or of none. */
function mostImportant({ findings }: Report, room: number): Finding[] {
  const weight = (finding: Finding): number => {
    if (LEADING.test(finding.code) || findings.find(({ question }) => question === finding.question) === finding)
      return 0;
    return (
      { bad: 1, unsure: 2, good: 2, plain: finding.code === "average_not_shown_off" ? 4 : 3 }[finding.tone] -
      (finding.code === "at_threshold" ? 2 : 0)
    );
  };
  const kept = new Set<Finding>();
  for (const finding of [...findings].sort((a, b) => weight(a) - weight(b))) {
    const together = weight(finding) <= 1 ? [finding] : findings.filter(({ code }) => code === finding.code);
    if (new Set([...kept, ...together]).size <= room) for (const one of together) kept.add(one);
  }
  return findings.filter((finding) => kept.has(finding));
}

export function Summary({ report }: { report: Report }): JSX.Element {
  const warnings = report.notices.filter(isWarning);
  const shownWarnings = warnings.slice(0, ROOM_FOR_WARNINGS);
  const shown = mostImportant(report, ROOM_FOR_FINDINGS - 2 * shownWarnings.length);
  const unshown = warnings.length - shownWarnings.length;
  return (
    <div class="summary">
      <Notices
        title={unshown > 0 ? `Check first (${unshown} more under Methods)` : "Check first"}
        notices={shownWarnings}
      />
      {(Object.keys(QUESTIONS) as Question[]).map((question) => {
        const all = findingsOn(report, question);
        const findings = all.filter((finding) => shown.includes(finding));
        return (
          all.length > 0 && (
            <div class="answer" key={question}>
              <h3>{QUESTIONS[question]}</h3>
              <div>
                <Findings report={report} findings={findings} />
                {findings.length < all.length && question !== "trust" && (
                  <a class="more" href={`#${question}`}>
                    {all.length - findings.length} more in the detail
                  </a>
                )}
              </div>
            </div>
          )
        );
      })}
      <div class="charts">{OUTCOME_VIEWS[report.task].summaryCharts(report)}</div>
      <Table
        grid={metricsGrid(
          report,
          "Key measures",
          keyMetrics(report),
          onDefaultThreshold(report) ? "No decision threshold was set, so nothing here rests on one." : undefined,
        )}
      />
      <p class="footnote">{NOT_SHOWN}</p>
    </div>
  );
}
