// Shows each subgroup as a ratio to a reference group.
import type { Equity, EquityFinding, Finding, GroupRatio, ModelReport, Report } from "../../../../wasm/engine/types.ts";
import { type Block, part, tables } from "../../blocks.ts";
import { brief, count, counted, metricValue, own, percent, statusWords, withInterval, word } from "../../format.ts";
import { labelOf, nounOf } from "../../glossary.ts";
import type { Cell, Grid } from "../../grids/grid.ts";
import { ABOUT_ONE } from "../../topics.ts";
import { doubtWords, overScoresWords, shiftOf, unitOf } from "../../wording.ts";
import { type AnalysisView, LEADING, type Sentence } from "../view.ts";

const MOST_GROUPS_DRAWN = 40;
const MOST_GROUPS_IN_BRIEF = 7;
const IN_BRIEF = ["flag_rate", "sensitivity", "false_positive_rate", "ppv", "oe_ratio"];
export const CANNOT_ALL_BE_EQUAL =
  "Groups with different event rates cannot be equal on every measure: if the risks are right in both, the one at higher risk has more flags and more false positives.";

/** The core gives equity for the column that each of these findings names. */
const equityOf = (f: Finding, model: ModelReport): Equity => own(model.equity, f.subject) as Equity;
const bandWords = ({ band }: Equity): string => `${brief(band.lower)} to ${brief(band.upper)}`;

function against(f: Finding, model: ModelReport): string {
  const { metric, from, to } = shiftOf(f);
  const { reference } = equityOf(f, model);
  if (f.value.estimate === null)
    return `${nounOf(metric)} has no ratio to ${reference}: ${statusWords(f.value.status)}`;
  return `${nounOf(metric)} is ${metricValue(metric, to)}, against ${metricValue(metric, from)} where it is ${reference}, a ratio of ${withInterval("", f.value)}`;
}

function evidenceWords(f: Finding, model: ModelReport): string {
  const equity = equityOf(f, model);
  const [events, others] = [f.detail, equity.reference].map((label) =>
    count(own(own(model.slices, f.subject), label)?.events ?? null),
  );
  const [rate, other] = [f.detail, equity.reference].map((label) => percent(own(equity.event_rates, label)));
  return `The two have ${events} and ${others} with the outcome, at rates of ${rate} and ${other}.`;
}

const differs: Sentence = (f, model) => {
  const more = f.more ? ` ${counted(f.more, "more group")} differ${f.more === 1 ? "s" : ""} too.` : "";
  return `Where ${f.subject} is ${f.detail}, its ${against(f, model)}, which is outside ${bandWords(equityOf(f, model))}. ${evidenceWords(f, model)}${more}`;
};

function ratioCell(ratio: GroupRatio | undefined, { band }: Equity, isDrawn: boolean): Cell {
  if (!ratio || ratio.estimate === null)
    return { text: statusWords(ratio?.status ?? "skipped_min_slice_size"), muted: true };
  const { text, interval } = word("", ratio);
  const reach = Math.max(3, band.upper ** 2);
  return {
    text: ratio.verdict === "inconclusive" ? text : `${text} ${ratio.verdict}`,
    note: interval,
    muted: ratio.verdict === "inconclusive",
    tone: ratio.verdict === "differs" ? "bad" : "good",
    gauge: isDrawn
      ? { ...ratio, domain: [1 / reach, reach], target: 1, band: [band.lower, band.upper], isLogarithmic: true }
      : undefined,
  };
}

function grids(model: ModelReport, column: string, equity: Equity, report: Report): Grid[] {
  const { reference, reference_values: values, groups, worst_first: labels } = equity;
  const all = [...Object.keys(values), ...Object.values(groups).flatMap(Object.keys)];
  const measures = [...new Set(all)].filter((name) => model.probabilities || name !== "oe_ratio");
  const heads = measures.map((name) => ({ text: labelOf(name), term: name }));
  const rate = (label: string): string => percent(own(equity.event_rates, label));
  const size = (label: string): string => count(own(own(model.slices, column), label)?.n ?? null);
  return [
    {
      caption: `${model.name}: ratios to ${reference}, whose event rate is ${rate(reference)}`,
      head: [column, "Event rate", ...heads],
      rows: labels.map((label, i) => [
        label,
        rate(label),
        ...measures.map((name) => ratioCell(own(groups, label)?.[name], equity, i < MOST_GROUPS_DRAWN)),
      ]),
      footnote: `The worst come first. The shaded band is ${bandWords(equity)}, on a log scale. “Differs”: the interval lies wholly outside it. “Similar”: wholly inside. Grey: inconclusive. The intervals are not adjusted for the number of groups.`,
    },
    {
      caption: `${model.name}: the values behind those ratios`,
      head: [column, `Number of ${unitOf(report)}s`, ...heads],
      rows: [
        [
          { text: reference, note: "the reference" },
          size(reference),
          ...measures.map((name) => metricValue(name, values[name])),
        ],
        ...labels.map((label) => [
          label,
          size(label),
          ...measures.map((name) => metricValue(name, own(groups, label)?.[name]?.value)),
        ]),
      ],
    },
  ];
}

/** A sentence names one group that differs, and this names the others. */
function differingGroups(model: ModelReport, report: Report): Grid[] {
  const differing = Object.entries(model.equity ?? {})
    .flatMap(([column, equity]) =>
      equity.worst_first
        .map((label) => ({ column, equity, label, ratios: own(equity.groups, label) ?? {} }))
        .filter(({ ratios }) => Object.values(ratios).some(({ verdict }) => verdict === "differs"))
        .map((group, place) => ({ ...group, place })),
    )
    .toSorted((a, b) => a.place - b.place);
  if (differing.length === 0) return [];
  const measures = IN_BRIEF.filter((name) => model.probabilities || name !== "oe_ratio");
  const left = differing.length - MOST_GROUPS_IN_BRIEF;
  return [
    {
      caption: `${report.models.length > 1 ? `${model.name}: groups` : "Groups"} that differ, as ratios to their reference`,
      head: ["Group", "Event rate", ...measures.map((name) => labelOf(name))],
      rows: differing.slice(0, MOST_GROUPS_IN_BRIEF).map(({ column, equity, label, ratios }) => [
        { text: `${column}: ${label}`, note: `against ${equity.reference}` },
        {
          text: percent(own(equity.event_rates, label)),
          note: `against ${percent(own(equity.event_rates, equity.reference))}`,
        },
        ...measures.map((name) => ratioCell(ratios[name], equity, false)),
      ]),
      footnote: `Each verdict goes by its own interval, with no allowance for the number of groups.${left > 0 ? ` The full report has ${counted(left, "more group")}.` : ""}`,
    },
  ];
}

function blocks(report: Report): Block[] {
  const byColumn = report.subgroups.flatMap(({ column }) => {
    const all = report.models.flatMap((model) => {
      const equity = own(model.equity, column);
      return equity ? grids(model, column, equity, report) : [];
    });
    return all.length > 0 ? part(`By ${column}`, tables(...all)) : [];
  });
  return [...byColumn, { kind: "footnote", text: `${CANNOT_ALL_BE_EQUAL} ${overScoresWords(report)}`.trim() }];
}

const applies = ({ models }: Report): boolean => models.some((model) => model.equity);

export const equity: AnalysisView<EquityFinding> = {
  sentences: {
    groups_differ: differs,
    groups_flagged_unlike: differs,
    groups_unclear: (f, model) =>
      `It is unclear whether ${counted((f.more ?? 0) + 1, "group")} ${f.more ? "lie" : "lies"} within ${bandWords(equityOf(f, model))} of the reference. Where ${f.subject} is ${f.detail}, its ${against(f, model)}.${doubtWords(f)} ${evidenceWords(f, model)}`,
    groups_similar: (f, model) =>
      `Every group is similar to its reference: each ratio's interval lies within ${bandWords(equityOf(f, model))}.`,
  },
  facts: { groups_flagged_unlike: LEADING, groups_unclear: LEADING, groups_similar: LEADING },
  topics: [
    {
      question: "Is it even-handed?",
      inBrief: "beyond",
      gists: {
        groups_differ: (f) => `Not where ${f.subject} is ${f.detail}`,
        groups_flagged_unlike: "Only their flag rates are shown to differ",
        groups_unclear: "Cannot tell",
        groups_similar: "All are similar",
      },
      reading: (f) => ({
        label: `${labelOf(shiftOf(f).metric)}, ratio to the reference:`,
        metric: "",
        estimate: f.value,
        target: 1,
        reach: ABOUT_ONE,
      }),
    },
  ],
  briefTables: { place: "beyond", grids: (report) => report.models.flatMap((model) => differingGroups(model, report)) },
  section: { id: "equity", title: "Does it treat groups alike?", short: "Equity", applies, blocks },
  methods: (report) =>
    applies(report)
      ? [
          "Each subgroup was also compared with a reference group as a ratio, on shared resamples, or by MOVER-R where a count was under 50.",
        ]
      : [],
};
