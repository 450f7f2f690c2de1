import type { Handover, ModelReport, Question, Report, UpdateFinding } from "../../../../wasm/engine/types.ts";
import { type Block, figures, layout, paragraph, part, tables, when } from "../../blocks.ts";
import { exact } from "../../format.ts";
import { NEUTRAL } from "../../parts/chart.tsx";
import { modelColour } from "../../parts/table.tsx";
import { CalibrationChart } from "../performance/charts.tsx";
import { type AnalysisView, LEADING } from "../view.ts";
import { mayBeUpdated, UPDATE_BY_COMMAND } from "./offer.ts";
import { equationWords, fitGrid, heldOutGrid, methods, sentences, testGrid } from "./words.ts";

function beforeAndAfter({ name, risk_curves: [before], update }: ModelReport, index: number): Block[] {
  const after = update?.curves_after;
  if (!before || !after) return [];
  const lines = [
    { name: "Before", colour: NEUTRAL, curves: before },
    { name: "After, on rows left out of the fit", colour: modelColour(index), curves: after },
  ];
  return [figures(<CalibrationChart lines={lines} of={name} />)];
}

function forIt(model: ModelReport, handover: Handover): Block {
  return part(`For IT: ${model.name}`, [
    paragraph(equationWords(handover)),
    { kind: "code", text: handover.sql },
    {
      kind: "footnote",
      text: `This is standard SQL. The name in double quotes stands for wherever you keep the old score, as a number from 0 to ${exact(handover.scale)}. The equation has no value at either end, so each WHEN gives the new risk of a score just inside it. SQL Server spells LN as LOG, and MySQL needs its ANSI_QUOTES mode.`,
    },
    ...tables(testGrid(model, handover)),
  ]);
}

function blocks({ models }: Report): Block[] {
  const fitted = models.flatMap((model, i) =>
    model.update?.status === "evaluated"
      ? [
          layout("beside", [
            ...beforeAndAfter(model, i),
            layout("stack", tables(heldOutGrid(model, model.update), fitGrid(model, model.update))),
          ]),
        ]
      : [],
  );
  const handovers = models.flatMap((model) => (model.update?.handover ? [forIt(model, model.update.handover)] : []));
  const lacksThreshold = handovers.length > 0 && models.some((model) => model.threshold_is_default);
  return [
    ...when(lacksThreshold, {
      kind: "footnote",
      text: "Set a decision threshold to learn which threshold on the old scale would stand for it.",
    }),
    ...fitted,
    ...when(handovers.length > 0, { kind: "slot", name: "updated models" }),
    ...handovers,
  ];
}

const offers = (report: Report, question: Question): Block[] =>
  when(question === "good" && mayBeUpdated(report).length > 0, {
    kind: "slot",
    name: "offer to update",
    blocks: [{ kind: "footnote", text: UPDATE_BY_COMMAND }],
  });

export const update: AnalysisView<UpdateFinding> = {
  sentences,
  facts: { update_made: LEADING, update_not_needed: LEADING, update_impossible: LEADING },
  topics: [
    {
      question: "Would an update help?",
      inBrief: "performance",
      gists: {
        update_gain: ({ tone }) => (tone === "good" ? "It improves the risks" : "Not shown to improve the risks"),
        update_not_needed: "Not shown to be needed",
        update_impossible: "It cannot be updated",
      },
      reading: ({ code, value: estimate }) =>
        code === "update_gain"
          ? { label: "Change in Brier score", metric: "brier", estimate, signed: true, target: 0 }
          : undefined,
    },
  ],
  section: {
    id: "update",
    title: "Would an update help?",
    short: "Update",
    applies: ({ models }) => models.some((model) => model.update),
    blocks,
  },
  offers,
  methods,
};
