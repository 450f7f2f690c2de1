import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { DEFINITION_PREFIX } from "../glossary.ts";
import { type Cell, type Grid, rich } from "../grids/grid.ts";
import { wrapped } from "../grids/wrap.ts";
import { Gauge } from "./gauge.tsx";

/** This is true in a document that is meant to be printed. */
export const OnPaper = createContext(false);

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
  const { text, note, term, model, muted, tone, gauge } = rich(cell);
  return (
    <>
      <span class={muted ? "muted" : tone && `tone-${tone}`}>
        {gauge && <Gauge {...gauge} />}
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

function Stretch({ grid: { caption, head, rows }, position }: { grid: Grid; position: number }): JSX.Element {
  return (
    <Scroller label={position === 0 ? caption : `${caption}, part ${position + 1}`}>
      <table>
        {position === 0 && <caption>{caption}</caption>}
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
                <td key={i} class={rich(cell).isVerdict && "verdict"}>
                  <CellContent cell={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function Table({ grid }: { grid: Grid }): JSX.Element | null {
  const onPaper = useContext(OnPaper);
  const { head, rows, footnote, wordy } = grid;
  if (rows.length === 0) return null;
  const stretches = onPaper ? wrapped(grid) : [grid];
  const shape = head.length > 4 || stretches.length > 1 ? "wide" : "narrow";
  return (
    <div class={`grid ${wordy ? "wordy" : shape}${rows.length * stretches.length > 16 ? " long" : ""}`}>
      {stretches.map((stretch, i) => (
        <Stretch key={i} grid={stretch} position={i} />
      ))}
      {footnote && <p class="footnote">{footnote}</p>}
    </div>
  );
}
