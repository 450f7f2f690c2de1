// A file's role is the setting that names it, such as input.path for the cohort.

import { baseName } from "../../../wasm/engine/files.ts";
import { listAt, mapPaths, modelsOf, settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";

export const TABLE_ROLES: Record<string, string> = {
  "input.path": "The cohort",
  "diagnostics.reference_path": "An earlier cohort, to compare with",
  "input.outcomes_path": "Outcomes, joined by ID",
  "input.events_path": "Events, with their times",
  "input.compare_path": "Another model's scores for the cohort",
};

export const BUNDLE_TABLE_ROLES: Record<string, string> = {
  "bundle.labels": "Groups",
  "bundle.targets": "Targets",
  "bundle.predictions": "Scores of the bundle's rows",
  "input.outcomes_path": "Outcomes, joined by ID",
};

export const rolesFor = (settings: StudySettings): Record<string, string> =>
  settings.bundle?.root ? BUNDLE_TABLE_ROLES : TABLE_ROLES;

export function pathsNamed(settings: StudySettings): string[] {
  const paths: string[] = [];
  mapPaths(settings, (path) => {
    paths.push(path);
    return path;
  });
  return [...new Set(paths)];
}

export function roleOf(settings: StudySettings, path: string): string | undefined {
  return Object.keys(rolesFor(settings)).find((role) =>
    listAt(settings, role).some((entry) => entry === path || entry.endsWith(`=${path}`)),
  );
}

export function withoutFile(settings: StudySettings, path: string): StudySettings {
  const models = modelsOf(settings).filter((model) => model.path !== path);
  const supplied = listAt(settings, "bundle.predictions").filter(
    (entry) => entry !== path && !entry.endsWith(`=${path}`),
  );
  const rest = withSetting({ ...settings, models }, "bundle.predictions", supplied.length > 0 ? supplied : undefined);
  return mapPaths(rest, (named) => (named === path ? undefined : named));
}

/** If another table has the role, the two swap roles, so that a cohort and its reference swap in one step. */
export function withRole(settings: StudySettings, path: string, role: string): StudySettings {
  const freed = withoutFile(settings, path);
  if (role === "bundle.predictions") return withSetting(freed, role, [...listAt(freed, role), path]);
  const former = roleOf(settings, path);
  const swaps = former && former !== "bundle.predictions";
  return withSetting(swaps ? withSetting(freed, former, settingAt(freed, role)) : freed, role, path);
}

const NAMED_FOR: [RegExp, string][] = [
  [/(^|[^a-z])(ref|reference|baseline|previous|earlier)([^a-z]|$)/i, "diagnostics.reference_path"],
  [/^outcomes?([^a-z]|$)/i, "input.outcomes_path"],
  [/groups|labels/i, "bundle.labels"],
  [/targets/i, "bundle.targets"],
  [/predictions|scores/i, "bundle.predictions"],
];

/** Makes a new table the cohort if there is none, or else gives it the role that its name suggests, if any. */
export function withLikelyRoles(settings: StudySettings, tables: string[], present: string[]): StudySettings {
  const suggested = (path: string): string | undefined =>
    NAMED_FOR.find(([pattern, role]) => role in rolesFor(settings) && pattern.test(baseName(path)))?.[1];
  let changed = settings;
  for (const path of tables.toSorted((a, b) => Number(Boolean(suggested(a))) - Number(Boolean(suggested(b))))) {
    const isFree = (role: string | undefined): boolean =>
      role !== undefined && role in rolesFor(settings) && !present.includes(String(settingAt(changed, role)));
    const role = ["input.path", suggested(path)].find(isFree);
    if (role && !roleOf(changed, path)) changed = withRole(changed, path, role);
  }
  return changed;
}

/** The study as it would be if its two tables were a log and its events. Nothing, if their roles are already settled. */
export function asLogWithEvents(
  settings: StudySettings,
  tables: { path: string; size: number }[],
): StudySettings | undefined {
  const isOpen = ({ path }: { path: string }): boolean =>
    [undefined, "input.path", "input.outcomes_path"].includes(roleOf(settings, path));
  const [log, events, ...others] = tables.filter(isOpen).sort((a, b) => b.size - a.size);
  if (!log || !events || others.length > 0 || settings.input?.events_path || settings.bundle?.root) return undefined;
  const freed = withoutFile(withoutFile(settings, log.path), events.path);
  return withSetting(withSetting(freed, "input.path", log.path), "input.events_path", events.path);
}
