import { outcomes } from "../../../../build/generated/catalogue.ts";
import { listAt } from "../../../../wasm/engine/settings.ts";
import type { DriftFinding, ModelReport, Report, Subgrouping } from "../../../../wasm/engine/types.ts";
import { type Block, charts, figures, forests, layout, part, tables, when } from "../../blocks.ts";
import { counted, listed } from "../../format.ts";
import { primaryAndCalibration } from "../../metrics.ts";
import { OUTCOME_VIEWS } from "../../outcomes/index.ts";
import { NEUTRAL } from "../../parts/chart.tsx";
import { modelColour } from "../../parts/table.tsx";
import { capitalised, personOf, unitOf } from "../../wording.ts";
import { CalibrationChart, type NamedCurves, RocChart } from "../performance/charts.tsx";
import { OverTime } from "../subgroups/charts.tsx";
import { type AnalysisView, LEADING, STANDS_ALONE } from "../view.ts";
import { CaseMixChart, ChangeForest, GroupShares, OverlayChart } from "./charts.tsx";
import { caseMixGrid, changesGrid, distributionsGrid, sliceChangesGrid } from "./grids.ts";
import { sentences, topic } from "./sentences.ts";

const CAVEATS =
  "A change does not show what caused it. A steady total can hide a worse subgroup, and a harder case mix can worsen " +
  "the total while every subgroup is steady. Both cohorts are assumed to have the same model, units and positive class.";

function byGroup(report: Report, groups: Subgrouping): Block {
  const props = { report, groups };
  const grids = report.models.map((model) => sliceChangesGrid(model, groups.column, groups.labels));
  if (groups.over_time) {
    const trends = primaryAndCalibration(report).map((metric) => <OverTime key={metric} {...props} metric={metric} />);
    return part("Over time", [layout("forests", [figures(trends, grids)])]);
  }
  return part(`By ${groups.column}`, [
    figures(<ChangeForest {...props} />),
    forests([<GroupShares key="shares" {...props} />, <CaseMixChart key="mix" {...props} />]),
    ...tables(...grids, caseMixGrid(report, groups.column)),
  ]);
}

/** The report's keys for the outcome and the scores are fixed by its format. The reader knows them by other names. */
function featuresOf(report: Report, model: ModelReport): { key: string; name: string; ofModel: boolean }[] {
  const { has_several_outputs: several, has_column_per_label: byColumn } = outcomes[report.task];
  const known = new Map([
    ["target", { name: listAt(report.study, "input.target_column")[0] ?? "target", ofModel: false }],
    ["prediction", { name: model.name, ofModel: true }],
  ]);
  for (const [i, label] of (several ? report.labels : []).entries()) {
    if (byColumn) known.set(`target-${i + 1}`, { name: label, ofModel: false });
    known.set(`prediction-${i + 1}`, { name: `${model.name}, for ${label}`, ofModel: true });
  }
  return Object.keys(model.overlays ?? {}).map((key) => ({
    key,
    ...(known.get(key) ?? { name: key, ofModel: false }),
  }));
}

function blocks(report: Report): Block[] {
  const { models, subgroups } = report;
  // Only the predictions differ between models, so the other columns are shown for the first model alone.
  const shown = models.flatMap((model, i) =>
    featuresOf(report, model).flatMap((feature) => (i === 0 || feature.ofModel ? [{ ...feature, model }] : [])),
  );
  const distributions = Object.fromEntries(
    shown.flatMap(({ key, model, name }) =>
      model.degradation_summary?.distributions[key] ? [[name, model.degradation_summary.distributions[key]]] : [],
    ),
  );
  const thenAndNow = (outcomes[report.task].has_several_outputs ? [] : models).map(
    ({ name, risk_curves: [now], reference }, i) => {
      const then = reference?.risk_curves[0];
      const lines: NamedCurves[] =
        now && then
          ? [
              { name: "Reference", colour: NEUTRAL, curves: then },
              { name: "Now", colour: modelColour(i), curves: now },
            ]
          : [];
      return [
        <RocChart key={`roc ${name}`} lines={lines} of={name} />,
        <CalibrationChart key={name} lines={lines} of={name} />,
      ];
    },
  );
  const overlays = shown.map(
    ({ key, model, name }) =>
      model.overlays?.[key] && (
        <OverlayChart key={name} name={name} unit={unitOf(report)} overlay={model.overlays[key]} />
      ),
  );
  const hasGroupForest = subgroups.some((groups) => !groups.over_time);
  return [
    ...when(!hasGroupForest, figures(<ChangeForest report={report} />)),
    ...subgroups.map((groups) => byGroup(report, groups)),
    part("The whole cohort", [charts(thenAndNow), ...tables(...models.map((model) => changesGrid(report, model)))]),
    part("Have the patients changed?", [
      ...(OUTCOME_VIEWS[report.task].outcomeChange?.(report) ?? []),
      charts(overlays),
      ...tables(distributionsGrid({ distributions })),
    ]),
    { kind: "footnote", text: CAVEATS },
  ];
}

const applies = ({ reference_cohort }: Report): boolean => reference_cohort !== undefined;

function methods(report: Report): string[] {
  const { reference_cohort: reference, models } = report;
  const tests = listAt(report.study, "diagnostics.reference_where");
  return [
    reference
      ? `Changes are against ${counted(reference.n, reference.timeline?.unit ?? "row")} of ${reference.file}${tests.length > 0 ? ` where ${listed(tests)}` : ""}.`
      : "",
    models[0]?.joint_intervals ? `${capitalised(personOf(report))}s in both cohorts were resampled jointly.` : "",
  ];
}

export const drift: AnalysisView<DriftFinding> = {
  sentences,
  facts: {
    drift_worse: LEADING,
    drift_better: LEADING,
    drift_inconclusive: LEADING,
    drift_without_interval: LEADING,
    drift_of_primary: LEADING,
    group_changes_not_judged: STANDS_ALONE,
    new_groups: STANDS_ALONE,
    missing_share_changed: STANDS_ALONE,
  },
  topics: [topic],
  section: { id: "changed", title: "Has it changed?", short: "Changed?", applies, blocks },
  methods,
};
