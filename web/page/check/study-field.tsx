// Connects a form field to the setting at a given path in the current study.
import type { ComponentChildren, JSX } from "preact";
import { catalogue } from "../../../build/generated/catalogue.ts";
import { modelsOf, settingAt } from "../../../wasm/engine/settings.ts";
import type { Setting, StudySettings } from "../../../wasm/engine/types.ts";
import { Field } from "../parts/field.tsx";
import { YamlField } from "../parts/yaml-field.tsx";
import { describe } from "./described.ts";
import { type Desk, PAGE_DEFAULTS } from "./desk.ts";
import { Mendable } from "./mends.tsx";

/** A setting for all models does not reach those that have their own, and the user must be told so. */
function helpFor({ path, help }: Setting, { state: { settings } }: Desk): string {
  const [section, key] = path.split(".");
  const own =
    section === "model_defaults"
      ? modelsOf(settings).filter((_, i) => settingAt(settings, `models.${i}.${key}`) !== undefined)
      : [];
  return own.length > 0
    ? `${help} Not used for ${own.map((model) => model.name ?? model.path).join(", ")}: see that model's own settings.`
    : help;
}

function optionsFor({ path, flags }: Setting, { state: { preview, files } }: Desk): string[] | undefined {
  const columnsOf = (role: string): string[] | undefined => preview.tables[role]?.columns.map(({ name }) => name);
  const metrics = catalogue.metrics
    .filter(({ tasks }) => !preview.outline || tasks.includes(preview.outline.task))
    .map(({ name }) => name);
  if (path === "input.target_column") return columnsOf("outcomes") ?? columnsOf("targets") ?? columnsOf("cohort");
  if (path === "input.sheet" && preview.tables.cohort) return preview.tables.cohort.sheets;
  if (path === "input.outcomes_sheet") return (preview.tables.outcomes ?? preview.tables.cohort)?.sheets;
  if (path === "input.event_time") return columnsOf("outcomes") ?? columnsOf("cohort");
  if (["input.time_column", "input.start_column", "input.end_column", "input.event_date_column"].includes(path))
    return [...new Set([...(columnsOf("outcomes") ?? []), ...(columnsOf("cohort") ?? [])])];
  if (path === "input.outcomes_id_column") return columnsOf("outcomes");
  if (path === "input.task_type") return describe(path).choices.filter((choice) => choice !== "classification");
  if (path === "stress.feature") return preview.outline?.input_columns ?? columnsOf("cohort");
  if (path === "bundle.targets_id_column") return columnsOf("targets");
  if (path === "evaluation.primary_metric" || path === "evaluation.metrics") return metrics;
  if (path.endsWith(".contract")) return files.filter(({ kind }) => kind === "contract").map((file) => file.path);
  return flags.includes("<column") ? columnsOf("cohort") : undefined;
}

function typedHintFor({ path, flags }: Setting): string | undefined {
  if (path === "input.slice_columns") return "or type: age:50,65,80";
  return flags.includes("...") ? "or paste the names, with commas" : undefined;
}

export function StudyField({
  desk,
  path,
  ...words
}: {
  desk: Desk;
  path: string;
  label?: string;
  help?: string;
}): JSX.Element {
  const { proposed, problems } = desk.state;
  const setting = { ...describe(path), help: helpFor(describe(path), desk), ...words };
  const own = problems.filter((problem) => problem.setting === path);
  const props = {
    setting,
    value: settingAt(desk.settings, path),
    onChange: (value: unknown) => desk.set(path, value),
    proposed: proposed.includes(path),
    problem:
      own.length > 0
        ? own.map((problem) => <Mendable key={problem.message} desk={desk} problem={problem} />)
        : undefined,
  };
  if (["document", "numbers", "groups"].includes(setting.type)) return <YamlField {...props} study={desk.study} />;
  return <Field {...props} options={optionsFor(setting, desk)} typedHint={typedHintFor(setting)} />;
}

export function StudyFields({ desk, paths }: { desk: Desk; paths: string[] }): JSX.Element {
  return (
    <>
      {paths.map((path) => (
        <StudyField key={path} desk={desk} path={path} />
      ))}
    </>
  );
}

interface FoldProps {
  desk: Desk;
  title: string;
  paths: string[];
  children?: ComponentChildren;
}

/** Collapses rare settings. The heading counts those in use, so that none takes effect unnoticed. */
export function Fold({ desk, title, paths, children }: FoldProps): JSX.Element {
  const valueAt = (settings: StudySettings, path: string): unknown =>
    settingAt(settings, path) ?? describe(path).initial;
  const inUse = paths.filter((path) => valueAt(desk.settings, path) !== valueAt(PAGE_DEFAULTS, path)).length;
  const refused = desk.state.problems.some(({ setting }) => paths.includes(setting));
  return (
    <details class="folded" ref={(details) => void (refused && details?.setAttribute("open", ""))}>
      <summary>
        {title} {inUse > 0 && <small>{inUse} set</small>}
      </summary>
      {children}
    </details>
  );
}

export function Folded({ children, ...fold }: FoldProps): JSX.Element {
  return (
    <Fold {...fold}>
      <div class="fields">
        <StudyFields desk={fold.desk} paths={fold.paths} />
      </div>
      {children}
    </Fold>
  );
}
