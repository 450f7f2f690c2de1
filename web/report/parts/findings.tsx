import type { ComponentChildren, JSX } from "preact";
import type { Finding, Notice, Question, Report } from "../../../wasm/engine/types/report.ts";
import { withoutFlags } from "../format.ts";
import { needsName, sentence } from "../wording.ts";
import { modelColour, Swatch } from "./table.tsx";

const SIGNS: Record<Finding["tone"], [sign: string, meaning: string]> = {
  good: ["✓", "Good"],
  bad: ["!", "Concern"],
  unsure: ["?", "Uncertain"],
  plain: ["•", "Note"],
};

export const findingsOn = (report: Report, question: Question): Finding[] =>
  report.findings.filter((finding) => finding.question === question);

export function Findings({ report, findings }: { report: Report; findings: Finding[] }): JSX.Element | null {
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.map((finding, i) => (
        <li key={i}>
          <span class={`sign tone-${finding.tone}`} role="img" aria-label={SIGNS[finding.tone][1]}>
            {SIGNS[finding.tone][0]}
          </span>
          <span>
            {needsName(finding, report) && (
              <b>
                <Swatch colour={modelColour(report.models.findIndex(({ name }) => name === finding.model))} />
                {finding.model}:{" "}
              </b>
            )}
            {sentence(finding, report)}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Notices({ notices, title }: { notices: Notice[]; title: string }): JSX.Element | null {
  if (notices.length === 0) return null;
  return (
    <div class="notices">
      <strong>{title}</strong>
      <ul>
        {notices.map(({ message }) => (
          <li key={message}>{withoutFlags(message)}</li>
        ))}
      </ul>
    </div>
  );
}

export function Part({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="part">
      <h3>{title}</h3>
      {children}
    </div>
  );
}
