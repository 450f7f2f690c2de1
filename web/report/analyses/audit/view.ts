import type { AuditFinding, Report } from "../../../../wasm/engine/types.ts";
import { count, decimal } from "../../format.ts";
import { type Grid, verdictCell } from "../../grids/grid.ts";
import { type AnalysisView, LEADING } from "../view.ts";

function auditGrid({ models }: Report): Grid {
  return {
    caption: "Membership audit",
    head: ["Model", "Training rows", "Others", "Advantage", "Attack AUC", "Risk", "Privacy gate"],
    rows: models.flatMap(({ name, membership_audit: audit }) =>
      audit
        ? [
            [
              name,
              count(audit.n_members),
              count(audit.n_others),
              { text: decimal(audit.member_advantage), note: `chance: up to ${decimal(audit.by_chance)}` },
              decimal(audit.attack_auc),
              audit.risk_level,
              verdictCell(audit.status),
            ],
          ]
        : [],
    ),
    footnote: "One simple attack, on the model's errors. A low risk is no guarantee.",
  };
}

export const audit: AnalysisView<AuditFinding> = {
  sentences: {
    membership_risk: (_, { membership_audit: audit }) =>
      `The risk of telling who was in its training set is ${audit?.risk_level}, so the privacy gate ${audit?.status === "pass" ? "passed" : "failed"}.`,
  },
  topics: [
    {
      question: "Does it give patients away?",
      inBrief: "limits",
      gists: {
        membership_risk: (_, { membership_audit: audit }) => `The risk is ${audit?.risk_level}, by one simple test`,
      },
    },
  ],
  facts: { membership_risk: LEADING },
  checks: (report) => [auditGrid(report)],
};
