// These tables record the patients and files that went into a study, and what its release left out.

import type { CohortTable, ColumnSummary, ModelReport, Report } from "../../../wasm/engine/types.ts";
import { brief, count, NO_VALUE, percent } from "../format.ts";
import { capitalised, personOf, stayOf, unitOf } from "../wording.ts";
import type { Cell, Grid } from "./grid.ts";

function summaryCell(column: ColumnSummary | undefined, n: number): Cell {
  if (!column) return NO_VALUE;
  if (column.median !== null)
    return {
      text: `${brief(column.median)} (${brief(column.lower_quartile)} to ${brief(column.upper_quartile)})`,
      note: `mean ${brief(column.mean)}, SD ${brief(column.sd)}`,
    };
  if (column.levels.length === 0) return `${count(column.categories)} categories`;
  return column.levels.map((level) => `${level.label}: ${count(level.n)} (${percent(level.n / n)})`).join("; ");
}

export function cohortGrid(report: Report): Grid {
  const { cohort, reference_cohort: reference } = report;
  const cohorts = reference ? [cohort, reference] : [cohort];
  const withMissing = (...cells: Cell[]): Cell[] => cells.slice(0, cohort.columns.length > 0 ? 2 : 1);
  const row = (label: string, cells: (one: CohortTable) => Cell[]): Cell[] => [
    label,
    ...cohorts.flatMap((one) => withMissing(...cells(one))),
  ];
  const ofAll = (part: number, { n }: CohortTable): string => `${count(part)} (${percent(part / n)})`;
  const reasons = [...new Set(cohorts.flatMap(({ exclusions }) => exclusions.map(({ reason }) => reason)))];
  return {
    caption: "The cohort",
    head: [
      "Characteristic",
      ...cohorts.flatMap(({ file }, i) => withMissing(i === 0 ? file : `${file} (reference)`, "Missing")),
    ],
    rows: [
      row(cohort.timeline ? "Scores" : "Rows", ({ n }) => [count(n), ""]),
      ...(cohort.timeline
        ? [row(`${capitalised(stayOf(report))}s`, ({ timeline }) => [count(timeline?.stays ?? null), ""])]
        : []),
      ...(cohort.clusters === null || (cohort.timeline && personOf(report) === stayOf(report))
        ? []
        : [row("Patients (clusters)", ({ clusters }) => [count(clusters), ""])]),
      ...reasons.map((reason) =>
        row(`Left out: ${reason}`, ({ exclusions }) => [
          count(exclusions.find((one) => one.reason === reason)?.n ?? 0),
          "",
        ]),
      ),
      ...cohort.classes.map(({ label }, i) =>
        row(`Outcome ${label}`, (one) => [ofAll(one.classes[i]?.n ?? 0, one), ""]),
      ),
      ...cohort.columns.map(({ name }, i) =>
        row(name, (one) => [summaryCell(one.columns[i], one.n), ofAll(one.columns[i]?.missing ?? 0, one)]),
      ),
    ],
    footnote:
      cohort.columns.length > 0
        ? `Numbers are median (quartiles)${unitOf(report) === "score" ? " over scores, so a long stay weighs more" : ""}.`
        : undefined,
  };
}

export function inputsGrid({ models }: Report): Grid {
  return {
    caption: "Which column feeds each input",
    head: ["Model", "Input", "Type", "Columns", "Sent if missing"],
    rows: models.flatMap(({ name, inputs, formula, null_fill: fill }, model) =>
      (formula ? [] : inputs).map(({ input, type, columns }): Cell[] => [
        { text: name, model },
        input,
        type,
        columns.join(", "),
        type === "string" ? "empty text" : fill === null ? "NaN" : brief(fill),
      ]),
    ),
    wordy: true,
  };
}

export function formulaGrid({ name, formula, null_fill: fill }: ModelReport): Grid {
  const { source = "", define = {}, predict = "", missing = {}, examples = [] } = formula ?? {};
  const fills = [
    ...Object.entries(missing).map(([input, value]) => `${input}: ${value}`),
    ...(fill === null ? [] : [`any ${Object.keys(missing).length > 0 ? "other " : ""}number: ${brief(fill)}`]),
  ];
  const rows = [
    ["Source", source],
    ...Object.entries(define),
    ["Prediction", predict],
    ["Used if missing", fills.join("; ")],
    [
      "Worked examples",
      examples.length > 0
        ? `${count(examples.length)} given, and reproduced`
        : "None, so nothing has checked that it was typed correctly",
    ],
  ];
  return {
    caption: `The formula of ${name}`,
    head: ["Part", "Is"],
    rows: formula ? rows.filter(([, text]) => text) : [],
    wordy: true,
  };
}

export function filesGrid({ inputs }: Report): Grid {
  return {
    caption: "Files",
    head: ["File", "Role", "SHA-256"],
    rows: inputs.map(({ name, role, sha256, sheet }) => [
      sheet ? `${name}, sheet ${sheet}` : name,
      role.replace("_", " "),
      { text: "", note: sha256.replace(/.{32}/, "$& ") },
    ]),
    wordy: true,
  };
}

export function withheldGrid({ release }: Pick<Report, "release">): Grid {
  return {
    caption: "Withheld from the release",
    head: ["What", "Why"],
    rows: (release?.withheld ?? []).map(({ what, why }) => [what, why]),
    wordy: true,
  };
}
