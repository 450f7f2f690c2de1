import type { Effect, ModelReport, Report } from "../../../../wasm/engine/types.ts";
import { count, counted } from "../../format.ts";
import { labelOf, nounOf } from "../../glossary.ts";
import { type Cell, estimateCell, type Grid, modelCells, termCell } from "../../grids/grid.ts";
import { calibrationMetrics } from "../../metrics.ts";

export function stressGrid({ models }: Report): Grid {
  const names = Object.keys(models[0]?.stress ?? {}).filter((name) =>
    models.some((model) => model.stress[name]?.status !== "not_run"),
  );
  return {
    caption: "Stress scores",
    head: ["Score", ...modelCells(models)],
    rows: names.map((name) => [termCell(name), ...models.map((model) => estimateCell(name, model.stress[name]))]),
  };
}

function effectHead(report: Report, model: ModelReport, effects: Effect[]): Cell[] {
  const decides = effects.some((effect) => effect.decisions_changed !== null);
  const crossing = effects.some((effect) => effect.newly_flagged !== null)
    ? ["Lose their flag", "Gain a flag"]
    : ["Decisions changed"];
  return [
    `Change in ${nounOf(report.primary_metric)}`,
    ...calibrationMetrics(report).map((name) => `Change in ${nounOf(name)}`),
    ...(decides
      ? crossing.map((text) => ({ text, note: model.threshold_is_default ? "at the default 0.5" : "" }))
      : []),
  ];
}

function effectCells(report: Report, effect: Effect): Cell[] {
  const { no_longer_flagged: lost, events_no_longer_flagged: events, newly_flagged: gained } = effect;
  const harmed = lost && events !== null ? `${count(events)} with the outcome` : "";
  const crossing =
    gained === null ? [count(effect.decisions_changed)] : [{ text: count(lost), note: harmed }, count(gained)];
  return [
    {
      ...estimateCell(report.primary_metric, effect.primary_change, true),
      tone: effect.verdict === "worse" ? "bad" : undefined,
    },
    ...calibrationMetrics(report).map((name) => estimateCell(name, effect.calibration_change, true)),
    ...(effect.decisions_changed === null ? [] : crossing),
  ];
}

function stressName({ stressed, study }: Report, key: string, { patients }: Effect): string {
  if (study.bundle?.root) return key === "jitter" ? "The bundle's first draw of noise" : "The bundle's blackout";
  const names: Record<string, string> = {
    blackout: `missing for ${counted(patients, "patient")}`,
    total_blackout: "missing for everyone",
    jitter: "with one draw of noise",
    unit_mix_up: `in the wrong unit for ${counted(patients, "patient")}`,
  };
  return `${stressed.feature} ${names[key]}`;
}

export function effectsGrid(report: Report, model: ModelReport): Grid {
  const effects = Object.entries(model.stress_effects);
  return {
    caption: `${model.name}: what each stress does to patients`,
    head: [
      "Stress",
      { text: labelOf(report.primary_metric), term: report.primary_metric },
      ...effectHead(report, model, Object.values(model.stress_effects)),
    ],
    rows: effects.map(([key, effect]) => [
      stressName(report, key, effect),
      estimateCell(report.primary_metric, effect.primary),
      ...effectCells(report, effect),
    ]),
  };
}

export const ranked = (model: ModelReport): [string, NonNullable<ModelReport["scan"]>[string]][] =>
  Object.entries(model.scan ?? {}).sort((a, b) => a[1].rank - b[1].rank);

export function scanGrid(report: Report, model: ModelReport): Grid {
  const inputs = ranked(model);
  const head = effectHead(
    report,
    model,
    inputs.map(([, input]) => input.effect),
  );
  return {
    caption: `${model.name}: each input missing for everyone, and under noise`,
    head: ["Input", termCell("resiliency"), ...head, termCell("jitter_stability")],
    rows: inputs.map(([name, input]) => {
      const cells = effectCells(report, input.effect);
      return [
        name,
        estimateCell("resiliency", input.resiliency),
        ...head.map((_, i) => cells[i] ?? ""),
        estimateCell("jitter_stability", input.jitter_stability),
      ];
    }),
  };
}
