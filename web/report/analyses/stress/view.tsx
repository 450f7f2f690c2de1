import { outcomes, scorers } from "../../../../build/generated/catalogue.ts";
import { listAt } from "../../../../wasm/engine/settings.ts";
import type { Report, StressFinding } from "../../../../wasm/engine/types.ts";
import { type Block, charts, figures, forests, layout, paragraph, part, tables, when } from "../../blocks.ts";
import { brief, count, counted, exact, listed, percent } from "../../format.ts";
import { unitOf } from "../../wording.ts";
import { perLabelGrid } from "../performance/grids.ts";
import type { AnalysisView } from "../view.ts";
import {
  BlackoutRoc,
  FlipperCharts,
  JitterChart,
  LossRanking,
  NoiseRanking,
  ScanCurves,
  SweepCharts,
} from "./charts.tsx";
import { effectsGrid, scanGrid, stressGrid } from "./grids.ts";
import { sentences, topic } from "./sentences.ts";

function blocks(report: Report): Block[] {
  const { models, stressed } = report;
  const tested = models.filter((model) => scorers[model.source].can_be_stressed);
  const swept = models.flatMap(({ name, sweep, threshold_is_default }) =>
    sweep && sweep.share_flipping !== null
      ? [
          `${name}: ${sweep.threshold === null ? "" : `at ${threshold_is_default ? "the default" : "a"} threshold of ${exact(sweep.threshold)}, `}the decision${outcomes[report.task].has_column_per_label ? ` on ${sweep.output}` : ""} flips for ${percent(sweep.share_flipping)} of ${sweep.patients < report.n_samples ? "a sample of " : ""}${counted(sweep.patients, unitOf(report))}, and flips back for ${percent(sweep.share_flipping_back)}.`,
        ]
      : [],
  );
  const effects = part(stressed.feature ? `When ${stressed.feature} is missing or noisy` : "The bundle's rows", [
    charts([<BlackoutRoc key="blackout" report={report} />, <JitterChart key="jitter" report={report} />]),
    ...tables(...tested.map((model) => effectsGrid(report, model))),
  ]);
  const sample =
    stressed.scan_rows < report.n_samples ? `, in a sample of ${counted(stressed.scan_rows, unitOf(report))}` : "";
  const scan = part(`Every input${sample}`, [
    forests([<LossRanking key="loss" report={report} />, <NoiseRanking key="noise" report={report} />]),
    charts(<ScanCurves report={report} />),
    ...tables(...tested.map((model) => scanGrid(report, model))),
  ]);
  const sweeps = models.map((model) => model.sweep);
  const sweep = part(`${stressed.feature} over its range`, [
    paragraph(swept.join(" ")),
    charts(<SweepCharts report={report} sweeps={sweeps} />),
  ]);
  const flipper = part("Flipper: walking between two patients", [
    paragraph(
      `Each of ${count(stressed.flipper_pairs)} paths runs straight from one patient to another with a different outcome. Where the decision flips describes a model; it does not score it.`,
    ),
    layout("charts", [figures(<FlipperCharts report={report} />), { kind: "slot", name: "single paths" }]),
  ]);
  const scores = stressGrid(report);
  const byLabel = tested.map((model) =>
    perLabelGrid(model, "by label", ["resiliency", "skill_kept", "jitter_stability", "flipper_stability"]),
  );
  const hasEffects = tested.some((model) => Object.keys(model.stress_effects).length > 0);
  return [
    ...when(hasEffects, effects),
    ...when(stressed.scan_rows > 0, scan),
    ...when(sweeps.some(Boolean), sweep),
    ...when(stressed.flipper_pairs > 0, flipper),
    ...when(scores.rows.length > 0, part("The scores", tables(scores, ...byLabel))),
  ];
}

function methods(report: Report): string[] {
  const { study, stressed } = report;
  const companions = listAt(study, "stress.blackout_companions");
  const { blackout_rate: rate, flipper_steps: steps } = study.stress ?? {};
  return [
    study.bundle?.root ? "The perturbed rows came from a bundle." : "",
    stressed.feature
      ? `${listed([stressed.feature, ...companions])} was set to missing for a random ${percent(rate)} of ${unitOf(report)}s, and for all.`
      : "",
    stressed.jitter_sd === null
      ? ""
      : `Gaussian noise with a standard deviation of ${brief(stressed.jitter_sd)} was added to it in ${counted(stressed.jitter_draws, "draw")}.`,
    stressed.scan_rows > 0
      ? `Every input was in turn set to missing and jittered, in ${counted(stressed.scan_rows, unitOf(report))}.`
      : "",
    stressed.flipper_pairs > 0
      ? `Decisions were traced along ${count(stressed.flipper_pairs)} straight paths${study.bundle?.root ? "" : ` of ${steps} steps`} between ${unitOf(report)}s with different outcomes.`
      : "",
  ];
}

const applies = ({ models }: Report): boolean =>
  models.some((model) => model.scan || Object.values(model.stress).some(({ status }) => status !== "not_run"));

export const stress: AnalysisView<StressFinding> = {
  sentences,
  topics: [topic],
  section: { id: "holds", title: "Does it hold up?", short: "Holds up?", applies, blocks },
  methods,
};
