// Shows how a table was read, so that the user can spot a misreading before the run.

import type { JSX } from "preact";
import { outcomes } from "../../../build/generated/catalogue.ts";
import type { ColumnPreview, StudyOutline, TablePreview } from "../../../wasm/engine/types.ts";
import { count, counted, listed, percent } from "../../report/format.ts";
import { OUTCOME_VIEWS } from "../../report/outcomes/index.ts";
import { Table } from "../../report/parts/table.tsx";

const MOST_COLUMNS = 200;
const MOST_CLASSES = 12;

function typeNote({ stray_text, decimal_comma }: ColumnPreview): string {
  if (stray_text) return `numbers, but for cells such as “${stray_text}”`;
  return decimal_comma ? "decimal comma" : "";
}

export function TableView({ table }: { table: TablePreview }): JSX.Element {
  const { name, rows, columns, separator, header_row, sheet } = table;
  const how = [
    sheet && `sheet “${sheet}”`,
    separator && `separated by ${separator}`,
    header_row > 0 && `names on line ${header_row}`,
  ]
    .filter(Boolean)
    .join(", ");
  const grid = {
    caption: `${name}: ${counted(rows, "row")}, ${counted(columns.length, "column")}${how && `, ${how}`}`,
    head: ["Column", "Read as", "Missing", "First rows"],
    rows: columns.slice(0, MOST_COLUMNS).map((column) => [
      column.name,
      { text: column.type, note: typeNote(column) },
      {
        text: count(column.missing),
        note: column.rows_read < rows ? `of the first ${count(column.rows_read)}` : "",
        muted: column.missing === 0,
      },
      {
        text: column.first
          .slice(0, 4)
          .map((cell) => cell.slice(0, 24) || "(blank)")
          .join("  ·  "),
        muted: true,
      },
    ]),
    footnote: columns.length > MOST_COLUMNS ? `The first ${MOST_COLUMNS} columns.` : undefined,
    wordy: true,
  };
  return (
    <div class="preview">
      <Table grid={grid} />
    </div>
  );
}

export function Outline({ outline, isStale }: { outline: StudyOutline; isStale?: boolean }): JSX.Element {
  if (isStale)
    return (
      <div class="outline" role="status">
        The rows have not been counted for these settings yet.
      </div>
    );
  const { n, task, classes, labels, exclusions, timeline } = outline;
  const unit = timeline?.unit === "stay" ? timeline.id_names : (timeline?.unit ?? "row");
  const stays = timeline?.unit === "score" ? ` of ${counted(timeline.stays, timeline.id_names)}` : "";
  const counts = (OUTCOME_VIEWS[task].drawsClasses ? [] : classes)
    .slice(0, MOST_CLASSES)
    .map((level) => `${count(level.n)} (${percent(level.n / n)}) with “${level.label}”`);
  return (
    <div class="outline" role="status">
      <b>{counted(n, unit)}</b>
      {stays} will be checked
      {timeline?.window
        ? `, ${count(classes[1]?.n ?? 0)} of the ${unit}s with the outcome`
        : `, as a ${task} task${counts.length > 0 ? `: ${listed(counts)}` : ""}`}
      {classes.length > MOST_CLASSES && ", and more"}.{" "}
      {outcomes[task].predicts_risks && !outcomes[task].has_several_outputs && !timeline?.window && (
        <>
          The event is <b>“{labels[1]}”</b>.
        </>
      )}
      {exclusions.map(({ reason, n: excluded }) => (
        <div key={reason}>
          Left out: {count(excluded)} ({reason}).
        </div>
      ))}
    </div>
  );
}
