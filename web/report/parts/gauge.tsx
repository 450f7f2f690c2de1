// One estimate and its interval against a target, small enough to stand in a line of text.
import type { JSX } from "preact";
import type { Value } from "../../../wasm/engine/types.ts";

export interface GaugeProps {
  estimate: Value;
  lower: Value;
  upper: Value;
  domain: [number, number];
  target?: number;
  targetText?: string;
  band?: [number, number];
  isLogarithmic?: boolean;
}

const WIDTH = 112;
const EDGE = 12;
const LINE = 7;

export function Gauge(props: GaugeProps): JSX.Element | null {
  const { estimate, lower, upper, domain, target, targetText, band } = props;
  if (estimate === null) return null;
  const scale = (value: number): number => (props.isLogarithmic ? Math.log(value) : value);
  const place = (value: number): number => {
    const share = (scale(value) - scale(domain[0])) / (scale(domain[1]) - scale(domain[0]));
    return Number((EDGE + (WIDTH - 2 * EDGE) * Math.min(1, Math.max(0, share))).toFixed(1));
  };
  const height = targetText ? 24 : 2 * LINE;
  return (
    <svg class="gauge" viewBox={`0 0 ${WIDTH} ${height}`} aria-hidden="true">
      {band && <rect x={place(band[0])} width={place(band[1]) - place(band[0])} height={2 * LINE} />}
      <path class="track" d={`M${EDGE} ${LINE}H${WIDTH - EDGE}`} />
      {target !== undefined && <path class="target" d={`M${place(target)} 0v${2 * LINE}`} />}
      {target !== undefined && targetText && (
        <text x={place(target)} y={height - 1}>
          {targetText}
        </text>
      )}
      {lower !== null && upper !== null && <path class="interval" d={`M${place(lower)} ${LINE}H${place(upper)}`} />}
      {lower !== null && lower < domain[0] && <path class="interval" d={`M${EDGE} 3l-5 4l5 4`} />}
      {upper !== null && upper > domain[1] && <path class="interval" d={`M${WIDTH - EDGE} 3l5 4l-5 4`} />}
      <circle cx={place(estimate)} cy={LINE} r="3.2" />
    </svg>
  );
}
