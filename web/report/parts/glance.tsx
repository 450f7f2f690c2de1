// The answers at a glance: questions down, models across. Pressing a row opens the sentences behind it.
import type { ComponentChildren, JSX } from "preact";
import type { Report, Value } from "../../../wasm/engine/types.ts";
import type { Block, GlanceRow } from "../blocks.ts";
import { brief, inReadingUnits, isShare, word } from "../format.ts";
import type { Gist, Reading } from "../topics.ts";
import { Sign } from "./findings.tsx";
import { Gauge } from "./gauge.tsx";
import { modelColour, Swatch } from "./table.tsx";

const MOST_COLUMNS = 4;

const placed = ({ metric, signed }: Reading, value: Value): Value =>
  value !== null && signed ? inReadingUnits(metric, value) : value;

/** The readings of one row that have the same label share an axis, so that the models can be compared by eye. */
function domainOf(readings: Reading[]): [number, number] {
  const values = readings
    .flatMap((one) => [
      ...[one.estimate.estimate, one.estimate.lower, one.estimate.upper].map((value) => placed(one, value)),
      one.target,
      ...(one.reach ?? []),
    ])
    .filter((value) => typeof value === "number");
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const target = readings[0]?.target;
  if (target === undefined || readings[0]?.reach?.length) return high > low ? [low, high] : [low - 1, low + 1];
  const half = Math.max(target - low, high - target) || 1;
  return [target - half, target + half];
}

function ReadingView({ reading, among, colour }: { reading: Reading; among: Reading[]; colour: string }): JSX.Element {
  const { label, metric, estimate, signed, target } = reading;
  const { text, interval } = word(metric, estimate, signed);
  const isPercent = isShare(metric) && !signed;
  return (
    <>
      <span class="number">
        {label} <b>{text}</b> {interval && <small>({interval})</small>}
      </span>
      {target !== undefined && (
        <span class="drawn" style={{ color: colour }}>
          <Gauge
            estimate={placed(reading, estimate.estimate)}
            lower={placed(reading, estimate.lower)}
            upper={placed(reading, estimate.upper)}
            domain={domainOf(among.filter((other) => other.label === label))}
            target={target}
            targetText={isPercent ? `${brief(100 * target)}%` : brief(target)}
          />
        </span>
      )}
    </>
  );
}

function Answers({ row, report }: { row: GlanceRow; report: Report }): JSX.Element {
  const among = row.gists.flatMap((gist) => gist?.reading ?? []);
  const isJoint = row.gists.length < report.models.length;
  const cell = (gist: Gist | undefined, i: number): JSX.Element => (
    <span key={i} class="gist">
      {row.gists.length > 1 && (
        <small class="owner">
          <Swatch colour={modelColour(i)} />
          {report.models[i]?.name}
        </small>
      )}
      <Sign tone={gist?.tone ?? "plain"} />
      <span class={gist ? "words" : "words muted"}>{gist?.words ?? "Not judged"}</span>
      {gist?.reading && (
        <ReadingView reading={gist.reading} among={among} colour={isJoint ? "var(--ink)" : modelColour(i)} />
      )}
    </span>
  );
  return <span class={row.gists.length > 1 ? "gists" : "gists lone"}>{row.gists.map(cell)}</span>;
}

export function Glance({
  rows,
  report,
  draw,
}: {
  rows: GlanceRow[];
  report: Report;
  draw(blocks: Block[]): ComponentChildren;
}): JSX.Element {
  const { models } = report;
  const hasColumns = models.length <= MOST_COLUMNS;
  return (
    <div
      class={hasColumns ? "glance in-columns" : "glance"}
      style={{ "--columns": Math.min(models.length, MOST_COLUMNS) }}
    >
      {hasColumns && models.length > 1 && (
        <div class="heads" aria-hidden="true">
          <span class="gists">
            {models.map(({ name }, i) => (
              <b key={name} class="whose">
                <Swatch colour={modelColour(i)} />
                {name}
              </b>
            ))}
          </span>
        </div>
      )}
      {rows.map((row) => (
        <div key={row.question} class="answer">
          <details>
            <summary>
              <b class="asked">{row.question}</b>
              <Answers row={row} report={report} />
            </summary>
            <div class="behind">
              {draw(row.behind)}
              <a class="more" href={`#${row.section}`}>
                See the charts and tables<span class="unseen"> for “{row.question}”</span>
              </a>
            </div>
          </details>
          {draw(row.beside)}
        </div>
      ))}
    </div>
  );
}
