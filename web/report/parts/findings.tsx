import type { ComponentChildren, JSX } from "preact";
import type { Finding, Notice, Report, Tone } from "../../../wasm/engine/types.ts";
import type { Marked } from "../blocks.ts";
import { needsName, sentence } from "../findings.ts";
import { withoutFlags } from "../format.ts";
import { modelColour, Swatch } from "./table.tsx";

const SIGNS: Record<Tone, [sign: string, meaning: string]> = {
  good: ["✓", "Good"],
  bad: ["!", "Concern"],
  unsure: ["?", "Uncertain"],
  plain: ["•", "Note"],
};

export function Sign({ tone }: { tone: Tone }): JSX.Element {
  return (
    <span class={`sign tone-${tone}`} role="img" aria-label={SIGNS[tone][1]}>
      {SIGNS[tone][0]}
    </span>
  );
}

export function MarkedList({ lines }: { lines: Marked[] }): JSX.Element {
  return (
    <ul class="findings">
      {lines.map(({ tone, text }, i) => (
        <li key={i}>
          <Sign tone={tone} />
          <span>{text}</span>
        </li>
      ))}
    </ul>
  );
}

function FindingList({ report, findings }: { report: Report; findings: Finding[] }): JSX.Element {
  return <MarkedList lines={findings.map((finding) => ({ tone: finding.tone, text: sentence(finding, report) }))} />;
}

/** Shows each model's findings side by side, and then those that belong to no single model. */
export function Findings({ report, findings }: { report: Report; findings: Finding[] }): JSX.Element {
  const general = findings.filter((finding) => !needsName(finding, report));
  const columns = report.models.flatMap(({ name }, i) => {
    const own = findings.filter((finding) => finding.model === name && !general.includes(finding));
    return own.length === 0
      ? []
      : [
          <div key={name}>
            <b class="whose">
              <Swatch colour={modelColour(i)} />
              {name}
            </b>
            <FindingList report={report} findings={own} />
          </div>,
        ];
  });
  return (
    <>
      {columns.length > 0 && <div class="by-model">{columns}</div>}
      {general.length > 0 && <FindingList report={report} findings={general} />}
    </>
  );
}

export function Notices({ notices, title }: { notices: Pick<Notice, "message">[]; title: string }): JSX.Element | null {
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
