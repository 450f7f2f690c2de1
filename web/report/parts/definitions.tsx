import type { JSX } from "preact";
import { DEFINITION_PREFIX, directionOf, type Term } from "../glossary.ts";

export function Definition({ of }: { of: Term }): JSX.Element {
  return (
    <>
      {of.meaning} <span class="muted">{of.caveat}</span>
    </>
  );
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
