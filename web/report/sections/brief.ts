// Two printed pages that a committee can sign. It recommends nothing.
import { listAt } from "../../../wasm/engine/settings.ts";
import type { Finding, Report } from "../../../wasm/engine/types.ts";
import { CANNOT_ALL_BE_EQUAL } from "../analyses/equity/view.ts";
import { criteriaLines } from "../analyses/study/criteria.ts";
import { answersOf } from "../answers.ts";
import { type Block, charts, layout, paragraph, part, type Section, tables, when } from "../blocks.ts";
import { count, counted, someOf } from "../format.ts";
import { labelOf, term } from "../glossary.ts";
import { keyMetrics, noThresholdWords, onDefaultThreshold } from "../metrics.ts";
import { OUTCOME_VIEWS } from "../outcomes/index.ts";
import type { Topic } from "../topics.ts";
import { capitalised, cohortLine, levelOf, limitsWords, overScoresWords, warningsOf } from "../wording.ts";
import { modelsGrid, spareTables } from "./brief-tables.ts";
import { fitting, linesOfAll, linesOfFinding, linesOfGrid, mostImportant } from "./room.ts";

/**
 * These are lines of text. The title, headings, charts and blanks take the rest of the two pages. The charts must fit on
 * the first, or they would leave a third of it empty.
 */
const ROOM = { all: 62, beforeCharts: 28, criteria: 9, criteriaAndModels: 27, warnings: 6, tables: 6 };
const MOST_NAMES = 6;
const LONGEST_OWN_WORDS = 320;
/** The sentences explain the other measures themselves. */
const EXPLAINED = ["oe_ratio", "net_benefit"];
const WORKLOAD_IN_TABLE =
  "The table above gives the share that each model flags, and the share of events that it finds.";
const BLANKS = ["Decision", "Conditions", "Owner", "Review date", "Signed, for the committee", "Signed, the owner"];

const clipped = (text: string): string =>
  text.length > LONGEST_OWN_WORDS ? `${[...text].slice(0, LONGEST_OWN_WORDS).join("")}… (in full in the report)` : text;

function aboutEntries(report: Report): { label: string; text: string }[] {
  const { models, study, cohort } = report;
  const source = ["input.target_column", "input.event_time"].flatMap((path) => listAt(study, path));
  const entries = {
    [models.length > 1 ? "Models" : "Model"]: someOf(
      models.map(({ name }) => name),
      MOST_NAMES,
    ),
    "Intended use": study.about?.intended_use ?? "Not stated.",
    Outcome: study.about?.outcome ?? `Not described${source.length > 0 ? `; it was read from ${someOf(source)}` : ""}.`,
    Setting: study.about?.setting,
    Subgroups: someOf(report.subgroups.map(({ column }) => column)),
    Patients: `${capitalised(cohortLine(report))}.${cohort.dates ? ` From ${cohort.dates.first} to ${cohort.dates.last}.` : ""}`,
  };
  return Object.entries(entries).flatMap(([label, text]) => (text ? { label, text: clipped(text) } : []));
}

function leftOutWords(left: Finding[]): string {
  const concerns = left.filter(({ tone }) => tone === "bad").length;
  return `Left to the full report: ${counted(left.length, "finding")} on this${concerns > 0 ? `, including ${counted(concerns, "concern")}` : ""}.`;
}

function notAskedWords(report: Report): string {
  const { subgroups, reference_cohort: reference, models, findings } = report;
  const untried = [
    onDefaultThreshold(report) && `workload or benefit, since ${noThresholdWords(report)}`,
    subgroups.length === 0 && "subgroups",
    !findings.some(({ question }) => question === "holds") && "missing or noisy inputs",
    !reference && !models.some(({ monitor }) => monitor) && "change over time",
  ].filter(Boolean);
  return untried.length > 0 ? `This study did not look at: ${untried.join("; ")}.` : "";
}

function blocks(report: Report, hash: string): Block[] {
  const about = aboutEntries(report);
  const table = modelsGrid(report);
  const answers = answersOf(report).filter(({ topic }) => topic.inBrief !== "nowhere");
  const findingsOn = (place: Topic["inBrief"]): Finding[] =>
    answers.flatMap(({ topic, findings }) => (topic.inBrief === place ? findings : []));
  const opening = findingsOn("checks").reduce(
    (sum, one) => sum + linesOfFinding(one, report),
    linesOfAll(about.map(({ text }) => text)),
  );
  const allCriteria = criteriaLines(report);
  const criteria = fitting(
    allCriteria,
    ({ text }) => text,
    Math.min(ROOM.beforeCharts - opening, Math.max(ROOM.criteria, ROOM.criteriaAndModels - linesOfGrid(table))),
  );
  const allWarnings = warningsOf(report);
  const warnings = fitting(allWarnings, ({ message }) => message, ROOM.warnings);
  const intervals = report.study.uncertainty?.enabled
    ? `Ranges in brackets are ${levelOf(report)} intervals.`
    : "There are no intervals, so any difference may be chance.";
  const capacity = report.notices
    .filter(({ code }) => code === "threshold_from_capacity")
    .map(({ message }) => message);
  const limits = [
    report.quality_gate ? "" : "No criteria were set.",
    notAskedWords(report),
    limitsWords(report),
    report.models.some((model) => model.equity) ? CANNOT_ALL_BE_EQUAL : "",
    overScoresWords(report),
    ...capacity,
    intervals,
  ]
    .filter(Boolean)
    .join(" ");
  const terms = keyMetrics(report)
    .filter((name) => EXPLAINED.includes(name))
    .map((name) => `${labelOf(name)}: ${term(name, report.task)?.meaning}`)
    .join(" ");
  const taken =
    linesOfAll([...about, ...criteria].map(({ text }) => text)) +
    linesOfAll([limits, terms, ...warnings.map(({ message }) => message)]) +
    linesOfGrid(table);

  const shown = mostImportant(
    answers.flatMap(({ findings }) => findings),
    report,
    ROOM.all - taken,
  );
  const spare = spareTables(
    report,
    shown.reduce((left, one) => left - linesOfFinding(one, report), ROOM.all + ROOM.tables - taken),
  );
  const on = (place: Topic["inBrief"]): Block[] => {
    const all = findingsOn(place);
    const findings = all.filter((one) => shown.includes(one));
    const left = all.filter((one) => !shown.includes(one));
    if (place === "beyond") findings.sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
    return [
      ...when(findings.length > 0, { kind: "findings", findings }),
      ...when(left.length > 0, { kind: "footnote", text: leftOutWords(left) }),
      ...tables(...(spare.get(place) ?? [])),
    ];
  };
  const hasTable = table.rows.length > 0;

  const isLeftOut = (code: string): boolean => report.findings.some((one) => one.code === code && !shown.includes(one));
  const titled = (title: string, inner: Block[]): Block[] => when(inner.length > 0, part(title, inner));
  const unlisted = allCriteria.slice(criteria.length);
  const met = unlisted.filter(({ isMet }) => isMet).length;
  const moreWarnings = allWarnings.length - warnings.length;

  return [
    layout("brief", [
      layout(
        "about",
        about.map((entry) => ({ kind: "paragraph", ...entry })),
      ),
      ...on("checks"),
      ...titled("The committee's criteria", [
        ...when(criteria.length > 0, layout("criteria", [{ kind: "marked", lines: criteria }])),
        ...when(unlisted.length > 0, {
          kind: "footnote",
          text: `The full report has ${count(unlisted.length)} more, of which ${count(met)} ${met === 1 ? "is" : "are"} met${hasTable ? " by every model. The table below counts those that each one meets" : ""}.`,
        }),
      ]),
      part("How good it is here", [
        charts(OUTCOME_VIEWS[report.task].summaryCharts(report)),
        ...tables(table),
        ...on("performance"),
        ...when(terms, { kind: "footnote", text: terms }),
      ]),
      ...titled("Workload", [
        ...when(hasTable && isLeftOut("at_threshold"), paragraph(WORKLOAD_IN_TABLE)),
        ...on("workload"),
        ...when(report.models[0]?.operating_points && !spare.has("workload"), {
          kind: "footnote",
          text: "The full report has a table of other thresholds.",
        }),
      ]),
      ...titled("Across groups, stresses and time", on("beyond")),
      part("What this does not show", [
        paragraph(limits),
        ...on("limits"),
        {
          kind: "notices",
          title: moreWarnings > 0 ? `Doubts (${moreWarnings} more in the full report)` : "Doubts",
          notices: warnings,
        },
      ]),
      part("The decision", [
        { kind: "blanks", labels: BLANKS },
        { kind: "footnote", text: `Wardcheck recommends nothing. The receipt's SHA-256 is ${hash}.` },
      ]),
    ]),
  ];
}

/** The hash of the receipt ties the signed paper to the run. */
export const briefOf = (hash: string): Section => ({
  id: "brief",
  title: "Brief for the committee",
  short: "Brief",
  blocks: (report) => blocks(report, hash),
});
