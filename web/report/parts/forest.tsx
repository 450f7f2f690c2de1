// A forest plot has one estimate in each row. It is an HTML table, so long labels wrap and screen readers can read it.
import type { CSSProperties, JSX } from "preact";
import type { Estimate, Value } from "../../../wasm/engine/types.ts";
import { brief, inReadingUnits, isRatio, isShare, tick } from "../format.ts";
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
  /** These are drawn as dashed lines. The caption must say what they are. */
  margins?: number[];
  /** These say what the two sides of the rule mean. */
  ends?: [string, string];
}

export function estimateMark(
  metric: string,
  estimate: Estimate | undefined,
  colour: string,
  signed = false,
): ForestMark {
  const place = (value: Value | undefined): Value =>
    signed && typeof value === "number" ? inReadingUnits(metric, value) : (value ?? null);
  return {
    estimate: place(estimate?.estimate),
    lower: place(estimate?.lower),
    upper: place(estimate?.upper),
    colour,
    text: estimateCell(metric, estimate, signed),
  };
}

/** Gives the axis for a metric's differences, in the units that signed marks are placed in. */
export function differenceAxis(
  metric: string,
  noun: string,
  margins: number[],
): Pick<ForestProps, "rule" | "margins"> & { heading: string } {
  return {
    heading: `${noun}${isRatio(metric) ? ", as a ratio" : ""}${isShare(metric) ? ", in points" : ""}`,
    rule: inReadingUnits(metric, 0),
    margins: margins.map((margin) => inReadingUnits(metric, margin)),
  };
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

export function Forest({
  title,
  caption,
  head,
  rows,
  rule,
  percent,
  margins = [],
  ends,
}: ForestProps): JSX.Element | null {
  const marks = rows.flatMap((row) => row.marks);
  if (marks.every(({ estimate }) => estimate === null)) return null;
  // A tiny group's wide interval would squeeze the others, so the axis ignores it and lets it run off the edge.
  const firm = marks.some(({ faded, estimate }) => !faded && estimate !== null);
  const values = numbers([
    rule,
    ...margins,
    ...marks.flatMap((mark) =>
      mark.faded && firm ? [mark.estimate] : [mark.estimate, mark.lower, mark.upper, mark.shape === "bar" ? 0 : null],
    ),
  ]);
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  // Each side of the rule needs room for its name, even if nothing lies there.
  const room = ends && typeof rule === "number" ? [rule - 0.6 * (most - rule), rule + 0.6 * (rule - least)] : [];
  const ticks = roundTicks(Math.min(least, ...room), Math.max(most, ...room));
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
                {ticks.map((at) => (
                  <span key={at} style={{ left: `${place(at)}%` }}>
                    {percent ? `${brief(100 * at)}%` : tick(at)}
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
                    {margins.map((margin) => (
                      <i key={margin} class="rule margin" style={{ left: `${place(margin)}%` }} />
                    ))}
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
                <div style={{ "--rule": `${place(rule ?? low)}%` }}>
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
      percent={isShare(metric)}
      rows={rows}
    />
  );
}
