import type { JSX } from "preact";
import { count } from "../report/format.ts";
import { Forest, type ForestProps } from "../report/parts/forest.tsx";

interface Props extends Omit<ForestProps, "rows"> {
  bars: [label: string, value: number, colour: string][];
  /** The axis always reaches these values, so that it holds still while a slider moves. */
  span?: [number, number];
  show?: (value: number) => string;
}

export function Bars({ bars, span, show = count, ...forest }: Props): JSX.Element {
  return (
    <Forest
      {...forest}
      rows={bars.map(([label, estimate, colour], i) => ({
        label,
        // An upper bound with no lower bound stretches the axis, but is not drawn.
        marks: [{ estimate, upper: span?.[i], colour, shape: "bar", text: show(estimate) }],
      }))}
    />
  );
}
