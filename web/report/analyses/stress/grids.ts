import { outcomes } from "../../../../build/generated/catalogue.ts";
import type { Effect, Estimate, ModelReport, Report } from "../../../../wasm/engine/types.ts";
import { count, counted, isRatio, percent } from "../../format.ts";
import { labelOf, nounOf } from "../../glossary.ts";
import { type Cell, estimateCell, type Grid, modelCells, termCell } from "../../grids/grid.ts";
import { primaryAndCalibration } from "../../metrics.ts";
import { seenWithOutcome, unitOf } from "../../wording.ts";

/** Picks the change that a stress makes to a metric, on the scale that the metric's differences are read on. */
export const changeIn = (report: Report, metric: string, effect: Effect): Estimate =>
  effect.log_ratios[metric] ?? (metric === report.primary_metric ? effect.primary_change : effect.calibration_change);

export function stressGrid(report: Report): Grid {
  const { models, stressed, study } = report;
  const what = `: ${stressed.feature} missing for ${percent(study.stress?.blackout_rate)} of ${unitOf(report)}s, or noisy`;
  const names = Object.keys(models[0]?.stress ?? {}).filter((name) =>
    models.some((model) => model.stress[name]?.status !== "not_run"),
  );
  return {
    caption: `Stress scores${stressed.feature && !study.bundle?.root ? what : ""}`,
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
    ...primaryAndCalibration(report).map((name) => ({
      text: `Change in ${nounOf(name)}`,
      note: isRatio(name) ? "as a ratio" : "",
    })),
    ...(decides
      ? crossing.map((text) => ({ text, note: model.threshold_is_default ? "at the default 0.5" : "" }))
      : []),
  ];
}

function effectCells(report: Report, effect: Effect): Cell[] {
  const { no_longer_flagged: lost, events_no_longer_flagged: events, newly_flagged: gained } = effect;
  const harmed = lost && events !== null ? seenWithOutcome(events, report) : "";
  const crossing =
    gained === null ? [count(effect.decisions_changed)] : [{ text: count(lost), note: harmed }, count(gained)];
  return [
    ...primaryAndCalibration(report).map((name) => estimateCell(name, changeIn(report, name, effect), true)),
    ...(effect.decisions_changed === null ? [] : crossing),
  ];
}

function stressName(report: Report, key: string, { patients }: Effect): string {
  const { stressed, study } = report;
  if (study.bundle?.root) return key === "jitter" ? "The bundle's first draw of noise" : "The bundle's blackout";
  const names: Record<string, string> = {
    blackout: `missing for ${counted(patients, unitOf(report))}`,
    total_blackout: "missing for everyone",
    jitter: "with one draw of noise",
    unit_mix_up: `in the wrong unit for ${counted(patients, unitOf(report))}`,
  };
  return `${stressed.feature} ${names[key]}`;
}

export function effectsGrid(report: Report, model: ModelReport): Grid {
  const effects = Object.entries(model.stress_effects);
  return {
    caption: `${model.name}: what each stress does to ${unitOf(report)}s`,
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
  const { scan_rows: rows } = report.stressed;
  const kept = outcomes[report.task].predicts_risks
    ? (["resiliency", "skill_kept"] as const)
    : (["resiliency"] as const);
  return {
    caption: `${model.name}: each input missing for ${rows < report.n_samples ? `a sample of ${counted(rows, unitOf(report))}` : "everyone"}, and under noise`,
    footnote: `Of the inputs that could be missing, the one whose loss costs most ${nounOf(report.primary_metric)} is first. The intervals are not adjusted for the number of inputs.`,
    head: ["Input", ...kept.map(termCell), ...head, termCell("jitter_stability")],
    rows: inputs.map(([name, input]) => {
      const cells = effectCells(report, input.effect);
      return [
        name,
        ...kept.map((score) => estimateCell(score, input[score])),
        ...head.map((_, i) => cells[i] ?? ""),
        estimateCell("jitter_stability", input.jitter_stability),
      ];
    }),
  };
}
