// Draws every chart that has two axes. It makes a string of SVG, so the page and the downloaded report can share it.
import { areaY, dot, line, type Markish, plot, rectY, ruleX, ruleY, text } from "@observablehq/plot";
import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Histogram, Value } from "../../../wasm/engine/types.ts";
import { brief, tick, visible } from "../format.ts";
import type { Grid } from "../grids/grid.ts";
import { Table } from "./table.tsx";

/** Plot needs a document to draw in. Node has none, so the command supplies one through this context. */
export const DrawingDocument = createContext<Document | undefined>(undefined);

export const NEUTRAL = "var(--muted)";

export interface ChartPoint {
  x: number;
  y: Value;
  lower?: Value;
  upper?: Value;
}

export interface Series {
  /** A series with no name is left out of the legend and the table of values. */
  name?: string;
  colour: string;
  points: ChartPoint[];
  /** Bounds are drawn as a band around a line, and as whiskers on dots. Bars are centred on x. */
  as?: "line" | "dashed" | "faint" | "dots" | "joined" | "bars";
  barWidth?: number;
}

export interface Axis {
  label: string;
  domain?: [number, number];
  percent?: boolean;
  /** On an axis of categories, these name the positions 0, 1, 2 and so on. */
  names?: string[];
  ticks?: number[];
}

export interface ChartProps {
  title: string;
  /** The caption tells the reader how to read the chart. */
  caption: string;
  x: Axis;
  y: Axis;
  series: Series[];
  diagonal?: boolean;
  ruleX?: Value;
  ruleY?: Value;
  wide?: boolean;
  /** A small table under the x axis, with a cell at each of its `ticks`. */
  below?: { title: string; rows: { label: string; cells: string[] }[] };
}

export function bars(name: string | undefined, colour: string, { low, high, counts }: Histogram, scale = 1): Series {
  const barWidth = (high - low) / counts.length;
  return {
    name,
    colour,
    as: "bars",
    barWidth,
    points: counts.map((n, i) => ({ x: low + (i + 0.5) * barWidth, y: n * scale })),
  };
}

export const total = (counts: number[]): number => counts.reduce((sum, n) => sum + n, 0);

function marksOf({ colour, points, as = "line", barWidth = 0 }: Series): Markish[] {
  const bounded = points.filter((point) => typeof point.lower === "number" && typeof point.upper === "number");
  const at = { x: "x", y: "y" };
  if (as === "bars")
    return [
      rectY(
        points.filter(({ y }) => y),
        {
          x1: (p: ChartPoint) => p.x - barWidth / 2,
          x2: (p: ChartPoint) => p.x + barWidth / 2,
          y1: 0,
          y2: "y",
          fill: colour,
          fillOpacity: 0.55,
          clip: true,
        },
      ),
    ];
  const stroke = line(points, {
    ...at,
    stroke: colour,
    strokeWidth: as === "faint" ? 1 : 2,
    strokeOpacity: as === "faint" ? 0.35 : 1,
    strokeDasharray: as === "dashed" ? "5 4" : undefined,
    clip: true,
  });
  const dots = [
    ruleX(bounded, { x: "x", y1: "lower", y2: "upper", stroke: colour, clip: true }),
    dot(points, { ...at, fill: colour, r: 3 }),
  ];
  if (as === "dots") return dots;
  return as === "joined"
    ? [stroke, ...dots]
    : [
        bounded.length > 0
          ? areaY(bounded, { x: "x", y1: "lower", y2: "upper", fill: colour, fillOpacity: 0.16, clip: true })
          : null,
        stroke,
      ];
}

function tickText({ percent, names }: Axis, value: number): string {
  return names ? (names[value] ?? "") : percent ? `${brief(100 * value)}%` : tick(value);
}

function scaleOf(axis: Axis, mostNames: number): object {
  const every = Math.ceil((axis.names?.length ?? 1) / mostNames);
  const named = axis.names && {
    ticks: axis.names.flatMap((_, i) => (i % every === 0 ? [i] : [])),
    domain: [-0.5, axis.names.length - 0.5],
  };
  return {
    label: axis.label,
    labelAnchor: "center",
    labelArrow: "none",
    domain: axis.domain,
    nice: !axis.domain && !axis.names,
    // Long numbers need more room than five ticks would leave them.
    ticks: axis.ticks ?? (axis.domain?.some((end) => Math.abs(end) >= 1000) ? 4 : 5),
    tickFormat: (value: number) => tickText(axis, value),
    ...named,
  };
}

const AXIS_DEPTH = 46;
const ROW_HEIGHT = 16;

function marksBelow({ below, x: { ticks = [] } }: ChartProps): Markish[] {
  if (!below) return [];
  const inRow = (row: number) => ({ dy: AXIS_DEPTH + ROW_HEIGHT * (row + 1) });
  const atLeft = { frameAnchor: "bottom-left", dx: -80 } as const;
  return [
    text([below.title], { ...atLeft, ...inRow(0), fontWeight: 600 }),
    ...below.rows.flatMap(({ label, cells }, i) => [
      text([label], { ...atLeft, ...inRow(i + 1) }),
      text(cells, { x: ticks, frameAnchor: "bottom", ...inRow(i + 1) }),
    ]),
  ];
}

function draw(props: ChartProps, document: Document | undefined): string {
  const { x, y, series, wide, below } = props;
  const depthBelow = below ? ROW_HEIGHT * (below.rows.length + 1) + 4 : 0;
  const ends = x.domain ?? [0, 1];
  const guide = { stroke: NEUTRAL, strokeDasharray: "2 3", clip: true };
  const svg = plot({
    document,
    className: "plot",
    width: wide ? 640 : 380,
    height: 290 + depthBelow,
    marginLeft: below ? 82 : 66,
    marginBottom: AXIS_DEPTH + depthBelow,
    marginTop: 12,
    marginRight: 18,
    x: { ...scaleOf(x, wide ? 8 : 4), labelOffset: AXIS_DEPTH - 3 },
    y: { ...scaleOf(y, 8), grid: true },
    marks: [
      props.diagonal
        ? line(
            ends.map((end) => [end, end]),
            guide,
          )
        : null,
      typeof props.ruleX === "number" ? ruleX([props.ruleX], guide) : null,
      typeof props.ruleY === "number" ? ruleY([props.ruleY], guide) : null,
      ...series.flatMap(marksOf),
      ...marksBelow(props),
    ],
  });
  // Plot's own labels and styles are removed, because the whole figure has a label and report.css styles it.
  for (const labelled of svg.querySelectorAll("[aria-label]")) labelled.removeAttribute("aria-label");
  svg.querySelector("style")?.remove();
  return visible(svg.outerHTML);
}

const ROWS_PER_SERIES = 11;

function valuesOf({ title, x, y, series, below }: ChartProps): Grid {
  const shown = (value: Value | undefined): string => (typeof value === "number" ? tickText(y, value) : "");
  const rows = series.flatMap(({ name, points }) => {
    const every = x.names ? 1 : Math.ceil(points.length / ROWS_PER_SERIES);
    const kept = name ? points.filter((_, i) => i % every === 0 || i === points.length - 1) : [];
    return kept.map((point) => [
      name ?? "",
      tickText(x, point.x),
      {
        text: shown(point.y),
        note: typeof point.lower === "number" ? `${shown(point.lower)} to ${shown(point.upper)}` : "",
      },
    ]);
  });
  const under = (below?.rows ?? []).flatMap(({ label, cells }) =>
    cells.map((cell, i) => [`${below?.title}: ${label}`, tickText(x, x.ticks?.[i] ?? 0), cell]),
  );
  return { caption: `${title}: some of the points`, head: ["Series", x.label, y.label], rows: [...rows, ...under] };
}

export function Legend({ series }: { series: Pick<Series, "name" | "colour" | "as">[] }): JSX.Element | null {
  const named = series.filter(({ name }, i) => name && series.findIndex((other) => other.name === name) === i);
  if (named.length < 2) return null;
  return (
    <ul class="legend">
      {named.map(({ name, colour, as = "line" }) => (
        <li key={name}>
          <span class={`key ${as}`} style={{ color: colour }} />
          {name}
        </li>
      ))}
    </ul>
  );
}

export function Chart(props: ChartProps): JSX.Element | null {
  const document = useContext(DrawingDocument);
  const series = props.series.filter(({ points }) => points.length > 0);
  if (series.length === 0) return null;
  return (
    <figure class={props.wide ? "chart wide" : "chart"}>
      <figcaption>
        <strong>{props.title}</strong> <span>{props.caption}</span>
      </figcaption>
      {/* This is safe because the markup is serialised from DOM nodes, which escapes users' text. */}
      <div
        role="img"
        aria-label={`${props.title}: ${props.y.label} against ${props.x.label}`}
        dangerouslySetInnerHTML={{ __html: draw({ ...props, series }, document) }}
      />
      <div class="under">
        <Legend series={series} />
        <details class="values">
          <summary>Values</summary>
          <Table grid={valuesOf(props)} />
        </details>
      </div>
    </figure>
  );
}
