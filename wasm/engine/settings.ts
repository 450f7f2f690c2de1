// Reading and writing a study's settings by path, such as "input.slice_columns" or "models.0.features".
import { stringify } from "yaml";
import { catalogue } from "../../build/generated/catalogue.ts";
import type { ModelSettings, SettingUse, StudySettings } from "./types.ts";

type Tree = Record<string, unknown>;

export function settingAt(study: StudySettings, path: string): unknown {
  return path.split(".").reduce<unknown>((tree, key) => (tree as Tree | undefined)?.[key], study);
}

/** A copy with the setting changed, or with undefined, unset. */
export function withSetting(study: StudySettings, path: string, value: unknown): StudySettings {
  const change = (tree: unknown, [key = "", ...rest]: string[]): unknown => {
    const copy = (Array.isArray(tree) ? [...tree] : { ...(tree as Tree) }) as Tree;
    copy[key] = rest.length > 0 ? change(copy[key], rest) : value;
    if (copy[key] === undefined) delete copy[key];
    return copy;
  };
  return change(study, path.split(".")) as StudySettings;
}

/** A list setting may be written as its one item. */
export function listAt(study: StudySettings, path: string): string[] {
  return [settingAt(study, path) ?? []].flat().map(String);
}

export const modelsOf = (settings: StudySettings): ModelSettings[] =>
  (settings.models ?? []).map((model) => (typeof model === "string" ? { path: model } : model));

const pathsFor = (wanted: SettingUse, settings = catalogue.settings.study): string[] =>
  settings.filter(({ use }) => use === wanted).map(({ path }) => path);

/** A change to one of these means reading the tables again. */
export const READING_SETTINGS = pathsFor("reading");

/** Changes every path of a file or folder in a study that the core has completed. */
export function mapPaths(study: StudySettings, change: (path: string) => string | undefined): StudySettings {
  const models = ["model_defaults", ...(study.models ?? []).map((_, i) => `models.${i}`)];
  const ofModels = models.flatMap((model) =>
    pathsFor("file", catalogue.settings.model).map((path) => `${model}.${path}`),
  );
  let changed = study;
  for (const setting of [...pathsFor("file"), ...ofModels]) {
    const path = settingAt(study, setting);
    if (typeof path === "string") changed = withSetting(changed, setting, change(path));
  }
  const supplied = listAt(study, "bundle.predictions").map((entry) =>
    entry.replace(/^([^=/\\]*=)?(.*)$/s, (_, name = "", path) => name + (change(path) ?? "")),
  );
  return supplied.length > 0 ? withSetting(changed, "bundle.predictions", supplied) : changed;
}

export function studyYaml(study: StudySettings): string {
  // Quoted as YAML 1.1 needs too, so that Python reads the label "no" as text.
  return stringify(study, { compat: "yaml-1.1" });
}

/** A copy in which one threshold applies to every model, in place of any that they had of their own. */
export function withOneThreshold(study: StudySettings, threshold: number): StudySettings {
  const own = ["model_defaults", ...(study.models ?? []).map((_, i) => `models.${i}`)].map(
    (model) => `${model}.threshold`,
  );
  const cleared = [...own, "evaluation.column_thresholds", "evaluation.capacity"]
    .filter((path) => settingAt(study, path) !== undefined)
    .reduce((changed, path) => withSetting(changed, path, undefined), study);
  return withSetting(cleared, "evaluation.threshold", threshold);
}
