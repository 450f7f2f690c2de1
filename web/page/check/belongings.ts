// The settings that were made for one cohort: its columns, its filters and what the report says of it.

import { catalogue } from "../../../build/generated/catalogue.ts";
import { settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";

const OF_THE_COHORT = catalogue.settings.study
  .filter(
    ({ path, flags, use }) =>
      use !== "file" &&
      (/^(input\.|alerts\.|monitor\.|diagnostics\.reference_where|about\.|project$)/.test(path) ||
        flags.includes("<column")),
  )
  .map(({ path }) => path);

export interface Belongings {
  cohort: string;
  values: [path: string, value: unknown][];
}

/** Takes a cohort's own settings out of the study. Those in `guessed` are dropped, since they will be guessed again. */
export function takeBelongings(
  settings: StudySettings,
  cohort: string,
  guessed: string[],
): [StudySettings, Belongings | undefined] {
  const values = OF_THE_COHORT.filter((path) => !guessed.includes(path) && settingAt(settings, path) !== undefined).map(
    (path): [string, unknown] => [path, settingAt(settings, path)],
  );
  const rest = OF_THE_COHORT.reduce((study, path) => withSetting(study, path, undefined), settings);
  return [rest, values.length > 0 ? { cohort, values } : undefined];
}

export const withBelongings = (settings: StudySettings, { values }: Belongings): StudySettings =>
  values.reduce((study, [path, value]) => withSetting(study, path, value), settings);
