import type { ComponentChildren, JSX } from "preact";
import { DEFINITION_PREFIX } from "../glossary.ts";
import { type Cell, type Grid, rich } from "../grids/grid.ts";

/** Each model keeps its colour in every chart. */
export const modelColour = (index: number): string => `var(--series-${index})`;

export function Swatch({ colour }: { colour: string }): JSX.Element {
  return <span class="swatch" style={{ background: colour }} />;
}

export function Term({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  return (
    <a class="term" href={`#${DEFINITION_PREFIX}${name}`}>
      {children}
    </a>
  );
}

export function CellContent({ cell }: { cell: Cell }): JSX.Element {
  const { text, note, term, model, muted, tone } = rich(cell);
  return (
    <>
      <span class={muted ? "muted" : tone && `tone-${tone}`}>
        {model !== undefined && <Swatch colour={modelColour(model)} />}
        {term ? <Term name={term}>{text}</Term> : text}
      </span>
      {note && (
        <>
          {" "}
          <small>{note}</small>
        </>
      )}
    </>
  );
}

/** Lets a wide table scroll sideways on a narrow screen, by keyboard too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: a scrolling region must take the focus
    <div class="scroller" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}

export function Table({ grid }: { grid: Grid }): JSX.Element | null {
  const { caption, head, rows, footnote, wordy } = grid;
  if (rows.length === 0) return null;
  const shape = head.length > 4 ? "wide" : "narrow";
  return (
    <div class={`grid ${wordy ? "wordy" : shape}${rows.length > 16 ? " long" : ""}`}>
      <Scroller label={caption}>
        <table>
          <caption>{caption}</caption>
          <thead>
            <tr>
              {head.map((cell, i) => (
                <th key={i} scope="col">
                  <CellContent cell={cell} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([heading = "", ...cells], row) => (
              <tr key={row}>
                <th scope="row">
                  <CellContent cell={heading} />
                </th>
                {cells.map((cell, i) => (
                  <td key={i}>
                    <CellContent cell={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {footnote && <p class="footnote">{footnote}</p>}
    </div>
  );
}
