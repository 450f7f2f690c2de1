// The usual criteria as a form, which only writes the quality gate. The core checks it and judges by it.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { listAt, modelsOf, settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";
import { isShare } from "../../report/format.ts";
import { labelOf, nounOf, term } from "../../report/glossary.ts";
import { Field } from "../parts/field.tsx";
import type { Desk } from "./desk.ts";
import { StudyField } from "./study-field.tsx";

interface Criterion {
  /** This is its place in the policy. */
  path: string;
  label: string;
  inPercent: boolean;
  applies: boolean;
}

function criteriaFor({ state: { settings, preview } }: Desk): Criterion[] {
  const task = preview.outline?.task ?? "binary";
  const has = (metric: string): boolean => term(metric, task)?.tasks.includes(task) ?? false;
  const isSet = (...paths: string[]): boolean => paths.some((path) => listAt(settings, path).length > 0);
  const decides = isSet("evaluation.threshold", "evaluation.capacity");
  const primary = settings.evaluation?.primary_metric ?? ["auroc", "macro_auroc", "rmse"].find(has) ?? "auroc";
  const side = term(primary)?.better === "lower" ? "max" : "min";
  const bound = (metric: string, end: string, path: string, applies: boolean, where = ""): Criterion => ({
    path,
    label: `${labelOf(metric)}${where} at ${end === "min" ? "least" : "most"}${isShare(metric) ? ", %" : ""}`,
    inPercent: isShare(metric),
    applies,
  });
  const of = (metric: string, end: string, applies = true): Criterion =>
    bound(metric, end, `metric.${metric}.${end}`, applies && has(metric));
  const plain = (path: string, label: string, applies: boolean): Criterion => ({
    path,
    label,
    inPercent: false,
    applies,
  });
  const all = [
    plain("min_samples", "Patients at least", true),
    of(primary, side),
    ...["oe_ratio", "calibration_slope"].flatMap((metric) => [of(metric, "min"), of(metric, "max")]),
    of("sensitivity", "min", decides),
    of("ppv", "min", decides),
    of("flag_rate", "max", decides),
    bound(primary, side, `slices.worst_${primary}_${side}`, isSet("input.slice_columns"), " in every subgroup"),
    bound(
      "sensitivity",
      "min",
      "slices.worst_sensitivity_min",
      decides && has("sensitivity") && isSet("input.slice_columns"),
      " in every subgroup",
    ),
    bound("resiliency", "min", "stress.resiliency.min", modelsOf(settings).length > 0 && isSet("stress.feature")),
    plain(
      `degradation.${primary}.max`,
      `Loss of ${nounOf(primary)} since the reference at most`,
      isSet("diagnostics.reference_path", "diagnostics.reference_where"),
    ),
    plain("monitor.max_alarms", "Standing alarms at most", isSet("monitor.by")),
  ];
  return all.filter(({ path }, i) => all.findIndex((other) => other.path === path) === i);
}

/** The core refuses a policy with no rule, so a mapping that has been emptied is taken out. */
function pruned(tree: unknown): unknown {
  if (typeof tree !== "object" || tree === null || Array.isArray(tree)) return tree;
  const kept = Object.entries(tree).flatMap(([key, value]) =>
    pruned(value) === undefined ? [] : [[key, pruned(value)]],
  );
  return kept.some(([key]) => key !== "schema_version") ? Object.fromEntries(kept) : undefined;
}

function CriterionField({
  desk,
  criterion: { path, label, inPercent },
}: {
  desk: Desk;
  criterion: Criterion;
}): JSX.Element {
  const [typed, setTyped] = useState<{ text: unknown; value: unknown }>();
  const value = settingAt(desk.settings, `quality_gate.${path}`);
  const scaled = (number: number, factor: number): number =>
    inPercent ? Number((number * factor).toPrecision(12)) : number;
  const take = (text: unknown): void => {
    // Text that is no number goes in as it is, so that the core refuses it.
    const next = /^\s*-?(\d+\.?\d*|\.\d+)\s*$/.test(String(text)) ? scaled(Number(text), 0.01) : text;
    setTyped({ text, value: next });
    const policy = { schema_version: "quality-policy/v1", ...(desk.settings.quality_gate as object) };
    desk.set("quality_gate", pruned(withSetting(policy as StudySettings, path, next)));
  };
  const shown = typeof value === "number" ? scaled(value, 100) : value;
  return (
    <Field
      setting={{ path: `gate.${path}`, type: "number", label }}
      value={typed && typed.value === value ? typed.text : shown}
      onChange={take}
    />
  );
}

export function Criteria({ desk }: { desk: Desk }): JSX.Element {
  const { settings, problems } = desk.state;
  const isSet = ({ path }: Criterion): boolean => settingAt(settings, `quality_gate.${path}`) !== undefined;
  // YAML that cannot be read is still text, which the form must not write over.
  const criteria =
    typeof settings.quality_gate === "string" ? [] : criteriaFor(desk).filter((one) => one.applies || isSet(one));
  const refused = problems.some(({ setting }) => setting === "quality_gate");
  return (
    <details class="folded" ref={(details) => void (refused && details?.setAttribute("open", ""))}>
      <summary>The committee's criteria {settings.quality_gate !== undefined && <small>set</small>}</summary>
      <p class="muted">
        Agree on them before you see the results. Leave out any that you do not need. More appear once you set a
        threshold or a capacity, subgroups, or an input to stress.
      </p>
      <div class="fields">
        {criteria.map((criterion) => (
          <CriterionField key={criterion.path} desk={desk} criterion={criterion} />
        ))}
        <StudyField
          desk={desk}
          path="quality_gate"
          help="The same criteria as a quality gate, in which you can write any other."
        />
      </div>
    </details>
  );
}
