// A forest plot has one estimate in each row. It is an HTML table, so long labels wrap and screen readers can read it.
import type { CSSProperties, JSX } from "preact";
import type { Estimate, Value } from "../../../wasm/engine/types.ts";
import { brief, metricValue } from "../format.ts";
import { directionOf, labelOf, targetOf } from "../glossary.ts";
import { type Cell, estimateCell } from "../grids/grid.ts";
import { CellContent } from "./table.tsx";

export interface ForestMark {
  estimate: Value;
  lower?: Value;
  upper?: Value;
  colour: string;
  shape?: "dot" | "bar" | "diamond" | "range";
  faded?: boolean;
  text: Cell;
}

export interface ForestProps {
  title: string;
  caption: string;
  /** These head the column of labels and the column of values. */
  head: [string, string];
  rows: { label: Cell; marks: ForestMark[]; strong?: boolean }[];
  rule?: Value;
  percent?: boolean;
  /** These say what the left and right ends of the axis mean. */
  ends?: [string, string];
}

export function estimateMark(
  metric: string,
  estimate: Estimate | undefined,
  colour: string,
  signed = false,
): ForestMark {
  return { estimate: null, ...estimate, colour, text: estimateCell(metric, estimate, signed) };
}

const numbers = (values: (Value | undefined)[]): number[] => values.filter((value) => typeof value === "number");

function roundTicks(low: number, high: number): number[] {
  const span = high - low > 1e-9 ? high - low : Math.abs(high) / 10 || 1;
  const power = 10 ** Math.floor(Math.log10(span / 3));
  const step = ([1, 2, 5, 10].find((factor) => factor * power >= span / 3) ?? 10) * power;
  const first = Math.floor(low / step + 1e-9);
  return Array.from({ length: Math.max(1, Math.ceil(high / step - 1e-9) - first) + 1 }, (_, i) => (first + i) * step);
}

function Mark({
  mark,
  place,
  domain,
}: {
  mark: ForestMark;
  place: (value: number) => number;
  domain: [number, number];
}): JSX.Element | null {
  const { estimate, lower, upper, colour, shape = "dot", faded } = mark;
  const stretch = (from: number, to: number): CSSProperties => ({
    left: `${Math.min(place(from), place(to))}%`,
    width: `${Math.abs(place(to) - place(from)).toFixed(2)}%`,
  });
  if (estimate === null) return null;
  return (
    <span style={{ color: faded ? "var(--faded)" : colour }}>
      {typeof lower === "number" && typeof upper === "number" && (
        <>
          <i class={shape === "range" ? "range" : "whisker"} style={stretch(lower, upper)} />
          {lower < domain[0] - 1e-9 && <i class="runs-off left" />}
          {upper > domain[1] + 1e-9 && <i class="runs-off right" />}
        </>
      )}
      {shape !== "range" && (
        <i class={shape} style={shape === "bar" ? stretch(0, estimate) : { left: `${place(estimate)}%` }} />
      )}
    </span>
  );
}

export function Forest({ title, caption, head, rows, rule, percent, ends }: ForestProps): JSX.Element | null {
  const marks = rows.flatMap((row) => row.marks);
  if (marks.every(({ estimate }) => estimate === null)) return null;
  // A tiny group's wide interval would squeeze the others, so the axis ignores it and lets it run off the edge.
  const firm = marks.some(({ faded, estimate }) => !faded && estimate !== null);
  const values = numbers([
    rule,
    ...marks.flatMap((mark) =>
      mark.faded && firm ? [mark.estimate] : [mark.estimate, mark.lower, mark.upper, mark.shape === "bar" ? 0 : null],
    ),
  ]);
  const ticks = roundTicks(
    values.reduce((a, b) => Math.min(a, b)),
    values.reduce((a, b) => Math.max(a, b)),
  );
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const place = (value: number): number =>
    Number(Math.min(100, Math.max(0, (100 * (value - low)) / (high - low))).toFixed(2));
  return (
    <figure class={rows.length * (rows[0]?.marks.length ?? 1) > 20 ? "forest long" : "forest"}>
      <figcaption>
        <strong>{title}</strong> <span>{caption}</span>
      </figcaption>
      <table>
        <thead>
          <tr>
            <th scope="col">{head[0]}</th>
            <td class="track">
              <div class="axis" aria-hidden="true">
                {ticks.map((tick) => (
                  <span key={tick} style={{ left: `${place(tick)}%` }}>
                    {percent ? `${brief(100 * tick)}%` : brief(tick)}
                  </span>
                ))}
              </div>
            </td>
            <th scope="col">{head[1]}</th>
          </tr>
        </thead>
        <tbody>
          {rows.flatMap(({ label, marks: own, strong }, row) =>
            own.map((mark, i) => (
              <tr key={`${row} ${i}`} class={`${i === 0 ? "first" : ""}${strong ? " strong" : ""}`}>
                {i === 0 && (
                  <th scope="row" rowSpan={own.length}>
                    <CellContent cell={label} />
                  </th>
                )}
                <td class="track">
                  <div aria-hidden="true">
                    {typeof rule === "number" && <i class="rule" style={{ left: `${place(rule)}%` }} />}
                    <Mark mark={mark} place={place} domain={[low, high]} />
                  </div>
                </td>
                <td>
                  <CellContent cell={mark.text} />
                </td>
              </tr>
            )),
          )}
        </tbody>
        {ends && (
          <tfoot>
            <tr>
              <td />
              <td class="ends">
                <div>
                  <small>←&nbsp;{ends[0]}</small> <small>{ends[1]}&nbsp;→</small>
                </div>
              </td>
              <td />
            </tr>
          </tfoot>
        )}
      </table>
    </figure>
  );
}

/** Shows one metric for each of several models or sites. `of` says what the rows are. */
export function metricForest(metric: string, of: string, rows: ForestProps["rows"], preface = ""): JSX.Element {
  return (
    <Forest
      key={metric}
      title={labelOf(metric)}
      caption={`${preface}Here ${directionOf(metric)}.`}
      head={[of, labelOf(metric)]}
      rule={targetOf(metric)}
      percent={metricValue(metric, 0).endsWith("%")}
      rows={rows}
    />
  );
}
