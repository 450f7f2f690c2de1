import type { JSX } from "preact";
import type { Report } from "../../../wasm/engine/types/report.ts";
import { scorers } from "../codes.ts";
import { withoutFlags } from "../format.ts";
import { DEFINITION_PREFIX, directionOf, type Term, term } from "../glossary.ts";
import { auditGrid, cohortGrid, filesGrid, gateGrid, inputsGrid, withheldGrid } from "../grids/provenance.ts";
import { methodsParagraph, ownWords } from "../methods.ts";
import { Findings, findingsOn, Notices, Part } from "../parts/findings.tsx";
import { Tables } from "../parts/table.tsx";

export function Definition({ of }: { of: Term }): JSX.Element {
  return (
    <>
      {of.meaning} <span class="muted">{of.caveat}</span>
    </>
  );
}

function termsOf({ models, task }: Report): Term[] {
  const names = models.flatMap((model) =>
    [
      model.metrics,
      ...Object.values(model.per_label ?? {}),
      ...(scorers[model.source].can_be_stressed ? [model.stress] : []),
    ].flatMap((estimates) => Object.keys(estimates)),
  );
  return [...new Set(names)].flatMap((name) => term(name, task) ?? []);
}

export function Definitions({ terms }: { terms: Term[] }): JSX.Element {
  return (
    <dl class="definitions">
      {terms.map((one) => (
        <div key={one.name} id={DEFINITION_PREFIX + one.name}>
          <dt>
            {one.label} <small>{directionOf(one.name)}</small>
          </dt>
          <dd>
            <Definition of={one} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Methods({ report }: { report: Report }): JSX.Element {
  const { release } = report;
  return (
    <>
      {ownWords(report).map(([what, words]) => (
        <p key={what}>
          <strong>{what}.</strong> {words}
        </p>
      ))}
      <p>{methodsParagraph(report)}</p>
      <Notices title="Notices" notices={report.notices} />
      {(findingsOn(report, "trust").length > 0 || release) && (
        <Part title="Checks">
          <Findings report={report} findings={findingsOn(report, "trust")} />
          {release && (
            <p>
              Release: {release.decision.replace("_", " ")}. {withoutFlags(release.explanation)}
            </p>
          )}
          <Tables grids={[gateGrid(report), auditGrid(report), withheldGrid(report)]} />
        </Part>
      )}
      <Part title="What went in">
        <Tables grids={[cohortGrid(report), inputsGrid(report), filesGrid(report)]} />
      </Part>
      <Part title="Definitions">
        <Definitions terms={termsOf(report)} />
      </Part>
    </>
  );
}
